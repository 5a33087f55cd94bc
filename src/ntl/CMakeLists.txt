# NTL ships no CMake package. Without it there is no target postern::ntl.
find_path(NTL_INCLUDE_DIR NTL/ZZ_pX.h)
find_library(NTL_LIBRARY ntl)
find_library(NTL_GMP_LIBRARY gmp)
if(NOT NTL_INCLUDE_DIR OR NOT NTL_LIBRARY)
  message(STATUS "NTL was not found, so postern::ntl is left out")
  return()
endif()

add_library(postern_ntl INTERFACE)
add_library(postern::ntl ALIAS postern_ntl)
target_include_directories(postern_ntl INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(postern_ntl SYSTEM INTERFACE ${NTL_INCLUDE_DIR})
target_link_libraries(postern_ntl INTERFACE postern::lattice ${NTL_LIBRARY}
  $<$<BOOL:${NTL_GMP_LIBRARY}>:${NTL_GMP_LIBRARY}> Threads::Threads)
