# A user's program that calls every public entry point. It stands for all programs written against a
# release: add to it, and never change a call to make it compile. checks/api.sh sees that it is whole.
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
