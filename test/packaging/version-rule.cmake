# The package's version file, RULE, lets VERSION meet a request only within its major number.
cmake_policy(VERSION 3.25)

# Asks as find_package does.
function(expect wanted PACKAGE_FIND_VERSION)
  string(REGEX MATCH "^[0-9]+" PACKAGE_FIND_VERSION_MAJOR ${PACKAGE_FIND_VERSION})
  include(${RULE})
  if(NOT PACKAGE_VERSION_COMPATIBLE STREQUAL wanted)
    message(SEND_ERROR "a request for ${PACKAGE_FIND_VERSION} of ${VERSION} is not ${wanted}")
  endif()
endfunction()

string(REGEX MATCH "^[0-9]+" major ${VERSION})
math(EXPR previous "${major} - 1")
math(EXPR next "${major} + 1")
expect(TRUE ${VERSION})
expect(TRUE ${major}.0)
expect(FALSE ${major}.99)
expect(FALSE ${previous}.9)
expect(FALSE ${next}.0)
