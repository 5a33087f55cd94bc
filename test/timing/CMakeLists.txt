# Valgrind cannot run beside a sanitizer, or on instructions past AVX2, and Apple's linker has no
# --wrap.
find_program(VALGRIND valgrind)
find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
if(NOT VALGRIND OR NOT VALGRIND_INCLUDE_DIR OR NOT CMAKE_BUILD_TYPE STREQUAL "Release"
   OR CMAKE_CXX_FLAGS MATCHES "sanitize|march" OR CMAKE_CROSSCOMPILING OR APPLE)
  return()
endif()

add_executable(test_timing decapsulation_test.cpp samplers_test.cpp secrets.cpp signing_test.cpp)
target_sources(test_timing PRIVATE algebra_test.cpp ntru_sampler_test.cpp)
target_include_directories(test_timing PRIVATE ${PROJECT_SOURCE_DIR}/src/pke
                                               ${PROJECT_SOURCE_DIR}/src/trapdoor)
target_include_directories(test_timing SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
target_link_libraries(test_timing PRIVATE postern_test_base postern::postern postern_crypto_sign_sets)
target_compile_definitions(test_timing PRIVATE POSTERN_TEST_DATA="${PROJECT_SOURCE_DIR}/test/data")
postern_warnings(test_timing)

set(declassify _ZN7postern6detail16declassify_bytesEPSt4bytem)
target_compile_definitions(test_timing PRIVATE POSTERN_DECLASSIFY="${declassify}")
target_link_options(test_timing PRIVATE LINKER:--wrap=${declassify})

# checks/timing.sh runs the rest, and the portable kernels.
add_test(NAME timing COMMAND ${VALGRIND} -q $<TARGET_FILE:test_timing> --gtest_filter=-*Slow*)
set_tests_properties(timing PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
