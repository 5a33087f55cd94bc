include(${PROJECT_SOURCE_DIR}/cmake/crypto-sign.cmake)

set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)
postern_crypto_sign_headers(${headers})
set_property(GLOBAL APPEND PROPERTY POSTERN_HEADER_FOLDERS ${headers})

set(includes "")
set(rows "")
foreach(row IN LISTS postern_crypto_sign_sets)
  postern_read_crypto_sign_row("${row}")
  string(APPEND includes "#include \"postern/crypto_sign/${set}/api.h\"\n")
  string(APPEND rows " \\\n  EACH(\"${set}\", ${symbol}, ${scheme}, ${set_byte}, "
                     "${public_key_bytes}, ${secret_key_bytes}, ${added_bytes})")
endforeach()
configure_file(rows.hpp.in crypto_sign_rows.hpp @ONLY)

# Its users are C programs, so unlike a module it passes on neither C++ headers nor a C++ standard.
add_library(postern_crypto_sign STATIC calls.cpp packing.cpp randombytes.cpp)
add_library(postern::crypto_sign ALIAS postern_crypto_sign)
set_target_properties(postern_crypto_sign PROPERTIES EXPORT_NAME crypto_sign)
postern_library_options(postern_crypto_sign)
target_include_directories(postern_crypto_sign PUBLIC $<BUILD_INTERFACE:${headers}>
                                               PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(postern_crypto_sign PRIVATE postern::signature OpenSSL::Crypto)

# What a C compiler does not link by itself. It goes on the lowest library, to come last in a link.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^((std)?c\\+\\+(abi)?|m)$")
list(REMOVE_DUPLICATES cxx_runtime)
foreach(library IN LISTS cxx_runtime)
  target_link_libraries(postern_support INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
endforeach()

# For postern's own programs, which choose a set at run time through sets.hpp.
add_library(postern_crypto_sign_sets INTERFACE)
target_include_directories(postern_crypto_sign_sets INTERFACE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(postern_crypto_sign_sets INTERFACE postern::crypto_sign)

if(POSTERN_BUILD_COMMAND)
  add_executable(postern_kat kat/drbg.cpp kat/main.cpp)
  set_target_properties(postern_kat PROPERTIES OUTPUT_NAME postern-kat)
  target_link_libraries(postern_kat PRIVATE postern_crypto_sign_sets postern::support
                                            OpenSSL::Crypto)
  target_compile_options(postern_kat PRIVATE $<$<BOOL:${POSTERN_WERROR}>:-Werror>)
  postern_warnings(postern_kat)
endif()
