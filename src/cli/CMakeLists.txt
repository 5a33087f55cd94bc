find_package(CLI11 2.1 REQUIRED)

add_executable(postern_cli
  commands/check_vectors.cpp
  commands/convert.cpp
  commands/demo.cpp
  commands/encrypt.cpp
  commands/extract.cpp
  commands/inspect.cpp
  commands/keygen.cpp
  commands/params.cpp
  commands/sample.cpp
  commands/sign.cpp
  commands/sweep.cpp
  commands/verify.cpp
  encryption.cpp
  io/json.cpp
  io/raw.cpp
  io/streams.cpp
  io/targets.cpp
  io/text.cpp
  main.cpp
  parser.cpp
  samplers.cpp
  schemes.cpp)
add_subdirectory(sweep)
set_target_properties(postern_cli PROPERTIES OUTPUT_NAME postern)
target_include_directories(postern_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(postern_cli PRIVATE postern::postern CLI11::CLI11 OpenSSL::Crypto)
# The library does the heavy work; optimising the command harder only slows its build.
target_compile_options(postern_cli PRIVATE $<$<CONFIG:Release>:-O1> -ffp-contract=off
                                           $<$<BOOL:${POSTERN_WERROR}>:-Werror>)
postern_warnings(postern_cli)
