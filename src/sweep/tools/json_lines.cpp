#include "postern/sweep/detail/json_lines.hpp"

#include <nlohmann/json.hpp>

#include "postern/support/detail/text.hpp"

namespace postern::detail {

bool is_blank_or_comment(std::string_view line) {
  line = trim(line);
  return line.empty() || line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

std::optional<JsonTree> parse_json_line(std::string_view line) {
  try {
    return JsonTree(trim(line));
  } catch (const JsonError&) {
    return std::nullopt;
  }
}

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace postern::detail
