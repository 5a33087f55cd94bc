# How postern behaves in somebody else's process. Most of it shows only at a program's start or
# end, so those tests are programs of their own, which pass by exiting with 0.
postern_test(store SOURCES fork_test.cpp store_test.cpp LINKS postern::pke)
target_include_directories(test_store PRIVATE ${PROJECT_SOURCE_DIR}/src/pke)

postern_test(wiping SOURCES wiping_test.cpp LINKS postern::postern postern_crypto_sign_sets OpenSSL::Crypto)
target_include_directories(test_wiping PRIVATE ${PROJECT_SOURCE_DIR}/src/core/support)

function(process_program name)
  add_executable(test_${name} ${name}.cpp)
  target_link_libraries(test_${name} PRIVATE ${ARGN})
  target_compile_features(test_${name} PRIVATE cxx_std_20)
  target_compile_options(test_${name} PRIVATE -O1)
  postern_warnings(test_${name})
endfunction()

# process_test(NAME ENVIRONMENT COMMAND...)
function(process_test name environment)
  add_test(NAME process.${name} COMMAND ${ARGN})
  set_tests_properties(process.${name} PROPERTIES TIMEOUT 120
                       ENVIRONMENT "OMP_WAIT_POLICY=passive;${environment}")
endfunction()

process_program(exit postern::postern OpenSSL::Crypto)
foreach(target IN ITEMS test_exit test_store)
  target_compile_definitions(${target} PRIVATE POSTERN_TEST_DATA="${PROJECT_SOURCE_DIR}/test/data")
endforeach()
foreach(mode IN ITEMS first-use text-first second-use openssl-shut-down)
  process_test(exit.${mode} OMP_NUM_THREADS=2 test_exit ${mode})
endforeach()

if(NOT TARGET OpenMP::OpenMP_CXX)
  return()
endif()

process_program(team postern::support)
process_test(team.asked OMP_NUM_THREADS=5 test_team 5 5)
process_test(team.limit "OMP_NUM_THREADS=5;OMP_THREAD_LIMIT=3" test_team 3 3)
process_test(team.dynamic "OMP_NUM_THREADS=70;OMP_DYNAMIC=true" test_team 70 70)
process_test(team.no-levels "OMP_NUM_THREADS=5;OMP_MAX_ACTIVE_LEVELS=0" test_team 1 1)

# Sanitizers need more address space than these leave, and keep a plugin's runtime loaded.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# In 2 GiB there is room for 31 stacks of 64 MiB at most.
process_test(team.little-room "OMP_NUM_THREADS=100;OMP_STACKSIZE=64M" test_team 8 16 2048)
process_test(team.no-room "OMP_NUM_THREADS=4;OMP_STACKSIZE=4G" test_team 1 1 2048)

add_library(test_plugin MODULE plugin.cpp)
target_link_libraries(test_plugin PRIVATE postern::support)
# An exported inline variable would keep the plugin loaded by itself.
target_link_options(test_plugin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(test_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
postern_warnings(test_plugin)

process_program(unload ${CMAKE_DL_LIBS})
process_test(unload OMP_NUM_THREADS=3 test_unload $<TARGET_FILE:test_plugin>)
process_program(late_load ${CMAKE_DL_LIBS} OpenMP::OpenMP_CXX)
process_test(late-load OMP_NUM_THREADS=3 test_late_load $<TARGET_FILE:test_plugin>)
add_dependencies(test_unload test_plugin)
add_dependencies(test_late_load test_plugin)
