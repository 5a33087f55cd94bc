find_package(GTest REQUIRED)

# Reference implementations. They link nothing of the library, so they cannot include it.
add_library(postern_oracle STATIC oracle/fiat_shamir.cpp oracle/integers.cpp oracle/slots.cpp
                                  oracle/statistics.cpp)
target_include_directories(postern_oracle PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(postern_oracle PUBLIC cxx_std_20)
target_compile_options(postern_oracle PRIVATE -O2)
target_link_libraries(postern_oracle PRIVATE Boost::headers OpenSSL::Crypto)
postern_warnings(postern_oracle)

add_library(postern_test_base INTERFACE)
target_include_directories(postern_test_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(postern_test_base INTERFACE GTest::gmock_main Boost::headers postern_oracle)
# The library does the heavy work; optimising the tests harder only slows their build.
target_compile_options(postern_test_base INTERFACE $<IF:$<CONFIG:Sanitize,Toolchain>,-O0,-O1>)
# Before release 20, libc++ hides std::jthread.
target_compile_definitions(postern_test_base INTERFACE
  $<$<CXX_COMPILER_ID:Clang,AppleClang>:_LIBCPP_ENABLE_EXPERIMENTAL>)

# postern_test(NAME [EACH_SIMD] SOURCES ... LINKS ...) adds the program test_NAME. With EACH_SIMD
# it runs once under every cap on the instruction set.
function(postern_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "EACH_SIMD" "" "SOURCES;LINKS")
  add_executable(test_${name} ${test_SOURCES})
  target_link_libraries(test_${name} PRIVATE postern_test_base ${test_LINKS})
  postern_warnings(test_${name})
  set(environment OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive RC_PARAMS=seed=1)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
  if(test_EACH_SIMD)
    set(caps portable)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      list(APPEND caps avx2)
    endif()
    foreach(cap IN LISTS caps)
      add_test(NAME ${name}.${cap} COMMAND test_${name})
      set_tests_properties(${name}.${cap} PROPERTIES ENVIRONMENT "${environment};POSTERN_SIMD=${cap}")
    endforeach()
  endif()
endfunction()

# postern_planted_copies(VARIABLE SCRIPT ORIGINAL...) names a source in which trapdoor/SCRIPT plants
# faults in copies of those files of src/.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
function(postern_planted_copies variable script)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE originals)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${variable}.cpp)
  add_custom_command(OUTPUT ${output} DEPENDS trapdoor/${script} trapdoor/planting.py ${originals}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/trapdoor/${script} ${output} ${originals})
  set(${variable} ${output} PARENT_SCOPE)
endfunction()

add_subdirectory(packaging)

find_package(cereal REQUIRED)
add_subdirectory(api)
add_subdirectory(docs)
postern_test(storage SOURCES core/support/storage_test.cpp core/support/output_file_test.cpp
             LINKS postern::support cereal::cereal)
# RapidJSON 1.1.0, under cereal's JSON archive, has an unused member that newer compilers refuse.
set(newer_gcc "$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,15>>")
set(json_archive_options
  "$<${newer_gcc}:-Wno-template-body>"
  "$<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>"
  "$<$<CONFIG:Sanitize>:-fsanitize-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/rapidjson.ignore>")
target_compile_options(test_storage PRIVATE "${json_archive_options}")
postern_test(files SOURCES core/lattice/files_test.cpp trapdoor/files_test.cpp signature/files_test.cpp
             LINKS postern::signature)

if(POSTERN_BUILD_COMMAND)
  add_subdirectory(cli)
endif()
if(POSTERN_BUILD_PYTHON)
  add_subdirectory(python)
endif()
add_subdirectory(cpus)
add_subdirectory(crypto_sign)
add_subdirectory(formats)
add_subdirectory(fuzz)
postern_test(math EACH_SIMD LINKS postern::lattice OpenSSL::Crypto
             SOURCES core/math/samplers_test.cpp core/math/word_table_test.cpp
                     core/lattice/interface_test.cpp)
if(POSTERN_RAPIDCHECK)
  find_package(rapidcheck REQUIRED)
  target_sources(test_math PRIVATE core/lattice/arithmetic_test.cpp)
  target_link_libraries(test_math PRIVATE rapidcheck)
endif()
target_include_directories(test_math PRIVATE ${PROJECT_SOURCE_DIR}/src/core/math)
# Seeded output is pinned on every instruction set, so one run of the statistics serves them all.
add_library(test_distribution_scores STATIC trapdoor/distribution_scores.cpp trapdoor/samplers.cpp)
target_link_libraries(test_distribution_scores PUBLIC postern_test_base postern::trapdoor)
postern_warnings(test_distribution_scores)
postern_test(distributions SOURCES trapdoor/distribution_test.cpp LINKS test_distribution_scores)
postern_test(precision SOURCES trapdoor/precision_test.cpp LINKS postern::trapdoor)
target_include_directories(test_precision PRIVATE ${PROJECT_SOURCE_DIR}/src/core/math
                                                  ${PROJECT_SOURCE_DIR}/src/trapdoor)
postern_test(reference SOURCES trapdoor/reference_test.cpp LINKS postern::trapdoor)
# A program apart, so that test_distributions still builds when a planted line is being altered.
set(reference trapdoor/include/postern/trapdoor/reference)
postern_planted_copies(planted_copies plant_errata.py
  ${reference}/sample_g.hpp ${reference}/sample_pz.hpp ${reference}/gauss_samp.hpp)
postern_test(errata SOURCES trapdoor/errata_test.cpp ${planted_copies} LINKS test_distribution_scores)
# The reference does its work in these two files, so sanitizer builds optimise them too.
set_source_files_properties(trapdoor/samplers.cpp ${planted_copies} PROPERTIES COMPILE_OPTIONS -O1)
postern_test(signing SOURCES trapdoor/trapdoor_test.cpp signature/gpv_test.cpp
             LINKS postern::signature)
postern_test(falcon SOURCES signature/falcon_test.cpp LINKS postern::signature OpenSSL::Crypto)
target_compile_definitions(test_falcon PRIVATE POSTERN_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
postern_test(outside_signature SOURCES signature/outside_scheme_test.cpp LINKS postern::signature)
postern_test(sweep SOURCES sweep/sweep_test.cpp LINKS postern::sweep nlohmann_json::nlohmann_json)
postern_test(runtime SOURCES core/support/runtime_test.cpp
             LINKS postern::support $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
postern_test(shake EACH_SIMD SOURCES core/support/shake_test.cpp
             LINKS postern::support OpenSSL::Crypto)
postern_test(threads EACH_SIMD SOURCES signature/threads_test.cpp
             LINKS postern::postern $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
postern_test(matrix_tools EACH_SIMD LINKS postern::trapdoor SOURCES core/lattice/conveniences_test.cpp
             core/lattice/inverse_test.cpp trapdoor/gadget_tools_test.cpp)
postern_test(algebra EACH_SIMD LINKS postern::trapdoor SOURCES core/lattice/algebra_test.cpp
             core/lattice/operators_test.cpp core/lattice/seeds_test.cpp)
postern_test(products EACH_SIMD SOURCES core/lattice/products_test.cpp LINKS postern::lattice)
target_include_directories(test_products PRIVATE ${PROJECT_SOURCE_DIR}/src/core/lattice)
postern_test(matrix_sampling SOURCES core/lattice/sampling_test.cpp LINKS postern::trapdoor)
add_test(NAME misuses_explained COMMAND_EXPAND_LISTS
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/core/lattice/explain_misuses.py
          ${CMAKE_CURRENT_SOURCE_DIR}/core/lattice/misuses.cpp.in ${CMAKE_CXX_COMPILER}
          $<$<IN_LIST:${CMAKE_CXX_COMPILER_ID},Clang$<SEMICOLON>AppleClang>:-ferror-limit=0>
          -I${PROJECT_SOURCE_DIR}/src/core/support/include -I${PROJECT_SOURCE_DIR}/src/core/math/include
          -I${PROJECT_SOURCE_DIR}/src/core/lattice/include -I${PROJECT_SOURCE_DIR}/src/trapdoor/include)
if(TARGET postern::ntl)
  postern_test(ntl SOURCES ntl/ntl_test.cpp LINKS postern::ntl postern::trapdoor)
endif()
postern_test(toolkit SOURCES trapdoor/short_basis_test.cpp trapdoor/toolkit_test.cpp
             LINKS postern::postern)
postern_test(block_trapdoor SOURCES trapdoor/block_trapdoor_test.cpp LINKS postern::trapdoor)
postern_test(elliptic SOURCES trapdoor/elliptic_test.cpp LINKS postern::trapdoor)
postern_planted_copies(planted_elliptic_copies plant_elliptic_faults.py
  trapdoor/include/postern/trapdoor/perturbation.hpp trapdoor/perturbation/sampler.cpp
  trapdoor/include/postern/trapdoor/detail/digit_mask.hpp trapdoor/perturbation/digit_mask.cpp)
postern_test(elliptic_faults SOURCES trapdoor/elliptic_faults_test.cpp ${planted_elliptic_copies}
             LINKS postern::trapdoor)
target_include_directories(test_elliptic_faults PRIVATE ${PROJECT_SOURCE_DIR}/src/trapdoor)
postern_test(families SOURCES trapdoor/ntru_test.cpp trapdoor/truncated_test.cpp LINKS postern::postern)
postern_test(ntru_keys EACH_SIMD LINKS postern::trapdoor
             SOURCES core/lattice/long_coefficients_test.cpp trapdoor/ntru_keys_test.cpp)
target_include_directories(test_ntru_keys PRIVATE ${PROJECT_SOURCE_DIR}/src/trapdoor)
postern_test(misuse SOURCES trapdoor/misuse_test.cpp LINKS postern::postern)
add_library(test_ntru_scores STATIC trapdoor/ntru_scores.cpp)
target_link_libraries(test_ntru_scores PUBLIC postern_test_base postern::trapdoor)
target_include_directories(test_ntru_scores PUBLIC ${PROJECT_SOURCE_DIR}/src/trapdoor)
postern_warnings(test_ntru_scores)
target_link_libraries(test_precision PRIVATE test_ntru_scores)
postern_test(ntru_sampler EACH_SIMD SOURCES trapdoor/ntru_sampler_test.cpp LINKS test_ntru_scores)
postern_planted_copies(planted_ntru_copies plant_ntru_faults.py
  core/math/include/postern/math/detail/covariance_tree.hpp core/math/random/covariance_tree.cpp
  trapdoor/ntru/sampler.cpp)
postern_test(ntru_distributions SOURCES trapdoor/ntru_distribution_test.cpp ${planted_ntru_copies}
             LINKS test_ntru_scores)
target_include_directories(test_ntru_distributions PRIVATE ${PROJECT_SOURCE_DIR}/src/core/math)
postern_test(security SOURCES trapdoor/security_test.cpp LINKS postern::signature)
target_compile_definitions(test_security PRIVATE POSTERN_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

postern_test(fiat_shamir EACH_SIMD SOURCES core/math/small_ring_test.cpp signature/fiat_shamir_test.cpp
             LINKS postern::signature nlohmann_json::nlohmann_json)
postern_test(fiat_shamir_statistics LINKS postern::signature SOURCES core/math/table_gaussian_test.cpp
             signature/fiat_shamir_files_test.cpp signature/fiat_shamir_statistics_test.cpp)
add_library(test_without_exceptions OBJECT signature/without_exceptions.cpp)
target_link_libraries(test_without_exceptions PRIVATE postern::signature)
target_compile_options(test_without_exceptions PRIVATE -O0 -fno-exceptions -fno-rtti)
foreach(target test_fiat_shamir test_fiat_shamir_statistics test_without_exceptions)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src/signature)
endforeach()
target_compile_definitions(test_fiat_shamir PRIVATE POSTERN_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
if(NOT APPLE)  # Apple's linker has no --wrap, by which this test counts allocations.
  target_sources(test_fiat_shamir PRIVATE signature/fiat_shamir_inner_test.cpp)
  target_link_options(test_fiat_shamir PRIVATE LINKER:--wrap=_Znwm,--wrap=posix_memalign)
endif()
add_dependencies(test_fiat_shamir test_without_exceptions)
postern_test(encryption EACH_SIMD SOURCES pke/schemes_test.cpp pke/files_test.cpp
             LINKS postern::pke OpenSSL::Crypto)
target_compile_definitions(test_encryption PRIVATE POSTERN_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
postern_test(ntru_ibe EACH_SIMD SOURCES pke/ntru_ibe_test.cpp LINKS postern::pke)
postern_test(encryption_families SOURCES pke/families_test.cpp pke/failure_test.cpp
             LINKS postern::pke)
postern_test(encryption_limits SOURCES pke/limits_test.cpp LINKS postern::pke)
target_include_directories(test_encryption_limits PRIVATE ${PROJECT_SOURCE_DIR}/src/pke)
postern_test(kit SOURCES pke/kit_test.cpp pke/search_test.cpp LINKS postern::postern)
add_test(NAME kit.table COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pke/test_table.py)
postern_test(policies SOURCES pke/policy_test.cpp LINKS postern::pke)
target_include_directories(test_policies PRIVATE ${PROJECT_SOURCE_DIR}/src/pke)

postern_test(text SOURCES core/support/text_test.cpp pke/label_text_test.cpp LINKS postern::pke)
target_include_directories(test_text PRIVATE ${PROJECT_SOURCE_DIR}/src/pke)

add_subdirectory(process)
add_subdirectory(timing)
