#include "postern/support/error.hpp"

#include <array>
#include <charconv>

namespace postern::detail {

std::string describe(double value) {
  std::array<char, 32> text{};
  const auto end = std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 6);
  return {text.data(), end.ptr};
}

}  // namespace postern::detail
