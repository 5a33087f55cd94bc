#include <optional>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/json_lines.hpp"
#include "postern/sweep/detail/row_layout.hpp"
#include "rows/csv.hpp"
#include "rows/row_form.hpp"

namespace postern::detail {
namespace {

std::optional<Reading::Row> parse_row(std::string_view line) {
  const std::optional<JsonTree> row = parse_json_line(line);
  if (!row) return std::nullopt;
  try {
    const std::optional<JsonValue> label = row->root().member("point");
    const std::optional<JsonValue> status = row->root().member("status");
    if (!label || !status) return std::nullopt;
    return Reading::Row{std::string(label->text()), std::string(status->text())};
  } catch (const JsonError&) {  // It has one of them twice.
    return std::nullopt;
  }
}

// The length of the string with which `text` begins, or npos if it is cut short.
std::size_t string_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1)
    if (text[at] == '"') return at + 1;
  return std::string_view::npos;
}

// Whether the line has our keys, in our order and spelling, and stops before its closing brace.
bool is_cut_row(const RowLayout& layout, std::string_view rest) {
  std::string_view opening = "{\"";
  for (const RowColumn& column : layout.columns) {
    const std::string key = concat(opening, column.name, "\": ");
    if (key.starts_with(rest)) return true;
    if (!rest.starts_with(key)) return false;
    opening = ", \"";
    rest.remove_prefix(key.size());
    // A user's text may hold what would otherwise end the value or the row.
    if (!layout.fixed && column.name != "status" && rest.starts_with('"')) {
      const std::size_t length = string_length(rest);
      if (length == std::string_view::npos) return true;
      rest.remove_prefix(length);
    }
    const std::size_t next = rest.find(opening);
    if (next == std::string_view::npos) return rest.find('}') == std::string_view::npos;
    rest.remove_prefix(next);
  }
  return false;
}

class JsonForm final : public RowForm {
 public:
  JsonForm(const RowLayout& layout, std::string name) : layout_(layout), name_(std::move(name)) {}

  std::string line(const Record& row) override {
    return concat(trim(row.select(layout_.names()).to_json()), line_end());
  }

  Reading read(std::string_view text) override {
    if (lines_ == 0) adopt_line_end(first_line_end(text));
    Reading reading;
    while (reading.kept < text.size()) {
      const std::string_view rest = text.substr(reading.kept);
      std::string_view after = rest;
      const std::string_view line = take_line(after);
      if (!is_blank_or_comment(line)) {
        if (std::optional<Reading::Row> row = parse_row(line)) {
          reading.rows.push_back(std::move(*row));
        } else if (trim(after).empty() && is_cut_row(layout_, line)) {
          break;
        } else {
          throw FormatError(concat(name_, ", line ", lines_ + 1, " is not a row of a sweep in ",
                                   "JSON Lines; mend it, or give the file's own --format or ",
                                   "another --out"));
        }
      }
      reading.kept = text.size() - after.size();
      ++lines_;
    }
    return reading;
  }

 private:
  const RowLayout& layout_;
  std::string name_;
  std::size_t lines_ = 0;
};

}  // namespace

std::unique_ptr<RowForm> json_form(const RowLayout& layout, std::string name) {
  return std::make_unique<JsonForm>(layout, std::move(name));
}

}  // namespace postern::detail
