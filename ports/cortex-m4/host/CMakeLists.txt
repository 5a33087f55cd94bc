# What runs on the host: the writer of the tables, the emulators, the measurements and the tests.
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(emulation REQUIRED IMPORTED_TARGET unicorn>=2 capstone)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH port)
set(src ${PROJECT_SOURCE_DIR}/src)

add_executable(postern_m4_write_tables write_tables.cpp)
target_include_directories(postern_m4_write_tables PRIVATE ${src}/core/math ${src}/signature)
target_link_libraries(postern_m4_write_tables PRIVATE postern::signature)
add_custom_command(OUTPUT tables.hpp COMMAND postern_m4_write_tables tables.hpp
                   DEPENDS postern_m4_write_tables)

add_library(postern_m4_host STATIC cycle_model.cpp device.cpp image.cpp qemu.cpp simulator.cpp)
target_include_directories(postern_m4_host PUBLIC . ${port}/include PRIVATE ${port}/board)
target_compile_definitions(postern_m4_host PRIVATE POSTERN_M4_QEMU="${port}/qemu.sh")
target_link_libraries(postern_m4_host PUBLIC postern::signature postern_crypto_sign_sets
                                      PRIVATE Boost::headers PkgConfig::emulation)

add_executable(postern_m4_measure measure.cpp)
target_link_libraries(postern_m4_measure PRIVATE postern_m4_host CLI11::CLI11)

add_executable(postern_m4_to_files to_files.cpp)
target_link_libraries(postern_m4_to_files PRIVATE postern::signature postern_crypto_sign_sets)

add_custom_target(postern_m4_tools DEPENDS tables.hpp postern_m4_measure postern_m4_to_files)
foreach(target IN ITEMS write_tables host measure to_files)
  postern_warnings(postern_m4_${target})
  target_compile_options(postern_m4_${target} PRIVATE $<$<BOOL:${POSTERN_WERROR}>:-Werror>)
endforeach()

if(POSTERN_BUILD_TESTS)
  add_executable(test_firmware ${port}/test/bad_input_test.cpp ${port}/test/exchange_test.cpp
    ${port}/test/model_test.cpp ${port}/test/parts_test.cpp ${port}/test/samplers_test.cpp
    ${port}/test/timing_test.cpp)
  target_include_directories(test_firmware PRIVATE ${src}/signature)
  target_compile_definitions(test_firmware PRIVATE POSTERN_TEST_DATA="${PROJECT_SOURCE_DIR}/test/data"
                             POSTERN_M4_IMAGES="${PROJECT_SOURCE_DIR}/build-firmware")
  target_link_libraries(test_firmware PRIVATE postern_m4_host postern_test_base OpenSSL::Crypto
                                              nlohmann_json::nlohmann_json)
  postern_warnings(test_firmware)
endif()
