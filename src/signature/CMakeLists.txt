postern_module(signature USES trapdoor SOURCES
  falcon/keys.cpp
  falcon/layout.cpp
  falcon/signatures.cpp
  falcon/target.cpp
  fiat_shamir/files.cpp
  fiat_shamir/huffman.cpp
  fiat_shamir/keys.cpp
  fiat_shamir/protocol.cpp
  fiat_shamir/rounding_kernels.cpp
  fiat_shamir/setup.cpp
  fiat_shamir/wire.cpp
  files.cpp
  gpv.cpp
  message.cpp)

target_link_libraries(postern_signature PRIVATE postern::kernel)
