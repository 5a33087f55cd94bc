#include "postern/support/error.hpp"

#include <array>
#include <charconv>

namespace postern::detail {

std::string describe(double value) {
  std::array<char, 32> text{};
  const auto end = std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 6);
  return {text.data(), end.ptr};
}

std::string quoted(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  constexpr std::string_view kHex = "0123456789abcdef";
  // A cut must not split a character, which in UTF-8 has up to three bytes after its first.
  std::size_t length = kLongest;
  while (length < text.size() && length > kLongest - 3 && (text[length] & 0xc0) == 0x80) --length;
  std::string result = "'";
  for (const char letter : text.substr(0, length)) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7f) {
      result += {'\\', 'x', kHex[code / 16], kHex[code % 16]};
    } else {
      result += letter;
    }
  }
  return result + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace postern::detail
