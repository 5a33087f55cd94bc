// A policy as an `or` of `and`s, for schemes that encrypt once for each.
#pragma once

#include <vector>

#include "policies/parser.hpp"

namespace postern::detail {

// Policy::clauses and Policy::clauses_as_written.
std::vector<Clause> expand_to_clauses(const Formula& policy);
std::vector<Clause> clauses_as_written(const Formula& policy);

}  // namespace postern::detail
