// A policy as `and`, `or` and `not` alone, for schemes that evaluate gates.
#pragma once

#include "policies/parser.hpp"

namespace postern::detail {

// Throws ParameterError if the result would pass kMaxPolicyNames. A stored key's circuit is checked
// against this expansion, so its shape cannot change.
Formula without_thresholds(Formula formula);

}  // namespace postern::detail
