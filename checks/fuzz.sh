#!/usr/bin/env bash
# No input makes a reader crash, hang, leak, or accept a forgery: see test/fuzz/properties.hpp.
#
#   all    runs each libFuzzer target under ASan and UBSan for POSTERN_FUZZ_SECONDS (default 600)
#          of CPU time. POSTERN_FUZZ_TARGETS may name some of them. Corpora, logs and findings stay
#          in build-fuzz/runs; keep a small finding as test/data/fuzz/TARGET-NAME.
#   quick  runs the same targets in the ordinary build, on their seeds, on what they once found,
#          and on 3,000 blind mutations each.
# shellcheck source=run
source ./run

seconds=${POSTERN_FUZZ_SECONDS:-600}
every_target="envelope text json cereal signature policy crypto-sign falcon"
read -ra targets <<<"${POSTERN_FUZZ_TARGETS:-$every_target}"
runs=$root/build-fuzz/runs
export OMP_NUM_THREADS=1

# libFuzzer counts wall time, so on a busy machine it is started again until it has had its share.
fuzz() {
  local log=$runs/$1.log used=0 TIMEFORMAT='cpu: %0U %0S'
  mkdir -p "$runs/$1"
  : >"$log"
  while ((used < seconds)); do
    if ! { time build-fuzz/bin/postern_fuzz "--$1" "$runs/$1" -artifact_prefix="$runs/$1-" \
      -max_total_time=$((seconds - used + 5)) -timeout=60 -rss_limit_mb=2048 -malloc_limit_mb=1024 \
      -len_control=0 -entropic_scale_per_exec_time=1 -print_funcs=0; } >>"$log" 2>&1; then
      tail -n 60 "$log" >&2
      fail "the target $1 failed; $log has the whole report"
    fi
    used=$(awk '/^cpu: / { sum += $2 + $3 } END { print sum }' "$log")
  done
  say "$1: $used s of CPU, $(awk '/^#[0-9]+\tDONE/ { runs += substr($1, 2); edges = $4 }
    END { print runs " runs, " edges " edges" }' "$log")"
}

install_packages "${build_packages[@]}" "${test_packages[@]}"
if [[ $1 == quick ]]; then
  configure ON OFF
  build_in build test_fuzz
  POSTERN_MUTATIONS=9000 run_gtest 'FuzzTargets.*' build/bin/test_fuzz
  exit
fi

install_packages "${clang_packages[@]}"
configure_preset sanitize -B build-fuzz -DPOSTERN_FUZZ=ON
build_in build-fuzz postern_fuzz
export runs seconds
export -f fuzz say fail
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$cores" bash -c 'fuzz "$1"' fuzz
