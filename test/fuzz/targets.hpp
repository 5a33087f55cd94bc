// The fuzzers' targets, which the ordinary tests run too.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace postern::test {

struct FuzzTarget {
  std::string_view name;
  // Returns whether the input was read. See properties.hpp for what it throws.
  bool (*check)(const std::string& input);
  // Valid inputs, made of the samples.
  std::vector<std::string> (*seeds)();

  // Checks the input as it is, and again with its checksums repaired.
  bool run(const std::string& input) const;
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace postern::test
