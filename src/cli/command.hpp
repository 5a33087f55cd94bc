// How a command describes itself to the parser.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "postern/version.hpp"
#include "sweep_tools.hpp"

namespace postern::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kRejected = 1;  // A signature, ciphertext or audit does not check out.
inline constexpr int kFailure = 2;

inline constexpr std::string_view kVersion = POSTERN_VERSION_STRING;

using detail::Flag;
using Flags = std::vector<Flag>;

inline Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  /// Besides the global flags. One that shares the name of a global flag takes its place.
  Flags flags;
  /// Returns the exit status, or throws for kFailure.
  int (*run)(const Arguments& arguments) = nullptr;
  /// Whether the reader of its output may stop early, as `head` does, without that being an error.
  bool streams = false;
  /// A paragraph for its help, before the examples.
  std::string notes{};

  bool defines(std::string_view flag) const {
    return std::ranges::find(flags, flag, &Flag::name) != flags.end();
  }
};

}  // namespace postern::cli
