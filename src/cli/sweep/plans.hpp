// What the command sweeps. Each call throws UsageError for a flag that none of `schemes` takes.
#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "postern/sweep/detail/plan.hpp"

namespace postern::cli {

/// In: `schemes` are among scheme_names().
detail::SweepPlan signature_plan(const std::vector<std::string>& schemes,
                                 const Arguments& arguments);

/// The lists that only encryption takes.
Flags encryption_axis_flags();
/// In: `schemes` are among encryption_names().
detail::SweepPlan encryption_plan(const std::vector<std::string>& schemes,
                                  const Arguments& arguments);

}  // namespace postern::cli
