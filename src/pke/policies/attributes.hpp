// The attributes that an authority names at setup.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "postern/pke/label.hpp"

namespace postern::detail {

using AttributeNames = std::vector<std::string>;

// Throws ParameterError unless the names are distinct, and a policy and a list can spell each.
void require_attribute_names(const AttributeNames& names);
// Throws ParameterError for a name that is not known, and lists those that are.
[[noreturn]] void refuse_attribute(std::string_view name, const AttributeNames& known);
// The label's attributes, once each and in the order of `known`.
Label sorted_attributes(const Label& label, const AttributeNames& known);

}  // namespace postern::detail
