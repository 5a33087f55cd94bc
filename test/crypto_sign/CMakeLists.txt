postern_test(crypto_sign
  SOURCES agreement_test.cpp calls.cpp calls_test.cpp sizes_test.cpp unchecked_packing.cpp
  LINKS postern_crypto_sign_sets postern::signature nlohmann_json::nlohmann_json OpenSSL::Crypto)
target_compile_definitions(test_crypto_sign PRIVATE POSTERN_TEST_DATA="${PROJECT_SOURCE_DIR}/test/data")

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
if(POSTERN_BUILD_COMMAND AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME crypto_sign.kat COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_kat.py
           $<TARGET_FILE:postern_kat> glp-1 bliss-1 ring-tesla-2 gpv-approx-128 ntru-128 falcon-512)
  set_tests_properties(crypto_sign.kat PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
endif()

# The C programs that checks/packaging.sh builds against an installed postern. Here the C++ compiler
# takes them as C, so that no toolchain needs a second compiler.
set(c_user ${PROJECT_SOURCE_DIR}/test/packaging/c-user)
set(headers ${PROJECT_BINARY_DIR}/src/crypto_sign/include)
foreach(name IN ITEMS hello two_sets)
  add_custom_command(OUTPUT ${name}.o DEPFILE ${name}.d
    COMMAND ${CMAKE_CXX_COMPILER} -x c -std=c99 -pedantic -Wall -Wextra -Werror -fPIC -I${headers}
            -MD -MF ${name}.d -c ${c_user}/${name}.c -o ${name}.o VERBATIM)
  add_executable(test_c_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  set_target_properties(test_c_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(test_c_${name} PRIVATE postern::crypto_sign)
  add_test(NAME crypto_sign.${name} COMMAND test_c_${name})
endforeach()

add_test(NAME crypto_sign.manual COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/docs/ports.md
         -DPROGRAM=${c_user}/hello.c -DTABLE=${PROJECT_SOURCE_DIR}/cmake/crypto-sign.cmake
         -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake)
