#!/usr/bin/env bash
# The Python package installs, and then runs the first program of docs/python.md and the command.
#   quick  what the wheel would hold, from the ordinary build
#   all    the wheel and pip's own build from git, each in a new environment outside the checkout,
#          and the wheel in a Debian 12 that has only Python. That last part needs root.
# shellcheck source=run
source ./run

install_packages "${build_packages[@]}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
awk '/^```python$/ { inside = 1; next } inside && /^```$/ { exit } inside' docs/python.md \
  >"$work/first.py"
[[ -s $work/first.py ]] || fail "docs/python.md has no program"

# use_environment NAME REQUIREMENT
use_environment() (
  local bin=$work/$1/bin
  say "pip install $2"
  /usr/bin/python3 -m venv "$work/$1"
  "$bin/pip" install --quiet "$2"
  cd "$(mktemp -d -p "$work")"
  "$bin/python" ../first.py
  "$bin/postern" demo
)

draw_a_sweep() (
  cd "$work"
  wheel/bin/postern sweep --n 64 --bits 20 --base 2,4 --min-time 0 --out rows.csv
  wheel/bin/postern plot rows.csv --out rows.png
  [[ -s rows.png ]] || fail "postern plot drew nothing"
)

use_bare_debian() {
  local system=$root/build-debian libraries
  install_packages debootstrap
  if [[ ! -e $system/usr/bin/python3 ]]; then
    debootstrap --variant=minbase --include=python3,python3-venv bookworm "$system" >/dev/null
  fi
  rm -rf "$system/trial"
  mkdir "$system/trial"
  cp "$work/first.py" "$system/trial"
  "$work/wheel/bin/pip" download --quiet --dest "$system/trial" "$1"
  # The command runs itself again, and finds its own file there.
  # shellcheck disable=SC2016 # The inner shell expands it.
  unshare --mount-proc="$system/proc" chroot "$system" sh -ec 'cd /trial
    python3 -m venv env
    env/bin/pip install --quiet --no-index ./*.whl
    env/bin/python first.py
    env/bin/postern demo'
  # Python brings an OpenSSL of its own, so that run does not show that the wheel has one.
  libraries=$(ldd "$work"/wheel/lib/*/site-packages/postern/{bin/postern,*.so} | grep '=>')
  [[ $libraries == */postern.libs/libcrypto* ]] || fail "the wheel has no OpenSSL of its own"
  if grep -vE '/postern\.libs/|/lib(c|m|gcc_s|stdc\+\+)\.so' <<<"$libraries"; then
    fail "the wheel needs the libraries above"
  fi
}

if [[ $1 == quick ]]; then
  install_python_tools
  configure OFF OFF "${with_python[@]}"
  build_in build postern_python
  cmake --install build --component python --prefix "$work" >/dev/null
  cd "$work"
  "$root/.venv/bin/python" first.py
  "$root/.venv/bin/python" -m postern demo
  exit
fi

build_wheel
wheel=$(find "$root/dist" -name '*.whl' -newer "$work/first.py")
use_environment wheel "${wheel}[plot]"
draw_a_sweep
use_bare_debian "$wheel"
install_packages git
copy_to_repository "$work/postern"
CMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache || true) use_environment git "git+file://$work/postern"
