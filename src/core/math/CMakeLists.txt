postern_module(math USES support SOURCES
  integers/arithmetic.cpp
  integers/crt.cpp
  integers/division.cpp
  integers/integer.cpp
  integers/limb_kernels.cpp
  integers/limbs.cpp
  integers/modular_kernels.cpp
  integers/primes.cpp
  random/aes_counter.cpp
  random/covariance_tree.cpp
  random/gaussian.cpp
  random/gaussian_kernels.cpp
  random/ladder.cpp
  random/method_tables.cpp
  random/normals.cpp
  random/rng.cpp
  random/table_gaussian.cpp
  random/table_gaussian_kernels.cpp
  random/uniform.cpp
  random/wide_gaussian.cpp
  random/word_table.cpp
  random/word_table_kernels.cpp
  transforms/fft.cpp
  transforms/fft_kernels.cpp
  transforms/ntt_kernels.cpp
  transforms/slot_panel_kernels.cpp
  transforms/ntt.cpp
  transforms/small_product_kernels.cpp
  transforms/small_ring_kernels.cpp)

# What a module links, privately, to write vector kernels in the shared vocabulary.
add_library(postern_kernel INTERFACE)
add_library(postern::kernel ALIAS postern_kernel)
set_target_properties(postern_kernel PROPERTIES EXPORT_NAME kernel)
target_include_directories(postern_kernel INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/kernel>)
target_link_libraries(postern_kernel INTERFACE postern_dispatch)

target_link_libraries(postern_math PRIVATE postern::kernel $<BUILD_INTERFACE:Boost::headers>
                                           OpenSSL::Crypto)
