postern_module(support SOURCES
  block_cache.cpp
  buffer.cpp
  declassify.cpp
  error.cpp
  fork.cpp
  fork_safety.cpp
  hash.cpp
  parallel.cpp
  team.cpp
  text.cpp
  unicode.cpp)
add_subdirectory(storage)

find_package(OpenSSL 3 REQUIRED GLOBAL COMPONENTS Crypto)
find_package(Threads REQUIRED GLOBAL)
find_package(Boost 1.74 REQUIRED GLOBAL CONFIG)
find_package(nlohmann_json 3.10 REQUIRED GLOBAL)
target_link_libraries(postern_support PRIVATE OpenSSL::Crypto Threads::Threads
                                              $<BUILD_INTERFACE:Boost::headers>
                                              $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Unloading a plugin would take OpenMP's code from under its waiting threads, and lose what postern
# keeps for the life of the process. Apple's linker has no such flag.
if(NOT APPLE)
  set(stay_loaded_flag -Wl,-z,nodelete)
  target_link_libraries(postern_support PRIVATE ${stay_loaded_flag})
endif()

if(POSTERN_OPENMP)
  find_package(OpenMP GLOBAL COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    # Once installed, postern-config.cmake chooses the runtime.
    target_link_libraries(postern_support PRIVATE $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>)
  endif()
endif()
