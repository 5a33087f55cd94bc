#include "json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "text.hpp"

namespace postern::cli {
namespace {

// The parser's own tree would round integers past 64 bits.
class TreeBuilder {
 public:
  Json take() { return std::move(open_.front().items.front()); }

  bool null() { return add("null"); }
  bool boolean(bool value) { return add(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add(std::to_string(value)); }
  bool number_float(double /*rounded*/, const std::string& digits) { return add(digits); }
  bool string(const std::string& text) { return add(text); }
  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return begin(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) { return begin(Json::Kind::array); }
  bool end_object() { return end_array(); }
  bool end_array() {
    Json finished = std::move(open_.back());
    open_.pop_back();
    open_.back().items.push_back(std::move(finished));
    return true;
  }
  static bool binary(const auto& /*bytes*/) { return false; }
  static bool parse_error(const auto&... /*where*/) { return false; }

 private:
  static constexpr std::size_t kMaxDepth = 32;

  bool add(std::string text) {
    open_.back().items.push_back({.key = std::exchange(key_, {}), .text = std::move(text)});
    return true;
  }
  bool begin(Json::Kind kind) {
    open_.push_back({.kind = kind, .key = std::exchange(key_, {})});
    return open_.size() <= kMaxDepth;
  }

  std::vector<Json> open_ = std::vector<Json>(1);
  std::string key_;
};

}  // namespace

const Json* Json::member(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Json::key);
  return found == items.end() ? nullptr : &*found;
}

bool is_blank_or_comment(std::string_view line) {
  line = trim(line);
  return line.empty() || line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

std::optional<Json> parse_json_line(std::string_view line) {
  line = trim(line);
  if (line.ends_with(',')) line.remove_suffix(1);
  TreeBuilder builder;
  constexpr bool kWholeLine = true;
  constexpr bool kSkipComments = true;
  if (!nlohmann::json::sax_parse(line, &builder, nlohmann::json::input_format_t::json, kWholeLine,
                                 kSkipComments))
    return std::nullopt;
  return builder.take();
}

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace postern::cli
