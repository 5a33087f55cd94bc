// The part of text.hpp that knows about encodings and characters.
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "postern/support/detail/bit_stream.hpp"
#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

namespace utf = boost::locale::utf;

// These are the two calls of Boost's utf_to_utf, whose own string would grow without being wiped.
// A character that the end cuts short is dropped, so that the reader reports a truncated file.
ByteVector utf16_to_utf8(std::span<const std::byte> bytes, bool big_endian, std::string_view name) {
  WipedVector<char16_t> units(bytes.size() / 2);
  for (std::size_t i = 0; i < units.size(); ++i)
    units[i] =
        static_cast<char16_t>(std::to_integer<int>(bytes[2 * i + (big_endian ? 0 : 1)]) << 8 |
                              std::to_integer<int>(bytes[2 * i + (big_endian ? 1 : 0)]));
  ByteVector text;
  text.reserve(units.size());
  for (auto unit = units.begin(); unit != units.end();) {
    const utf::code_point code = utf::utf_traits<char16_t>::decode(unit, units.end());
    if (code == utf::incomplete) break;
    if (code == utf::illegal)
      throw FormatError(concat(name, " is not valid UTF-16; save it as UTF-8"));
    std::array<char, 4> letters{};
    char* const end = utf::utf_traits<char>::encode(code, letters.data());
    append(text, bytes_of({letters.data(), end}));
  }
  return text;
}

}  // namespace

ByteVector decode_text(ByteVector bytes, std::string_view name) {
  const bool big_endian = as_text(bytes).starts_with("\xfe\xff");
  if (big_endian || as_text(bytes).starts_with("\xff\xfe"))
    bytes = utf16_to_utf8(bytes, big_endian, name);
  constexpr std::string_view kMark = "\ufeff";
  std::size_t start = 0;
  while (as_text(bytes).substr(start).starts_with(kMark)) start += kMark.size();
  bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(start));
  return bytes;
}

Character first_character(std::string_view text) {
  const char* end = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(end, text.data() + text.size());
  if (code == utf::illegal || code == utf::incomplete) return {std::nullopt, text.substr(0, 1)};
  return {static_cast<char32_t>(code), {text.data(), end}};
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (!code) return false;
    text.remove_prefix(bytes.size());
  }
  return true;
}

bool is_hidden(char32_t code) {
  // Unicode 14's controls, White_Space but for U+0020, and Default_Ignorable_Code_Point, with the
  // blank Braille pattern, the annotation marks and the object placeholder. Both ends count.
  constexpr auto kRanges = std::to_array<std::pair<char32_t, char32_t>>(
      {{0x0000, 0x001f},   {0x007f, 0x00a0},  {0x00ad, 0x00ad}, {0x034f, 0x034f},
       {0x061c, 0x061c},   {0x115f, 0x1160},  {0x1680, 0x1680}, {0x17b4, 0x17b5},
       {0x180b, 0x180f},   {0x2000, 0x200f},  {0x2028, 0x202f}, {0x205f, 0x206f},
       {0x2800, 0x2800},   {0x3000, 0x3000},  {0x3164, 0x3164}, {0xfe00, 0xfe0f},
       {0xfeff, 0xfeff},   {0xffa0, 0xffa0},  {0xfff0, 0xfffc}, {0x1bca0, 0x1bca3},
       {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff}});
  return std::ranges::any_of(
      kRanges, [&](const auto& range) { return range.first <= code && code <= range.second; });
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    text.remove_prefix(bytes.size());
    if (code && !is_hidden(*code)) {
      shown += bytes;
    } else {
      for (const std::byte& byte : bytes_of(bytes)) shown += "\\x" + to_hex({&byte, 1});
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  // A long text may be a secret key, in any spelling, that stands where its path was meant.
  const std::size_t longest = text.size() <= 200 ? text.size() : 16;
  std::size_t length = 0;
  while (length < text.size()) {
    const std::size_t next = length + first_character(text.substr(length)).bytes.size();
    if (next > longest) break;
    length = next;
  }
  return concat("'", printable(text.substr(0, length)), length < text.size() ? "...'" : "'");
}

}  // namespace postern::detail
