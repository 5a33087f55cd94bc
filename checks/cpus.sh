#!/usr/bin/env bash
# Under QEMU, other CPUs choose the right instruction set and give this machine's seeded bytes:
# x86-64 without AVX2, on the binaries in build/, and aarch64 with NEON, cross-compiled.
#   quick  the command on x86-64; every kernel compiles for NEON, and the main ones run
#   all    also the pinned digests on x86-64, and the core tests and the command on aarch64
# shellcheck source=run
source ./run

arm='build-aarch64'
on_arm=(qemu-aarch64 -cpu cortex-a53 -L /usr/aarch64-linux-gnu)
arm_packages=(libssl3 libssl-dev libhwy1 libhwy-dev libgtest-dev libgmock-dev librapidcheck-dev
  libcereal-dev)
# SSE2 alone, SSE4.2, and AVX without FMA. QEMU warns of the features that are taken away here.
old_cpus=(qemu64 Nehalem 'SandyBridge,-x2apic,-tsc-deadline')
pinned_tests='*Pinned:*OnEveryInstructionSet'

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# apt keeps its state in the scratch folder, so the machine gains no architecture.
unpack_arm_packages() {
  if [[ $(cat $arm/libraries/unpacked 2>/dev/null) == "${arm_packages[*]}" ]]; then return; fi
  say "unpacking ${arm_packages[*]} for arm64"
  local package state=$scratch/apt
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State::Lists=$state" -o "Dir::Cache=$state" -o Dir::State::status=/dev/null
    -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$state/partial" $arm/libraries
  (cd "$state" && "${apt[@]}" update && "${apt[@]}" download "${arm_packages[@]}") ||
    fail "apt-get could not fetch the arm64 packages; mend the error above and run this again"
  for package in "$state"/*.deb; do dpkg -x "$package" $arm/libraries; done
  echo "${arm_packages[*]}" >$arm/libraries/unpacked
}

# expect_kernels INSTRUCTION-SET PROGRAM..., where the program is a build of kernel_digest.
expect_kernels() {
  local native found
  native=$(build/bin/kernel_digest)
  found=$("${@:2}")
  [[ $found == "$1 ${native#* }" ]] || fail "${*:2} printed '$found', not '$1 ${native#* }'"
}

# seeded_files FOLDER POSTERN... fills the folder with keys of each family, and with preimages.
seeded_files() {
  local scheme folder=$1 postern=("${@:2}" --seed cpus)
  rm -rf "$folder" && mkdir "$folder"
  for scheme in gpv-128 ntru-128 bliss-b-1 kem-128; do
    "${postern[@]}" keygen --insecure --scheme $scheme --out "$folder/$scheme"
  done
  "${postern[@]}" sample --n 128 --bits 27 --base 8 --count 2 --out "$folder/word"
  "${postern[@]}" sample --n 64 --bits 20 --base 8 --elliptic --drop 3 --tag-weight 3 --out "$folder/truncated"
  "${postern[@]}" sample --family ntru --n 128 --bits 21 --count 2 --out "$folder/ntru-slots"
  "${postern[@]}" sample --family ntru --n 128 --bits 21 --perturbation sample-pz --out "$folder/ntru-tree"
  "${postern[@]}" sample --n 64 --bits 100 --base 2^20 --count 2 --out "$folder/multiprecision"
} >/dev/null 2> >(grep -v warning >&2)

# expect_command INSTRUCTION-SET POSTERN...
expect_command() {
  local version
  version=$("${@:2}" --version)
  [[ $version == *"($1)" ]] || fail "${*:2} is '$version', but should use $1"
  seeded_files "$scratch/emulated" "${@:2}"
  diff -rq "$scratch/native" "$scratch/emulated" || fail "${*:2} gives other seeded bytes"
}

check_old_cpu() {
  say "x86-64 as $1"
  local program emulator=(qemu-x86_64 -cpu "$1")
  expect_kernels portable "${emulator[@]}" build/bin/kernel_digest
  expect_command portable "${emulator[@]}" build/bin/postern
  if [[ $depth == quick ]]; then return; fi
  for program in threads fiat_shamir encryption; do
    run_gtest "$pinned_tests" "${emulator[@]}" build/bin/test_$program
  done
}

# Linked by hand, since the rest of the math module would take much longer to compile.
check_arm_kernels() {
  say "the kernels on aarch64"
  local kernel kernels linked
  ninja -C $arm -t targets all >"$scratch/targets"
  mapfile -t kernels < <(grep -oE '^src/[^:]*_kernels\.cpp\.o' "$scratch/targets")
  mapfile -t linked < <(grep -oE \
    '^[^:]*/((fft|gaussian|modular|ntt|slot_panel)_kernels|simd|kernel_digest)\.cpp\.o' "$scratch/targets")
  linked+=(src/core/support/libpostern_support.a)
  build_in $arm "${kernels[@]}" "${linked[@]}"
  aarch64-linux-gnu-g++ -o "$scratch/kernel_digest" "${linked[@]/#/$arm/}"
  # A kernel that Highway left out would fall back to the portable one unseen.
  for kernel in "${kernels[@]}"; do
    grep -q N_NEON "$arm/$kernel" || fail "$kernel holds no NEON code"
  done
  expect_kernels neon "${on_arm[@]}" "$scratch/kernel_digest"
  POSTERN_SIMD=portable expect_kernels portable "${on_arm[@]}" "$scratch/kernel_digest"
}

check_arm_library() {
  say "the command and the core tests on aarch64"
  local core=(runtime storage files formats math products matrix_tools threads fiat_shamir encryption)
  build_in $arm postern_cli "${core[@]/#/test_}"
  expect_command neon "${on_arm[@]}" $arm/bin/postern
  ctest --test-dir $arm --parallel "$cores" --output-on-failure --no-tests=error \
    -R "^($(tr ' ' '|' <<<"${core[*]}"))\$"
}

depth=$1
unset POSTERN_SIMD
export OMP_NUM_THREADS=1
[[ $(uname -m) == x86_64 ]] || fail "this check starts from x86-64; here, ./run test does its work"
install_packages "${build_packages[@]}" "${test_packages[@]}" qemu-user g++-aarch64-linux-gnu
configure ON OFF
build_in build postern_cli kernel_digest
if [[ $depth == quick ]]; then
  old_cpus=(Nehalem)
else
  build_in build test_threads test_fiat_shamir test_encryption
fi
seeded_files "$scratch/native" build/bin/postern
for cpu in "${old_cpus[@]}"; do check_old_cpu "$cpu"; done

unpack_arm_packages
configure_preset aarch64
check_arm_kernels
if [[ $depth == all ]]; then check_arm_library; fi
