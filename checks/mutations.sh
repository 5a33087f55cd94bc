#!/usr/bin/env bash
# 10,000 seeded mutations of the stored files in test/data, in all three forms and half of them with
# repaired checksums, give no crash, no hang and no accepted forgery in 1 GB of address space.
# Running out of memory is a failure. `all` goes on to 100,000.
# shellcheck source=run
source ./run

count=10000
if [[ $1 == all ]]; then count=100000; fi
install_packages "${build_packages[@]}" "${test_packages[@]}"
configure ON OFF
build_in build test_fuzz

ulimit -v $((10 ** 9 / 1024))
ulimit -t $((count / 100)) # A hang runs into this.
OMP_NUM_THREADS=1 POSTERN_MUTATIONS=$count run_gtest 'Mutations.*' build/bin/test_fuzz
