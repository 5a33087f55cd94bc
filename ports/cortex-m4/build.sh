# shellcheck shell=bash
# The steps that report.sh and checks/firmware.sh share. Read `run` first.

# The last two packages of the compiler hold only headers.
firmware_packages=(gcc-arm-none-eabi libstdc++-arm-none-eabi-dev libnewlib-dev qemu-system-arm
  libunicorn-dev libcapstone-dev pkgconf)

# build_firmware TESTS [OPTION...] builds the host's tools in build, and the port in build-firmware.
# shellcheck disable=SC2154 # run sets root and build_packages.
build_firmware() {
  install_packages "${build_packages[@]}" "${firmware_packages[@]}"
  configure "$1" OFF -DPOSTERN_BUILD_FIRMWARE_TOOLS=ON
  build_in "$root/build" postern_m4_tools postern_cli
  cmake -S "$root/ports/cortex-m4" -B "$root/build-firmware" -G Ninja --log-level=WARNING \
    --toolchain "$root/ports/cortex-m4/toolchain.cmake" \
    "-DPOSTERN_M4_TABLES=$root/build/ports/cortex-m4/host" "${@:2}" >&2
  build_in "$root/build-firmware"
}

# run_example NAME runs example/main.c under QEMU, and verifies its signature with the command. The
# files stay in build-firmware/NAME.
run_example() (
  folder=$root/build-firmware/$1
  rm -rf "$folder"
  mkdir "$folder"
  cd "$folder" || exit
  say "signing with bliss-1 on a Cortex-M4 under QEMU"
  timeout 60 bash "$root/ports/cortex-m4/qemu.sh" "$root/build-firmware/example.elf" </dev/null ||
    fail "the example stopped with status $?"
  "$root/build/bin/postern_m4_to_files" bliss-1
  cat message
  # The command asks for that flag, since bliss-1 has under 100 bits of security.
  "$root/build/bin/postern" verify --insecure --key key.pub message
)
