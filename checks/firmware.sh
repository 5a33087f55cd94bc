#!/usr/bin/env bash
# Shows on emulators that the Cortex-M4 port is right, refuses bad input, follows no secret and keeps
# to its budgets, and lints it. The quick share has every test, with fewer samples.
# shellcheck source=run
source ./run
# shellcheck source=ports/cortex-m4/build.sh
source ports/cortex-m4/build.sh

install_packages "${test_packages[@]}" "${lint_packages[@]}"
build_firmware ON -DPOSTERN_WERROR=ON
build_in build test_firmware
run_example signed
run_example signed-again
if cmp -s build-firmware/signed{,-again}/pk; then fail "the example made the same key twice"; fi

say "the tests of the port"
POSTERN_CHECK_DEPTH=$1 run_gtest '*' build/bin/test_firmware

# Cycles are counted, not timed, so they are the same on every run. Fewer calls would leave too much
# to the luck of the attempts.
if [[ $1 == all ]]; then
  build/bin/postern_m4_measure build-firmware --check cycles --check memory
else
  build/bin/postern_m4_measure build-firmware --count 10 --check memory
fi

say "clang-tidy"
project_files -path './ports/cortex-m4/host/*.cpp' -o -path './ports/cortex-m4/test/*_test.cpp' | tidy build
# Clang brings its own intrinsics, and is told where the compiler's libraries have their headers.
mapfile -t headers < <(arm-none-eabi-g++ -mcpu=cortex-m4 -mthumb -x c++ -E -v /dev/null 2>&1 |
  sed -nE 's|^ (/.*/include/(newlib.*\|c\+\+.*)\|/.*/arm-none-eabi/include)$|--extra-arg=-isystem\1|p')
project_files -path './ports/cortex-m4/*' \( -name '*.c' -o -name '*.cpp' \) \
  ! -path '*/host/*' ! -name '*_test.cpp' | tidy build-firmware --extra-arg=-nostdlibinc "${headers[@]}"
