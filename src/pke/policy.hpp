// Attributes, and formulas over them as people write them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "postern/pke/label.hpp"

namespace postern::detail {

using AttributeNames = std::vector<std::string>;

struct Formula {
  enum class Kind : std::uint8_t { attribute, negation, conjunction, disjunction };

  Kind kind;
  std::string_view text;  // Its part of the policy.
  std::size_t attribute = 0;
  std::vector<Formula> operands{};
};

// `not` binds tighter than `and`, and that tighter than `or`. The result points into `text`.
Formula parse_policy(std::string_view text, const AttributeNames& known);

// Throws ParameterError unless the names are distinct, and a policy can spell each.
void require_attribute_names(const AttributeNames& names);
// For each known attribute, whether the label lists it.
std::vector<bool> held_attributes(const Label& label, const AttributeNames& known);
// The same attributes, once each and in the order of `known`.
Label sorted_attributes(const Label& label, const AttributeNames& known);

// The length of the space that starts `text`, or 0. Pasted text has other spaces than ASCII's.
std::size_t leading_blank(std::string_view text);

}  // namespace postern::detail
