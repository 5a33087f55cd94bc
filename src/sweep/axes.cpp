#include "postern/sweep/detail/axes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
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

std::optional<double> as_real(std::string_view text) {
  try {
    return parse_real("", text);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

// The integer that a real such as 1.5e30 spells, which a double would only come near.
std::optional<Integer> as_whole_decimal(std::string_view text) {
  if (!parse_double(text)) return std::nullopt;
  const std::size_t letter = text.find_first_of("eE");
  const std::optional<Integer> exponent =
      letter == std::string_view::npos ? Integer(0) : as_integer(text.substr(letter + 1));
  if (!exponent || exponent->bit_length() > 16) return std::nullopt;
  std::int64_t zeros = exponent->to_int64();
  std::string digits(text.substr(0, letter));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    zeros -= static_cast<std::int64_t>(digits.size() - point);
  }
  for (; zeros < 0 && digits.ends_with('0'); ++zeros) digits.pop_back();
  if (zeros < 0) return std::nullopt;
  return as_integer(digits.append(static_cast<std::size_t>(zeros), '0'));
}

// As in 20-30, but not in -8 or 2^36-12287.
bool has_stray_hyphen(std::string_view end) {
  return end.find('^') == std::string_view::npos &&
         trim(end).find('-', 1) != std::string_view::npos;
}

// A number before the two dots tells a range, even a malformed one, from text such as ../data.
bool is_range(std::string_view item) {
  const std::size_t dots = item.find("..");
  if (dots == std::string_view::npos) return false;
  const std::string_view first = trim(item.substr(0, dots));
  return as_integer(first) || as_real(first);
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
  if (std::ranges::any_of(ends, has_stray_hyphen)) throw malformed();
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
  // So 1e18 and 10^18 are one point.
  if (const auto whole = as_whole_decimal(item)) return Record().set(column, *whole).fields();
  const std::optional<double> real = as_real(item);
  if (!real) return Record().set(column, std::string(item)).fields();
  if (*real == std::trunc(*real)) return Record().set(column, Integer::from_double(*real)).fields();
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
