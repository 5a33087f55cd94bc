#!/usr/bin/env bash
# Shows that a new project outside the checkout, test/packaging/user, signs and verifies through the
# installed package, pkg-config and the .deb, and that the installed command runs. So does
# test/packaging/c-user, with a C compiler alone. The full check also builds postern inside those
# projects, through add_subdirectory and FetchContent.
# shellcheck source=run
source ./run

install_packages "${build_packages[@]}" "${clang_packages[@]}" libntl-dev pkgconf dpkg-dev file git
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r test/packaging/{user,c-user} "$work"
export OMP_WAIT_POLICY=passive

# quietly COMMAND... shows the command's output only if it fails.
quietly() {
  "$@" >"$work/log" 2>&1 && return
  cat "$work/log" >&2
  fail "this failed: $*"
}

# use NAME COMPILER "PROGRAM..." OPTION... builds those programs of the user's, and runs them. A C
# compiler gets the project in C.
use() {
  local folder=$work/$1 program programs project=c-user language=C
  if [[ $2 == *++* ]]; then project=user language=CXX; fi
  read -ra programs <<<"$3"
  say "$1, with $2: $3"
  quietly cmake -S "$work/$project" -B "$folder" -G Ninja "-DCMAKE_${language}_COMPILER=$2" "${@:4}"
  quietly build_in "$folder" "${programs[@]}"
  for program in "${programs[@]}"; do quietly "$folder/$program"; done
}

# use_installed NAME COMPILER "PROGRAM..." PREFIX OPTION...
use_installed() {
  use "${@:1:3}" -DWAY=find_package "-DCMAKE_PREFIX_PATH=$4" "${@:5}"
  grep -qF "postern_DIR:PATH=$4/" "$work/$1/CMakeCache.txt" || fail "$1 found another postern"
}

# use_pkg_config COMPILER PREFIX
use_pkg_config() {
  local flags
  say "pkg-config, with $1"
  flags=$(pkg-config --cflags --libs "$(find "$2" -name postern.pc)")
  # shellcheck disable=SC2086 # The flags are meant to be split.
  quietly "$1" -std=c++20 "$work"/user/{sign,signer/signer}.cpp $flags -o "$work/plain"
  quietly "$work/plain"
}

# use_pkg_config_from_c COMPILER PREFIX
use_pkg_config_from_c() {
  local flags program
  say "pkg-config, with $1"
  flags=$(PKG_CONFIG_PATH=$(dirname "$(find "$2" -name postern.pc)") \
    pkg-config --cflags --libs postern-crypto-sign)
  for program in hello two_sets; do
    # shellcheck disable=SC2086 # The flags are meant to be split.
    quietly "$1" "$work/c-user/$program.c" $flags -o "$work/plain"
    quietly "$work/plain"
  done
}

# Installs in one place, under DESTDIR, and uses the tree in another.
check_install() {
  local prefix=$work/moved version
  DESTDIR=$work/stage quietly cmake --install build --prefix /opt/postern
  mv "$work/stage/opt/postern" "$prefix"
  [[ -z $(find "$work/stage" ! -type d) ]] || fail "files were installed outside the prefix"
  if grep -rlIF -e "$root/" -e /opt/postern "$prefix" --exclude-dir=doc >&2; then
    fail "the files above name the checkout or the prefix"
  fi

  quietly "$prefix/bin/postern" demo
  version=$(pkg-config --modversion "$(find "$prefix" -name postern.pc)")
  [[ $("$prefix/bin/postern" --version) == "postern $version "* ]] ||
    fail "the command's version is not the package's, $version"

  use_installed installed g++ "sign ntl" "$prefix" -DBUILD_SHARED_LIBS=ON
  use_pkg_config g++ "$prefix"
  use_installed installed-c cc "hello two_sets" "$prefix"
  use_pkg_config_from_c cc "$prefix"
  (cd "$work" && quietly "$prefix/bin/postern-kat" bliss-b-0)
}

# The package is unpacked, not installed. A strict umask must not reach its files.
check_deb() {
  local deb package depends
  (umask 077 && quietly cpack --config build/CPackConfig.cmake -B "$work/cpack")
  deb=$(echo "$work"/cpack/postern_*.deb)
  if dpkg-deb --contents "$deb" | grep -vE \
    '^(drwxr-xr-x root/root .*/|-rw-r--r-- root/root .* \./usr/(include|lib|share)/.*|-rwxr-xr-x root/root .* \./usr/bin/postern(-kat)?)$' >&2; then
    fail "the .deb's files above have the wrong mode, owner or place"
  fi

  [[ $(dpkg-deb --field "$deb" Maintainer) == ?*' <'?*@?*'>' ]] ||
    fail "the .deb's maintainer is not a name and an address"
  depends=$(dpkg-deb --field "$deb" Depends)
  for package in libc6 libstdc++6 libgomp1 libssl3 libhwy-dev libssl-dev; do
    [[ ", $depends" == *", $package "* ]] || fail "the .deb lacks $package in Depends: $depends"
  done
  quietly dpkg-checkbuilddeps -I -d "$depends" /dev/null

  dpkg-deb --extract "$deb" "$work/unpacked"
  quietly "$work/unpacked/usr/bin/postern" demo
  use_installed deb clang++-19 "sign threads" "$work/unpacked/usr"
}

# What GCC built, for a Clang user with and without an OpenMP of their own.
check_other_users() {
  use_pkg_config clang++-19 "$work/moved"
  use_installed no-openmp clang++-19 sign "$work/moved" -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON
  use_installed clang-c clang-19 "hello two_sets" "$work/moved"
  use_pkg_config_from_c clang-19 "$work/moved"
}

# The build type None leaves postern unoptimised, which saves minutes.
check_subprojects() {
  local source=$work/postern
  copy_to_repository "$source"

  use add_subdirectory g++ "sign ntl threads" -DWAY=add_subdirectory "-DFROM=$source" \
    -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=ON
  quietly cmake --install "$work/add_subdirectory" --prefix "$work/unasked"
  [[ ! -e $work/unasked ]] || fail "as a subproject, postern installed files unasked"
  use add_subdirectory-c cc "hello two_sets" -DWAY=add_subdirectory "-DFROM=$source" \
    -DCMAKE_BUILD_TYPE=None

  use FetchContent clang++-19 sign -DWAY=FetchContent "-DFROM=file://$source" \
    -DCMAKE_BUILD_TYPE=None -DPOSTERN_OPENMP=OFF -DPOSTERN_NTL=OFF -DPOSTERN_INSTALL=ON
  if [[ $(ldd "$work/FetchContent/sign") =~ lib(g?omp|ntl) ]]; then
    fail "postern links ${BASH_REMATCH[0]}, though it was told not to"
  fi

  # What Clang built without NTL, for a GCC user who has it: first without OpenMP, then with it.
  quietly build_in "$work/FetchContent" postern_crypto_sign
  quietly cmake --install "$work/FetchContent" --prefix "$work/serial"
  use_installed serial-user g++ "sign ntl" "$work/serial"
  use FetchContent clang++-19 threads -DPOSTERN_OPENMP=ON
  quietly cmake --install "$work/FetchContent" --prefix "$work/threaded"
  use_installed threaded-user g++ "sign threads" "$work/threaded"
  use_pkg_config g++ "$work/threaded"
  use_installed threaded-c cc two_sets "$work/threaded"
}

[[ -e build/CMakeCache.txt ]] || configure OFF OFF
build_in build postern_cli postern_kat
check_install
check_deb
if [[ $1 == all ]]; then
  check_other_users
  check_subprojects
fi
