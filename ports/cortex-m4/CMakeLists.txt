# The libraries for the device, and images of them for QEMU's mps2-an386. `./run firmware` builds
# this with toolchain.cmake, once host/ has written the tables.
cmake_minimum_required(VERSION 3.25)
project(postern_m4 LANGUAGES C CXX)

set(POSTERN_M4_TABLES "" CACHE PATH "The folder of the tables.hpp that host/ writes")
if(NOT EXISTS ${POSTERN_M4_TABLES}/tables.hpp)
  message(FATAL_ERROR "POSTERN_M4_TABLES must name the folder of tables.hpp; run ./run firmware")
endif()

cmake_path(SET checkout NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(src ${checkout}/src)
include(${checkout}/cmake/crypto-sign.cmake)
postern_crypto_sign_headers(${PROJECT_BINARY_DIR}/include bliss-1 bliss-b-1)
configure_file(include/postern/m4.h include/postern/m4.h COPYONLY)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Os -g -ffunction-sections -fdata-sections
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-psabi $<$<BOOL:${POSTERN_WERROR}>:-Werror>
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-fno-threadsafe-statics>")
# Without this, GCC 12 can drop a whole function: it rewrites a loop's addresses as offsets from 0,
# and then takes its stores for null dereferences.
add_compile_options(-fno-delete-null-pointer-checks)
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-include${PROJECT_SOURCE_DIR}/src/either_abi.hpp>)
add_compile_definitions(POSTERN_SMALL_DEVICE)
include_directories(${PROJECT_BINARY_DIR}/include ${POSTERN_M4_TABLES} src board
  ${src}/core/support ${src}/core/support/include ${src}/core/math ${src}/core/math/include
  ${src}/signature ${src}/crypto_sign)

# Flash is short, so only the files where the time goes are compiled for speed.
set(hot src/chacha20.cpp src/gaussian.cpp src/ring.cpp src/rounding.cpp src/sampler.cpp
        src/shake256.cpp src/small_poly.cpp)
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS "-O2;-fno-schedule-insns")
list(REMOVE_ITEM hot src/sampler.cpp)
add_library(common OBJECT ${hot} src/calls.cpp src/keys.cpp src/protocols.cpp src/signing.cpp
  ${src}/core/support/declassify.cpp ${src}/core/support/wipe.cpp
  ${src}/signature/fiat_shamir/protocol.cpp)

add_library(board OBJECT board/memory.cpp board/start.cpp)
add_library(monitor OBJECT board/monitor.cpp)
add_library(parts OBJECT test/parts.cpp)
set_source_files_properties(board/memory.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-builtin")

# image(NAME LIBRARY SOURCE...) links NAME.elf, with no C or C++ library.
function(image name library)
  add_executable(${name} ${ARGN})
  set(script ${PROJECT_SOURCE_DIR}/board/mps2.ld)
  set_target_properties(${name} PROPERTIES SUFFIX .elf LINK_DEPENDS ${script} LINKER_LANGUAGE C)
  target_link_libraries(${name} PRIVATE board ${library} gcc)
  target_link_options(${name} PRIVATE -nostdlib -T ${script} LINKER:--gc-sections)
endfunction()

set(calls m4_prepare_signing_key m4_prepare_verifying_key m4_sign m4_open)
foreach(set IN ITEMS bliss_1 bliss_b_1)
  list(APPEND calls ${set}_crypto_sign_keypair ${set}_crypto_sign ${set}_crypto_sign_open)
endforeach()
list(TRANSFORM calls PREPEND LINKER:--require-defined=postern_)

# Only the default sampler's library has the plain name, since the others leak.
foreach(sampler IN ITEMS constant_time bernoulli knuth_yao ziggurat)
  string(REPLACE _constant_time "" library postern_m4_${sampler})
  add_library(${library} STATIC src/sampler.cpp $<TARGET_OBJECTS:common>)
  target_compile_definitions(${library} PRIVATE POSTERN_SAMPLER=${sampler})
  image(${sampler} ${library} $<TARGET_OBJECTS:monitor>)
  target_link_options(${sampler} PRIVATE ${calls})
  image(${sampler}_parts ${library} $<TARGET_OBJECTS:monitor> $<TARGET_OBJECTS:parts>)
endforeach()

# The example has the other ABI, to show that the libraries serve both.
image(example postern_m4 example/main.c)
target_compile_options(example PRIVATE -mfloat-abi=hard -mfpu=fpv4-sp-d16)
target_link_options(example PRIVATE -mfloat-abi=hard -mfpu=fpv4-sp-d16)
