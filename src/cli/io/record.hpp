#pragma once

#include "postern/sweep/detail/record.hpp"

namespace postern::cli {

using detail::Record;

}  // namespace postern::cli
