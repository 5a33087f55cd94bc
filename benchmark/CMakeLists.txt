find_package(benchmark REQUIRED)

add_executable(postern_bench
  crypto_sign.cpp
  encryption.cpp
  fiat_shamir.cpp
  kernels.cpp
  peak.cpp
  samplers.cpp
  signing.cpp
  toolkit.cpp)
target_link_libraries(postern_bench PRIVATE postern::postern benchmark::benchmark_main
                                            postern_crypto_sign_sets OpenSSL::Crypto)
target_include_directories(postern_bench PRIVATE ${PROJECT_SOURCE_DIR}/src/core/math)
postern_warnings(postern_bench)

foreach(name IN ITEMS blocks leakage scaling power_of_two)
  add_executable(postern_${name} ${name}.cpp)
  target_link_libraries(postern_${name} PRIVATE postern::postern)
  postern_warnings(postern_${name})
endforeach()

add_executable(postern_blocks_by_malloc blocks.cpp blocks_by_malloc.cpp)
target_link_libraries(postern_blocks_by_malloc PRIVATE postern::postern)
target_include_directories(postern_blocks_by_malloc PRIVATE ${PROJECT_SOURCE_DIR}/src/core/support)
postern_warnings(postern_blocks_by_malloc)

# Without the cache of freed arrays, which malloc would count as in use.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(mallinfo2 malloc.h POSTERN_HAS_MALLINFO2)
if(POSTERN_HAS_MALLINFO2)
  add_executable(postern_block_trapdoor block_trapdoor.cpp blocks_by_malloc.cpp)
  target_link_libraries(postern_block_trapdoor PRIVATE postern::postern)
  target_include_directories(postern_block_trapdoor PRIVATE ${PROJECT_SOURCE_DIR}/src/core/support)
  postern_warnings(postern_block_trapdoor)
endif()

find_package(OpenFHE QUIET)
if(OpenFHE_FOUND)
  add_executable(postern_vs_openfhe openfhe_comparison.cpp)
  # Its arithmetic is inline, so it gets the flags that it was built with.
  separate_arguments(openfhe_flags UNIX_COMMAND "${OpenFHE_CXX_FLAGS}")
  list(FILTER openfhe_flags EXCLUDE REGEX "^-W")
  target_compile_options(postern_vs_openfhe PRIVATE ${openfhe_flags})
  target_include_directories(postern_vs_openfhe SYSTEM PRIVATE
    ${OpenFHE_INCLUDE} ${OpenFHE_INCLUDE}/core)
  target_link_libraries(postern_vs_openfhe PRIVATE postern::postern OPENFHEcore)
endif()

if(TARGET postern::ntl)
  target_sources(postern_bench PRIVATE ntl_baseline.cpp)
  target_link_libraries(postern_bench PRIVATE postern::ntl)
endif()
