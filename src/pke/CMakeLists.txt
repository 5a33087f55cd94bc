postern_module(pke USES trapdoor sweep SOURCES
  attributes.cpp
  authority.cpp
  files.cpp
  kem.cpp
  keys.cpp
  label.cpp
  label_text.cpp
  noise.cpp
  params.cpp
  policy.cpp
  policy_clauses.cpp
  policy_gates.cpp
  policy_words.cpp
  regev.cpp
  schemes/cp_abe.cpp
  schemes/gpv_ibe.cpp
  schemes/hibe.cpp
  schemes/kp_abe.cpp
  schemes/lpr.cpp
  search.cpp
  store/index.cpp
  store/log.cpp
  store/mounts.cpp
  stream.cpp)

target_link_libraries(postern_pke PRIVATE postern::kernel OpenSSL::Crypto
                                          $<BUILD_INTERFACE:Boost::headers>)
