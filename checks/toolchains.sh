#!/usr/bin/env bash
# postern builds on systems newer than Debian 12, or unlike it: with the newest GCC, CMake and
# dependencies of conda-forge, with Clang and libc++, and against macOS's headers, which come from
# conda-forge too. Delete build-conda-forge to move on to newer packages.
#   quick  configures each, and checks syntax: of src/core with GCC, and of all src with Clang
#   all    builds and runs the tests; macOS still gets its syntax checked, and no more
# shellcheck source=run
source ./run

conda=$root/build-conda-forge
conda_packages=(gxx_linux-64 cmake openssl libhwy libboost-devel eigen nlohmann_json cli11 cereal ntl
  gtest gmock rapidcheck)

has_micromamba() { command -v micromamba >/dev/null; }

# fetch PREFIX ARGUMENT...
fetch() {
  if [[ $(cat "$1/fetched" 2>/dev/null) == "${*:2}" ]]; then return; fi
  say "fetching from conda-forge: ${*:2}"
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" ||
    fail "micromamba could not fetch these; mend the error above and run this again"
  echo "${*:2}" >"$1/fetched"
}

# check_syntax SOURCES BUILD COMPILER... gives each source in that folder to the compiler, with the
# macros and include folders that it has in that build.
check_syntax() {
  python3 -B tools/check_syntax.py --jobs "$cores" "$1" "$2" -- "${@:3}" ||
    fail "$3 rejects the sources named above"
}

build_and_test() {
  build_in "$1"
  ctest --test-dir "$1" --parallel "$cores" --output-on-failure --no-tests=error --timeout 900
}

check_conda_forge() (
  local compiler=$conda/packages/bin/x86_64-conda-linux-gnu-g++
  fetch "$conda/packages" "${conda_packages[@]}"
  say "conda-forge: $(micromamba list --prefix "$conda/packages" |
    awk -v names=" ${conda_packages[*]} " 'index(names, " " $1 " ") { printf "%s %s  ", $1, $2 }')"
  PATH=$conda/packages/bin:$PATH
  configure_preset conda-forge -DPOSTERN_BUILD_TESTS=ON
  if [[ $depth == quick ]]; then
    check_syntax src/core "$conda" "$compiler" -fopenmp
  else
    build_and_test "$conda"
  fi
)

# As Apple's Clang would see the sources: with no OpenMP, and with a libc++ that refuses what the
# oldest supported macOS lacks. Zig carries the system's headers.
check_macos() {
  local libcxx=/usr/lib/llvm-19/include/c++/v1
  say "the syntax against macOS's headers"
  fetch "$conda/zig" --no-deps zig_impl_linux-64
  mkdir -p "$conda/macos"
  grep -v _LIBCPP_HAS_NO_VENDOR_AVAILABILITY $libcxx/__config_site >"$conda/macos/__config_site"
  check_syntax src "$conda" clang++-19 --target=arm64-apple-macos14 -nostdinc \
    -isystem "$conda/macos" -isystem $libcxx -isystem "$(clang++-19 -print-resource-dir)/include" \
    -isystem "$conda/zig/lib/zig/libc/include/any-macos-any" -isystem "$conda/packages/include"
}

# Debian's GoogleTest is built for libstdc++, but comes with its sources.
build_googletest() {
  local folder=build-libcxx/googletest
  cmake -S /usr/src/googletest -B $folder -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_CXX_FLAGS=-stdlib=libc++ "-DCMAKE_INSTALL_PREFIX=$root/build-libcxx/packages" >/dev/null
  build_in $folder install 2>/dev/null || fail "GoogleTest does not build in $folder"
}

check_libcxx() {
  say "Clang with libc++"
  if [[ $depth == all ]]; then
    build_googletest
    configure_preset libcxx -DPOSTERN_BUILD_TESTS=ON
    build_and_test build-libcxx
  else
    configure_preset libcxx -DPOSTERN_BUILD_TESTS=OFF
    # The check for macOS has read the rest with libc++, but not Debian's Boost, nor OpenMP.
    local sources=src
    if has_micromamba; then sources=src/core/support; fi
    check_syntax $sources build-libcxx clang++-19 -stdlib=libc++ -fopenmp
  fi
}

depth=$1
install_packages "${build_packages[@]}" "${test_packages[@]}" "${clang_packages[@]}" libc++-19-dev
if has_micromamba; then
  check_conda_forge
  check_macos
else
  say "micromamba is missing, so conda-forge's compiler, libraries and macOS headers are skipped"
fi
check_libcxx
