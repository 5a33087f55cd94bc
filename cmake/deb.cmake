# `cpack` packs what install.cmake installs into one Debian package, under /usr.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
# Debian requires an address. This one is reserved; CPACK_DEBIAN_PACKAGE_MAINTAINER gives a real one.
set(CPACK_PACKAGE_CONTACT "${PROJECT_NAME} <nobody@${PROJECT_NAME}.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_PACKAGE_DESCRIPTION
"A C++20 library that samples Gaussian preimages over cyclotomic rings, modules
and plain matrices, and builds signatures and identity- and attribute-based
encryption on them. It is research code, and has had no outside audit.

This package holds the static libraries, the headers, the CMake and pkg-config
files, the manual, and the commands postern and postern-kat.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb-tree.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libcereal-dev, libntl-dev, pkgconf")

# dpkg-shlibdeps adds what the command loads to these, which a user of the libraries links.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libhwy-dev (>= ${hwy_version}), libssl-dev (>= 3)")
string(REGEX MATCH "^[0-9]+" compiler_major ${CMAKE_CXX_COMPILER_VERSION})
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It brings GCC's OpenMP runtime with it.
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libstdc++-${compiler_major}-dev")
elseif(openmp_runtime)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libomp-${compiler_major}-dev")
endif()

include(CPack)
