#!/usr/bin/env bash
# Shows that every installed header compiles alone, included twice, with strict warnings as errors,
# under GCC 12 and Clang 19, with and without OpenMP. Only ntl.hpp may reach NTL, only cereal.hpp
# cereal, and none may reach a library that postern keeps to itself, so all the others compile on a
# machine without them. The quick share is the three headers that users include. The C interface's
# headers compile as freestanding C89 and as C++, each alone and all together.
# shellcheck source=run
source ./run

install_packages "${build_packages[@]}" "${clang_packages[@]}" libcereal-dev libntl-dev
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

[[ -e build/CMakeCache.txt ]] || configure OFF OFF
cmake --install build --component postern_headers --prefix "$work" >/dev/null
cd "$work/include"

# compile_alone HEADER COMPILER OPTION
compile_alone() {
  local header=$1 reached foreign='boost|eigen3|hwy|openssl|nlohmann|CLI|omp\.h'
  [[ $header == postern/ntl.hpp ]] || foreign+='|NTL'
  [[ $header == postern/cereal.hpp ]] || foreign+='|cereal'
  if ! reached=$(printf '#include <%s>\n' "$header" "$header" |
    "${@:2}" -std=c++20 -I. -fsyntax-only -MD -MF - -x c++ - -Werror -Wall -Wextra -Wpedantic \
      -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast -Wcast-qual -Wundef \
      -Wnon-virtual-dtor -Woverloaded-virtual -Wextra-semi -Wzero-as-null-pointer-constant); then
    echo "$header does not compile with ${*:2}" >&2
    return 1
  fi
  if grep -m 1 -E "/include/($foreign)(/| |$)" <<<"$reached" >&2; then
    echo "$header reaches the header above, which its users may not have" >&2
    return 1
  fi
}
export -f compile_alone

if [[ $1 == all ]]; then
  mapfile -t headers < <(find postern -name '*.hpp' | sort)
  compilers=({g++-12,clang++-19}\ {-fopenmp,-fno-openmp})
else
  headers=(postern/{postern,cereal,ntl}.hpp)
  compilers=("g++-12 -fno-openmp" "clang++-19 -fopenmp")
fi

for header in "${headers[@]}"; do
  printf "$header %s\n" "${compilers[@]}"
done | xargs -L 1 -P "$cores" bash -c 'compile_alone "$@"' - || fail "mend the headers named above"
say "${#headers[@]} headers compile alone in ${#compilers[@]} ways"

# compile_c_headers HEADER...
compile_c_headers() {
  local compiler language
  for compiler in gcc-12 clang-19; do
    for language in c:c89 c++:c++98; do
      printf '#include <%s>\n' "$@" "$@" |
        "$compiler" -x "${language%:*}" "-std=${language#*:}" -ffreestanding -nostdinc -I. \
          -fsyntax-only -Werror -pedantic-errors -Wall -Wextra -Wundef - ||
        fail "$* does not compile as ${language#*:} with $compiler"
    done
  done
}

c_headers=(postern/crypto_sign/*/api.h)
compile_c_headers "${c_headers[@]}"
if [[ $1 == all ]]; then
  for header in "${c_headers[@]}"; do compile_c_headers "$header"; done
fi
say "${#c_headers[@]} headers compile as C and as C++"
