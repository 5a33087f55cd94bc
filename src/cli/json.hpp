// What the command needs of JSON, so that only json.cpp pays for including the parser.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace postern::cli {

struct Json {
  enum class Kind : std::uint8_t { scalar, array, object };

  Kind kind = Kind::scalar;
  std::string key{};   // Of a member of an object.
  std::string text{};  // Of a scalar. Numbers keep their digits, however many.
  std::vector<Json> items{};

  const Json* member(std::string_view name) const;
};

/// Whether a line of a JSON Lines file is to be passed over. A Markdown fence counts as a comment.
bool is_blank_or_comment(std::string_view line);
/// Nothing unless the line holds one value. Comments and a comma after the value are allowed.
std::optional<Json> parse_json_line(std::string_view line);

/// In quotes, and escaped.
std::string json_string(const std::string& text);

}  // namespace postern::cli
