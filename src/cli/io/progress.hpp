#pragma once

#include "postern/sweep/detail/progress.hpp"

namespace postern::cli {

using detail::ProgressBar;

}  // namespace postern::cli
