# A user's project with no C++. WAY is find_package, or add_subdirectory with the folder in FROM.
cmake_minimum_required(VERSION 3.25)
project(c_user C)

if(WAY STREQUAL "find_package")
  find_package(postern REQUIRED)
else()
  add_subdirectory(${FROM} postern)
endif()

foreach(name IN ITEMS hello two_sets)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE postern::crypto_sign)
endforeach()
