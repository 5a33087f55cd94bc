// From the text of a policy to its formula.
#pragma once

#include <string_view>
#include <vector>

#include "policies/attributes.hpp"
#include "postern/pke/policy.hpp"

namespace postern::detail {

// The `and` or the `or` of one or more operands. A single one stands for itself.
Formula joined(Formula::Kind kind, std::string_view text, std::vector<Formula> operands);

//   policy  = all {"or" all}
//   all     = operand {"and" operand}
//   operand = "not" operand | "(" policy ")" | INTEGER "of" "(" policy {"," policy} ")"
//           | NAME [("<" | "<=" | ">" | ">=") INTEGER]
// A comparison becomes the `or` of the attributes that fit it. The result points into `text`.
Formula parse_policy(std::string_view text, const AttributeNames& known);

}  // namespace postern::detail
