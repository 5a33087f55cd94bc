# A toolchain file for 64-bit Arm, with Debian's cross compiler and QEMU. POSTERN_ARM64_ROOT names
# a folder of unpacked arm64 packages; checks/cpus.sh fills one. Libraries that are only headers
# come from the host.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# The Cortex-A53 has nothing beyond ARMv8.0.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a53 -L /usr/aarch64-linux-gnu)

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES POSTERN_ARM64_ROOT)
list(APPEND CMAKE_PREFIX_PATH ${POSTERN_ARM64_ROOT}/usr)
# Debian keeps Boost's CMake package among the host's libraries.
file(GLOB Boost_DIR /usr/lib/x86_64-linux-gnu/cmake/Boost-*)
# Debian keeps OpenSSL's configuration header apart from the others.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${POSTERN_ARM64_ROOT}/usr/include/aarch64-linux-gnu)
