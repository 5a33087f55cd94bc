# Each test_NAME.py here runs the real program, and becomes the test cli.NAME.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli.\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT POSTERN=$<TARGET_FILE:postern_cli>)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT POSTERN_SANITIZED=1)
  endif()
endforeach()
