#include "postern/sweep/detail/record.hpp"

#include <algorithm>
#include <cmath>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/cell_text.hpp"
#include "postern/sweep/detail/json_lines.hpp"

namespace postern::detail {

std::string Record::Field::shown(bool round_reals) const {
  const double* real = std::get_if<double>(&number);
  return round_reals && numeric && real != nullptr ? rounded_text(*real) : printable(text);
}

Record& Record::put(Field field) {
  const auto found = std::ranges::find(fields_, field.name, &Field::name);
  (found == fields_.end() ? fields_.emplace_back() : *found) = std::move(field);
  return *this;
}

Record& Record::set(std::string_view name, std::string text) {
  return put({std::string(name), std::move(text)});
}

Record& Record::set(std::string_view name, const Integer& value) {
  return put({std::string(name), value.to_string(), value, value.bit_length() <= 53});
}

Record& Record::set_real(std::string_view name, double value) {
  // The sign of a NaN means nothing.
  const std::string text = std::isnan(value) ? "nan" : exact_text(value);
  return put({std::string(name), text, value, std::isfinite(value)});
}

Record& Record::set_all(const Record& other) {
  for (const Field& field : other.fields_) put(field);
  return *this;
}

Record::Field Record::field(std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &Field::name);
  return found == fields_.end() ? Field{std::string(name)} : *found;
}

Record Record::select(const std::vector<std::string>& names) const {
  Record selection;
  for (const std::string& name : names) selection.fields_.push_back(field(name));
  return selection;
}

std::string Record::to_json() const {
  std::vector<std::string> members;
  members.reserve(fields_.size());
  for (const auto& [name, text, number, numeric] : fields_) {
    const std::string value = numeric ? text : json_string(text);
    members.push_back(concat(json_string(name), ": ", text.empty() ? "null" : value));
  }
  return concat("{", join(members, ", "), "}\n");
}

std::string Record::to_lines() const {
  std::size_t width = 0;
  for (const Field& field : fields_) width = std::max(width, field.name.size());
  std::string lines;
  for (const Field& field : fields_)
    lines += concat(align_left(field.name, width + 2), printable(field.text), "\n");
  return lines;
}

}  // namespace postern::detail
