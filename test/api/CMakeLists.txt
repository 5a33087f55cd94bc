# A user's program, written against release 1.0.0. It stands for all such programs, so it changes only
# beside an entry in CHANGELOG.md that gives the same upgrade step.
add_executable(test_api encryption.cpp main.cpp numbers.cpp rings.cpp signatures.cpp trapdoors.cpp)
target_link_libraries(test_api PRIVATE postern::postern cereal::cereal)
target_compile_options(test_api PRIVATE -O0)  # The library does the work.
postern_warnings(test_api)
if(TARGET postern::ntl)
  target_compile_definitions(test_api PRIVATE WITH_NTL)
  target_link_libraries(test_api PRIVATE postern::ntl)
endif()
add_test(NAME api COMMAND test_api)
set_tests_properties(api PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
