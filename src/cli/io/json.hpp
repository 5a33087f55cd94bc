// What the command needs of JSON beyond the library's tree.
#pragma once

#include <cstddef>
#include <string_view>

#include "postern/support/detail/json_tree.hpp"
#include "postern/sweep/detail/json_lines.hpp"

namespace postern::cli {

using detail::is_blank_or_comment;
using detail::json_string;
using detail::JsonError;
using detail::JsonTree;
using detail::JsonType;
using detail::JsonValue;
using detail::parse_json_line;

/// Throws FormatError with the file's `name`, and a line that counts from `first_line`.
JsonTree parse_json(std::string_view text, std::string_view name, std::size_t first_line = 1);

}  // namespace postern::cli
