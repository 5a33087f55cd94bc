#!/usr/bin/env bash
# The tests pass under Clang's AddressSanitizer, with its leak check, and UndefinedBehaviorSanitizer.
#   quick  the tests of buffers, hashes and the parallel loop
#   all    every test, example and test of the command
# shellcheck source=run
source ./run

install_packages "${build_packages[@]}" "${test_packages[@]}" "${clang_packages[@]}"
configure_preset sanitize
if [[ $1 == quick ]]; then
  build_in build-sanitize test_runtime
  ctest --preset sanitize -R '^runtime$'
else
  build_in build-sanitize
  ctest --preset sanitize --parallel "$cores"
fi
