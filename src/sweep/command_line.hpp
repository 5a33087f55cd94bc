// The command line of a user's sweep. The command has CLI11, which the library must do without.
#pragma once

#include <string>
#include <vector>

#include "postern/sweep/detail/arguments.hpp"

namespace postern::detail {

// Takes `--flag value`, `--flag=value`, and -h for --help. Throws UsageError.
Arguments read_flags(const std::vector<Flag>& flags, const std::vector<std::string>& words);

// One line for each flag.
std::string flag_help(const std::vector<Flag>& flags);

}  // namespace postern::detail
