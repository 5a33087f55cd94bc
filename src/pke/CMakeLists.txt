# Each line of the table gives a header and a class.
set(table include/postern/pke/scheme_table.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} text)
string(REGEX MATCHALL "\n  [a-z0-9_]+," lines "${text}")
foreach(line IN LISTS lines)
  string(REGEX MATCH "[a-z0-9_]+" scheme "${line}")
  string(REPLACE "_" ";" words ${scheme})
  set(class "")
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 first)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${first} first)
    string(APPEND class ${first}${rest})
  endforeach()
  string(APPEND scheme_includes "#include \"postern/pke/schemes/${scheme}.hpp\"\n")
  string(APPEND scheme_objects "  all.push_back(std::make_unique<schemes::${class}>());\n")
endforeach()
configure_file(built_in.cpp.in built_in.cpp @ONLY)

postern_module(pke USES trapdoor sweep SOURCES
  ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp
  authority.cpp
  carrier.cpp
  ciphertext.cpp
  encryption_sweep.cpp
  encryptor.cpp
  files.cpp
  issuer.cpp
  kem.cpp
  key_checks.cpp
  keys.cpp
  label.cpp
  label_text.cpp
  message_code.cpp
  noise.cpp
  params.cpp
  policies/attributes.cpp
  policies/circuit.cpp
  policies/clauses.cpp
  policies/gates.cpp
  policies/parser.cpp
  policies/policy.cpp
  policies/words.cpp
  public_parts.cpp
  regev.cpp
  registry.cpp
  scheme.cpp
  scheme_labels.cpp
  search.cpp
  setting.cpp
  store/answer_store.cpp
  store/index.cpp
  store/log.cpp
  store/mounts.cpp
  stream.cpp
  stream_files.cpp)

target_link_libraries(postern_pke PRIVATE postern::kernel OpenSSL::Crypto
                                          $<BUILD_INTERFACE:Boost::headers>)
