// JSON Lines, which has one value on each line.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "postern/support/detail/json_tree.hpp"

namespace postern::detail {

// Whether a line is to be passed over. A Markdown fence counts as a comment.
bool is_blank_or_comment(std::string_view line);
// Nothing unless the line holds one value.
std::optional<JsonTree> parse_json_line(std::string_view line);

// In quotes, and escaped to ASCII.
std::string json_string(const std::string& text);

}  // namespace postern::detail
