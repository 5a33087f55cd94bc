#include "postern/sweep/detail/axes.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/arguments.hpp"

namespace postern::detail {
namespace {

std::optional<Integer> as_integer(std::string_view text) {
  try {
    return Integer::parse(text);
  } catch (const ParameterError&) {
    return std::nullopt;
  }
}

// A number before the two dots tells a range, even a malformed one, from text such as ../data.
bool is_range(std::string_view item) {
  const std::size_t dots = item.find("..");
  if (dots == std::string_view::npos) return false;
  const std::string_view first = trim(item.substr(0, dots));
  return as_integer(first) || parse_double(first);
}

}  // namespace

void require_points(std::size_t count) {
  constexpr std::size_t kMaxPoints = 100'000;
  if (count > kMaxPoints)
    throw UsageError(concat("the grid has more than ", kMaxPoints,
                            " points; choose shorter ranges or larger steps"));
}

std::string column_of_flag(std::string_view flag) {
  std::string column(flag.substr(2));
  std::ranges::replace(column, '-', '_');
  return column;
}

std::string flag_of_column(std::string_view column) {
  std::string flag = concat("--", column);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

AxisValues range_values(const std::string& flag, std::string_view item,
                        std::string_view default_step) {
  const std::string column = column_of_flag(flag);
  const std::string_view text = trim(item);
  const auto range_and_step = split(text, ":");
  const auto ends = split(range_and_step[0], "..");
  const auto malformed = [&] {
    return UsageError(concat(flag, ": ", quote(text), " is not a value or a rising range; write ",
                             "it like 24, 24..30, 24..60:4 or 2..512:x4"));
  };
  if (ends.size() > 2 || range_and_step.size() > ends.size()) throw malformed();
  if (text.find('^') == std::string_view::npos && text.find('-', 1) != std::string_view::npos)
    throw malformed();
  const Integer first = parse_integer(flag, ends.front());
  const Integer last = parse_integer(flag, ends.back());
  if (first == last) return Record().set(column, first).fields();

  const std::string_view step_text =
      range_and_step.size() == 2 ? trim(range_and_step[1]) : default_step;
  const bool multiplies = step_text.starts_with('x') || step_text.starts_with('*');
  const Integer step = parse_integer(flag, step_text.substr(multiplies ? 1 : 0));
  const auto next = [&](const Integer& value) { return multiplies ? value * step : value + step; };
  if (first > last || step < 1 || next(first) <= first) throw malformed();
  AxisValues values;
  for (Integer value = first; value <= last; value = next(value)) {
    values.push_back(Record().set(column, value).field(column));
    require_points(values.size());
  }
  return values;
}

AxisValues any_values(const std::string& flag, std::string_view item) {
  item = trim(item);
  if (item.empty())
    throw UsageError(concat(flag, " has an empty item; write its list like 4,8,16"));
  if (is_range(item)) return range_values(flag, item);
  const std::string column = column_of_flag(flag);
  if (const auto integer = as_integer(item)) return Record().set(column, *integer).fields();
  const std::optional<double> real = parse_double(item);
  if (!real) return Record().set(column, std::string(item)).fields();
  // So 1e5 and 100000 are one point.
  if (std::abs(*real) <= 0x1p53 && *real == std::trunc(*real))
    return Record().set(column, Integer::from_double(*real)).fields();
  return Record().set_real(column, *real).fields();
}

AxisValues list_values(std::string_view list,
                       const std::function<AxisValues(std::string_view item)>& values_of) {
  AxisValues values;
  for (const std::string_view item : split(list, ",")) {
    std::ranges::move(values_of(item), std::back_inserter(values));
    require_points(values.size());
  }
  return values;
}

}  // namespace postern::detail
