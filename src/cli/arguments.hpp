#pragma once

#include "postern/sweep/detail/arguments.hpp"

namespace postern::cli {

using detail::Arguments;
using detail::parse_integer;
using detail::parse_real;
using detail::UsageError;

}  // namespace postern::cli
