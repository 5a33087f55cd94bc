#!/usr/bin/env bash
# For every set, the C interface and the library accept each other's signatures, the interface
# refuses changed keys and signed messages, and the KAT file has its pinned digest.
#   quick  100 signatures each way, changes at 100 places, and the digests
#   all    1,000 signatures, changes at 9,000 places, which is every byte in the Fiat-Shamir sets,
#          and the digests under each cap on the instruction set
# shellcheck source=run
source ./run

install_packages "${build_packages[@]}" "${test_packages[@]}"
configure ON OFF
build_in build test_crypto_sign postern_kat

export OMP_NUM_THREADS=1 POSTERN_SIGNATURES=100 POSTERN_PLACES=100
caps=()
if [[ $1 == all ]]; then
  POSTERN_SIGNATURES=1000 POSTERN_PLACES=9000
  caps=(portable)
  if [[ $(uname -m) == x86_64 ]]; then caps+=(avx2); fi
fi

run_gtest '*' build/bin/test_crypto_sign
check_kat=(python3 -B test/crypto_sign/test_kat.py build/bin/postern-kat all)
"${check_kat[@]}"
for cap in "${caps[@]}"; do
  say "the KAT files under the cap $cap"
  POSTERN_SIMD=$cap "${check_kat[@]}"
done
