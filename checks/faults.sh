#!/usr/bin/env bash
# A full disk, a closed pipe, a read-only folder and a kill at any moment give a clear error or no
# file, and damage no key. The quick share injects the faults; the rest needs a mount namespace.
# shellcheck source=run
source ./run

install_packages "${build_packages[@]}" mount python3 strace util-linux
build OFF OFF

export POSTERN=build/bin/postern PYTHONPATH=test/cli
if [[ $1 == quick ]]; then exec python3 -B test/faults/test_faults.py InjectedFaults; fi
namespace=(--mount)
if ((EUID != 0)); then namespace+=(--map-root-user); fi
unshare "${namespace[@]}" python3 -B test/faults/test_faults.py
