#!/usr/bin/env bash
# Shows under Valgrind that no branch or address in the samplers, the signers or decapsulation
# follows a secret. `./run test` has a share of this on the best kernels; the quick check adds that
# share on the portable ones.
# shellcheck source=run
source ./run

install_packages "${build_packages[@]}" "${test_packages[@]}"
configure ON OFF
build_in build test_timing

# memcheck FOLDER KERNELS FILTER. The control leaks on purpose, so reports show only on a failure.
memcheck() {
  local log=$1/timing-$2.log
  say "memcheck on $1, with kernels up to $2"
  if ! OMP_NUM_THREADS=1 POSTERN_SIMD=$2 valgrind -q "$1/bin/test_timing" "--gtest_filter=$3" \
    >"$log" 2>&1; then
    cat "$log" >&2
    fail "a branch or address follows a secret, or a test could not run; see above"
  fi
}

if [[ $1 == quick ]]; then
  memcheck build portable '-*Slow*'
else
  memcheck build avx2 '*'
  memcheck build portable '*'
fi
