postern_module(support SOURCES
  block_cache.cpp
  buffer.cpp
  declassify.cpp
  error.cpp
  fork.cpp
  hash.cpp
  parallel.cpp
  storage/binary_form.cpp
  storage/json_reader.cpp
  storage/json_tree.cpp
  storage/json_writer.cpp
  storage/output_file.cpp
  storage/packing.cpp
  storage/storage.cpp
  storage/text_form.cpp)

find_package(OpenSSL 3 REQUIRED GLOBAL COMPONENTS Crypto)
find_package(Threads REQUIRED GLOBAL)
find_package(nlohmann_json 3.10 REQUIRED GLOBAL)
target_link_libraries(postern_support PRIVATE OpenSSL::Crypto Threads::Threads
                                              $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(POSTERN_OPENMP)
  find_package(OpenMP GLOBAL COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    # Once installed, postern-config.cmake chooses the runtime.
    target_link_libraries(postern_support PRIVATE $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>)
  endif()
endif()
