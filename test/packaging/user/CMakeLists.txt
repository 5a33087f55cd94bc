# A user's project. WAY is find_package, or add_subdirectory with the folder in FROM, or FetchContent
# with the git URL in FROM.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

# What postern needs only for its tests, its benchmarks and its command.
set(absent GTest rapidcheck cereal benchmark Python3 CLI11)
if(WAY STREQUAL "find_package")
  list(APPEND absent Boost Eigen3 nlohmann_json)
endif()
foreach(package IN LISTS absent)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()

add_subdirectory(signer)

include(good-guest.cmake)
list_settings(settings_before)
if(WAY STREQUAL "find_package")
  # The signer's folder has found it too.
  find_package(postern 2.0 REQUIRED OPTIONAL_COMPONENTS ntl)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${FROM} postern)
  require_good_guest(${FROM} "${settings_before}")
elseif(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(postern GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(postern)
  require_good_guest(${postern_SOURCE_DIR} "${settings_before}")
else()
  message(FATAL_ERROR "WAY is '${WAY}'; choose find_package, add_subdirectory or FetchContent")
endif()

add_executable(sign sign.cpp)
target_link_libraries(sign PRIVATE signer)

if(TARGET postern::ntl)
  add_executable(ntl ntl.cpp)
  target_link_libraries(ntl PRIVATE postern::ntl)
endif()

find_package(OpenMP QUIET)
if(OpenMP_FOUND)
  add_executable(threads threads.cpp)
  target_link_libraries(threads PRIVATE postern::postern OpenMP::OpenMP_CXX)
endif()
