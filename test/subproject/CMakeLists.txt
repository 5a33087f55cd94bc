# A user's project that names no build type. It is configured, and never built.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

add_subdirectory(../.. postern)
add_executable(user ../../examples/quick_start.cpp)
target_link_libraries(user PRIVATE postern::postern)

get_directory_property(kernel_flags DIRECTORY ../../src/core/math DEFINITION CMAKE_CXX_FLAGS)
if(NOT CMAKE_CONFIGURATION_TYPES AND NOT kernel_flags MATCHES "-O[23]")
  message(FATAL_ERROR "postern is not optimised: its flags are '${kernel_flags}'")
endif()
if(CMAKE_CXX_FLAGS OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "postern changed the flags or the build type of its parent")
endif()
