#!/usr/bin/env bash
# The cores of ports/fpga pass their tests in simulation, have no lint, and meet their targets.
#   quick  tests the fast NTT design in full, and 8 lanes with the small hash in part; one area
#   all    tests every design in full, and synthesises and routes every core
# shellcheck source=ports/fpga/steps.sh
source ports/fpga/steps.sh

tidy_bench() {
  say "clang-tidy on the bench"
  # The database has a command for the pins of each design, but only some designs are built.
  local database=$fpga/tidy
  mkdir -p "$database"
  python3 -c 'import json, re, sys
print(json.dumps([c for c in json.load(sys.stdin) if not re.search(sys.argv[1], c["command"])]))' \
    'cores_(?!ntt-fast\.dir)' <"$fpga/compile_commands.json" >"$database/compile_commands.json"
  find ports/fpga -name '*.cpp' | sort -r | tidy "$database" --header-filter=/ports/fpga/
}

test_in_part() {
  POSTERN_FPGA_SIGNATURES=3 run_gtest '*Library*:*Vectors:*Stalls:*InTurn' "$fpga/bin/test_$1"
}

install_packages clang-tidy-22 yosys
configure_fpga
if [[ $1 == quick ]]; then
  designs=(lanes-8 ntt-fast)
  build_in "$fpga" area_ntt_sign "${designs[@]/#/lint_}" "${designs[@]/#/test_}"
  run_gtest '*' "$fpga/bin/test_ntt-fast"
  test_in_part lanes-8
  measure_cycles "${designs[@]}"
  print_table "${designs[@]}" --tables cycles
  print_table ntt --tables area --cores sign
else
  designs=("${all_designs[@]}")
  build_in "$fpga" find_edges "${designs[@]/#/lint_}" "${designs[@]/#/test_}"
  for design in "${designs[@]}"; do
    say "the tests on $design"
    run_gtest '*' "$fpga/bin/test_$design"
  done
  # The areas and rates mean nothing unless Yosys reads the sources as Verilator does.
  for design in lanes-8 ntt-fast; do
    build_in "$fpga" "test_$design-netlist"
    test_in_part "$design-netlist"
  done
  measure_cycles "${designs[@]}"
  synthesise area "${designs[@]}"
  synthesise clock "${designs[@]}"
  print_table "${designs[@]}" --tables cycles area clock
fi
tidy_bench
