// How numbers and cells are printed.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace postern::detail {

// The shortest text that reads back as the same double.
std::string exact_text(double value);
// About four significant digits, but all of an integer part under 10^9.
std::string rounded_text(double value);
// To two decimals, which is finer than any estimate.
double rounded_bits(double bits);
// The number that rounded_text shows.
double rounded_value(double value);

std::size_t character_count(std::string_view text);
// With spaces before or after it, up to that many characters.
std::string align_right(std::string text, std::size_t width);
std::string align_left(std::string text, std::size_t width);

}  // namespace postern::detail
