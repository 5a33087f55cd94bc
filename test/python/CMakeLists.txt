# Each test_NAME.py here runs under pytest on the built package, and becomes the test python.NAME.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

# The twin has the tutorial's scheme as the page gives it.
set(tutorial ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tutorial})
file(READ ${tutorial} page)
string(REGEX MATCH "struct Adaptive .*\n};\n" scheme "${page}")
file(CONFIGURE OUTPUT tutorial_scheme.inc CONTENT "${scheme}" @ONLY)

add_executable(test_python_twin twin.cpp)
target_include_directories(test_python_twin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_python_twin PRIVATE postern::postern)
target_compile_options(test_python_twin PRIVATE -O0)  # The library does the work.
postern_warnings(test_python_twin)

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python OMP_WAIT_POLICY=passive
                POSTERN_TWIN=$<TARGET_FILE:test_python_twin>)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "python.\\1" name ${script})
  add_test(NAME ${name} COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900
                       ENVIRONMENT_MODIFICATION OMP_THREAD_LIMIT=unset:)
endforeach()
