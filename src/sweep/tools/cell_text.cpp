#include "postern/sweep/detail/cell_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

std::size_t padding(std::string_view text, std::size_t width) {
  return width - std::min(width, character_count(text));
}

}  // namespace

std::string exact_text(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

double rounded_bits(double bits) { return std::round(100 * bits) / 100; }

std::string rounded_text(double value) {
  const bool whole = std::abs(value) >= 1000 && std::abs(value) < 1e9;
  if (whole) return concat(std::llround(value));
  std::array<char, 32> text{};
  char* const end = text.data() + text.size();
  return {text.data(), std::to_chars(text.data(), end, value, std::chars_format::general, 4).ptr};
}

double rounded_value(double value) { return parse_double(rounded_text(value)).value_or(value); }

std::size_t character_count(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(first_character(text).bytes.size());
  return count;
}

std::string align_right(std::string text, std::size_t width) {
  text.insert(0, padding(text, width), ' ');
  return text;
}

std::string align_left(std::string text, std::size_t width) {
  text.append(padding(text, width), ' ');
  return text;
}

}  // namespace postern::detail
