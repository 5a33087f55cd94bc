#!/usr/bin/env bash
# Signs on the simulated cores, verifies with the command, and prints the cores' figures.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=ports/fpga/steps.sh
source ports/fpga/steps.sh

usage() {
  cat <<END
Usage: ./run fpga [area] [clock] [DESIGN...]

  area    also synthesise for a Spartan-6, in about a minute for each core
  clock   also place and route on an ECP5, in up to 12 minutes for each core
  DESIGN  any of: ${all_designs[*]} (default: all)
END
}

columns=()
designs=()
for word; do
  if [[ $word == area || $word == clock ]]; then
    columns+=("$word")
  elif [[ $word != *' '* && " ${all_designs[*]} " == *" $word "* ]]; then
    designs+=("$word")
  elif [[ $word == help || $word == --help || $word == -h ]]; then
    usage
    exit
  else
    usage >&2
    fail "'$word' is not an argument of fpga; choose from the list above"
  fi
done
if ((${#designs[@]} == 0)); then designs=("${all_designs[@]}"); fi

configure_fpga
measure_cycles "${designs[@]}"
for column in "${columns[@]}"; do synthesise "$column" "${designs[@]}"; done
print_table "${designs[@]}" --tables cycles "${columns[@]}"
