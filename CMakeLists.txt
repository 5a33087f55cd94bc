cmake_minimum_required(VERSION 3.25)
project(postern LANGUAGES CXX DESCRIPTION "Lattice trapdoors and Gaussian preimage sampling")
include(cmake/version.cmake)

option(POSTERN_OPENMP "Use OpenMP where the compiler has it" ON)
option(POSTERN_NTL "Offer postern::ntl where NTL is installed" ON)
option(POSTERN_WERROR "Treat warnings in src/ as errors" OFF)
option(POSTERN_BUILD_COMMAND "Build the postern command" ${PROJECT_IS_TOP_LEVEL})
option(POSTERN_BUILD_PYTHON "Build the Python package, with the command" OFF)
option(POSTERN_INSTALL "Add postern to what cmake --install copies" ${PROJECT_IS_TOP_LEVEL})
option(POSTERN_BUILD_TESTS "Build the tests and examples" OFF)
option(POSTERN_RAPIDCHECK "Include the tests that need RapidCheck" ON)
option(POSTERN_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(POSTERN_BUILD_FIRMWARE_TOOLS "Offer the host's tools for ports/cortex-m4" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # The parent project chose no build type, which would leave the vector kernels unoptimised.
  string(PREPEND CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS_RELEASE} ")
endif()

# Boost 1.74 does not know that libc++ has dropped std::unary_function.
add_compile_definitions($<$<CXX_COMPILER_ID:Clang,AppleClang>:BOOST_NO_CXX98_FUNCTION_BASE=>)

include(cmake/modules.cmake)
add_subdirectory(src)

if(POSTERN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(examples)
endif()

if(POSTERN_BUILD_BENCHMARKS)
  add_subdirectory(benchmark)
endif()

if(POSTERN_BUILD_FIRMWARE_TOOLS)
  add_subdirectory(ports/cortex-m4/host EXCLUDE_FROM_ALL)
endif()

if(POSTERN_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/deb.cmake)
  endif()
endif()
