postern_module(support SOURCES
  block_cache.cpp
  buffer.cpp
  declassify.cpp
  error.cpp
  fork.cpp
  fork_safety.cpp
  hash.cpp
  keccak_kernels.cpp
  parallel.cpp
  sha256_pair.cpp
  shake.cpp
  shake_streams.cpp
  simd.cpp
  team.cpp
  text.cpp
  unicode.cpp
  wipe.cpp)
add_subdirectory(storage)

find_package(hwy REQUIRED GLOBAL)
# From Highway 1.0.4 on, HWY_NEON also needs AES, which some CPUs lack and Clang may leave out.
if(hwy_VERSION VERSION_LESS 1.0.4)
  set(neon NEON)
else()
  set(neon NEON_WITHOUT_AES)
endif()

# What compiles a kernel for each instruction set. Only targets with a fused multiply-add
# are built, beside Highway's one-lane target, which is the portable path.
add_library(postern_dispatch INTERFACE)
set_target_properties(postern_dispatch PROPERTIES EXPORT_NAME dispatch)
target_include_directories(postern_dispatch INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/kernel>)
target_compile_definitions(postern_dispatch INTERFACE
  HWY_COMPILE_ALL_ATTAINABLE
  HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_AVX2|HWY_AVX3|HWY_${neon}))"
  POSTERN_CHOOSE_NEON=HWY_CHOOSE_${neon})
# A short loop that straddles two cache lines can take half as long again.
target_compile_options(postern_dispatch INTERFACE -falign-loops=64)
target_link_libraries(postern_dispatch INTERFACE hwy::hwy)

find_package(OpenSSL 3 REQUIRED GLOBAL COMPONENTS Crypto)
find_package(Threads REQUIRED GLOBAL)
find_package(Boost 1.74 REQUIRED GLOBAL CONFIG)
find_package(nlohmann_json 3.10 REQUIRED GLOBAL)
target_link_libraries(postern_support PRIVATE postern_dispatch OpenSSL::Crypto Threads::Threads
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
