#!/usr/bin/env bash
# ./run firmware [--count CALLS]: builds the port, runs a signature on it, and prints its figures.
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
# shellcheck source=run
source ./run
# shellcheck source=ports/cortex-m4/build.sh
source ports/cortex-m4/build.sh

build_firmware OFF
run_example signed
say "the libraries and their headers are in $root/build-firmware"
exec build/bin/postern_m4_measure build-firmware "$@"
