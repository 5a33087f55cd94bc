# What a parent project may expect of postern.

# Lists, as NAME=VALUE, the variables that steer the whole build.
function(list_settings result)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX
       "^(BUILD_|CPACK_|CMAKE_(BUILD_|CXX_|EXPORT_|INSTALL_|MODULE_PATH|POSITION_|PROJECT_|.*_FLAGS|.*_OUTPUT_))")
  set(settings)
  foreach(name IN LISTS names)
    list(APPEND settings "${name}=${${name}}" "${name}:CACHE=$CACHE{${name}}")
  endforeach()
  set(${result} "${settings}" PARENT_SCOPE)
endfunction()

function(require_good_guest folder settings_before)
  list_settings(changed)
  list(REMOVE_ITEM changed ${settings_before})
  if(POSTERN_INSTALL)
    list(FILTER changed EXCLUDE REGEX "^CMAKE_INSTALL_[A-Z]+DIR")  # GNUInstallDirs sets these.
  endif()
  if(changed)
    message(SEND_ERROR "postern changed its parent's settings: ${changed}")
  endif()

  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  list(FILTER subfolders EXCLUDE REGEX "/src$")
  if(subfolders OR TARGET postern_cli)
    message(SEND_ERROR "postern builds more than its libraries: the command, or ${subfolders}")
  endif()

  get_directory_property(flags DIRECTORY ${folder}/src/core/math DEFINITION CMAKE_CXX_FLAGS)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT flags MATCHES "-O[23]")
    message(SEND_ERROR "with no build type, postern is not optimised: its flags are '${flags}'")
  endif()
endfunction()
