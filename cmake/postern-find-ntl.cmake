# Defines postern::libntl if NTL is installed, since it ships no CMake package of its own. The build
# and the installed package both read this file.
find_path(POSTERN_NTL_INCLUDE_DIR NTL/ZZ_pX.h)
find_library(POSTERN_NTL_LIBRARY ntl)
find_library(POSTERN_GMP_LIBRARY gmp)
mark_as_advanced(POSTERN_NTL_INCLUDE_DIR POSTERN_NTL_LIBRARY POSTERN_GMP_LIBRARY)

if(POSTERN_NTL_INCLUDE_DIR AND POSTERN_NTL_LIBRARY AND NOT TARGET postern::libntl)
  add_library(postern::libntl INTERFACE IMPORTED)
  target_include_directories(postern::libntl INTERFACE ${POSTERN_NTL_INCLUDE_DIR})
  target_link_libraries(postern::libntl INTERFACE ${POSTERN_NTL_LIBRARY}
    $<$<BOOL:${POSTERN_GMP_LIBRARY}>:${POSTERN_GMP_LIBRARY}> Threads::Threads)
endif()
