// What the command shares with the library's sweeps.
#pragma once

#include "postern/sweep/detail/arguments.hpp"
#include "postern/sweep/detail/progress.hpp"
#include "postern/sweep/detail/record.hpp"

namespace postern::cli {

using detail::Arguments;
using detail::parse_integer;
using detail::parse_real;
using detail::ProgressBar;
using detail::Record;
using detail::UsageError;

}  // namespace postern::cli
