# Reads PROJECT_VERSION from <postern/version.hpp>. Given to project() instead, it would also become
# the version of a parent project that names none.
block(PROPAGATE PROJECT_VERSION)
  set(header ${PROJECT_SOURCE_DIR}/src/include/postern/version.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} parts REGEX "^#define POSTERN_VERSION_(MAJOR|MINOR|PATCH) ")
  list(TRANSFORM parts REPLACE "[^0-9]" "")
  list(JOIN parts . PROJECT_VERSION)
endblock()
