#!/usr/bin/env bash
# postern and PQClean's Falcon verify each other's signatures and sign with each other's keys, at
# both degrees, padded and compact.
#   quick  2 keys and 20 signatures each way, for each of those four
#   all    100 keys and 1,000 signatures
# shellcheck source=run
source ./run

install_packages "${build_packages[@]}" "${test_packages[@]}"
install_python_packages build-falcon pqcrypto==0.3.4
configure ON OFF
build_in build postern_cli

keys=2
if [[ $1 == all ]]; then keys=100; fi
OMP_NUM_THREADS=1 build-falcon/bin/python -B test/signature/falcon_pqclean.py build/bin/postern "$keys"
