# What `cmake --install` copies. No file names the prefix, so the tree can be moved afterwards.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/postern)
set(generated ${PROJECT_BINARY_DIR}/generated)

# The modules, highest first, as a linker wants them.
get_property(modules GLOBAL PROPERTY POSTERN_MODULES)
list(REVERSE modules)

install(TARGETS postern_postern postern_kernel postern_dispatch postern_crypto_sign ${modules}
        EXPORT postern-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS postern_ntl EXPORT postern-ntl-targets)
if(POSTERN_BUILD_COMMAND)
  install(TARGETS postern_cli postern_kat)
endif()

get_property(header_folders GLOBAL PROPERTY POSTERN_HEADER_FOLDERS)
list(TRANSFORM header_folders APPEND /)
install(DIRECTORY ${header_folders} TYPE INCLUDE COMPONENT postern_headers)

install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC FILES_MATCHING REGEX "\\.(md|png|ipynb|[ch]pp)$")

get_directory_property(hwy_version DIRECTORY src/core/support DEFINITION hwy_VERSION)
get_directory_property(openmp_libraries DIRECTORY src/core/support DEFINITION OpenMP_CXX_LIBRARIES)
if(NOT POSTERN_OPENMP OR NOT openmp_libraries)
  set(openmp_runtime "")
  set(openmp_flag "")
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(openmp_runtime gomp)
  set(openmp_flag -fopenmp)  # Whichever runtime the user's compiler has will do.
else()
  list(GET openmp_libraries 0 openmp_runtime)
  set(openmp_flag ${openmp_runtime})
endif()

configure_file(cmake/postern-config.cmake.in ${generated}/postern-config.cmake @ONLY)
# A release that breaks a program raises the major number.
write_basic_package_version_file(${generated}/postern-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/postern-config.cmake ${generated}/postern-config-version.cmake
              cmake/postern-find-ntl.cmake DESTINATION ${package_dir})
install(EXPORT postern-targets NAMESPACE postern:: DESTINATION ${package_dir})
install(EXPORT postern-ntl-targets NAMESPACE postern:: DESTINATION ${package_dir})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_directory_property(stay_loaded_flag DIRECTORY src/core/support DEFINITION stay_loaded_flag)
get_directory_property(cxx_runtime DIRECTORY src/crypto_sign DEFINITION cxx_runtime)

# postern_install_pkg_config(PACKAGE DESCRIPTION LIBRARY...)
function(postern_install_pkg_config package description)
  list(TRANSFORM ARGN PREPEND -l OUTPUT_VARIABLE library_flags)
  list(JOIN library_flags " " library_flags)
  configure_file(cmake/postern.pc.in ${generated}/${package}.pc @ONLY)
  install(FILES ${generated}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

postern_install_pkg_config(postern "${PROJECT_DESCRIPTION}" ${modules})
list(REMOVE_ITEM modules postern_pke postern_sweep)
postern_install_pkg_config(postern-crypto-sign "The eBATS and NIST interface to postern's signatures"
                           postern_crypto_sign ${modules} ${cxx_runtime})
