#include "postern/support/text.hpp"

#include <boost/algorithm/hex.hpp>

#include <algorithm>
#include <iterator>

namespace postern::detail {

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  if (text.size() <= kLongest) return "'" + printable(text) + "'";
  std::size_t length = kLongest;
  while (length > 0 && (text[length] & 0xc0) == 0x80) --length;  // Between UTF-8 characters.
  return "'" + printable(text.substr(0, length)) + "...'";
}

std::string printable(std::string_view text) {
  const auto code = [&](std::size_t at) {
    return at < text.size() ? int{static_cast<unsigned char>(text[at])} : 0;
  };
  // U+0080 to U+009F are control characters too.
  const auto begins_c1 = [&](std::size_t at) { return code(at) == 0xc2 && code(at + 1) / 32 == 4; };
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (code(at) < 0x20 || code(at) == 0x7f || begins_c1(at) || (at > 0 && begins_c1(at - 1))) {
      shown += "\\x" + to_hex(std::as_bytes(std::span(text).subspan(at, 1)));
    } else {
      shown += text[at];
    }
  }
  return shown;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n\x1a";  // Ctrl-Z ends some Windows files.
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + separator.size());
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string canonical_name(std::string_view name) {
  std::string result(trim(name));
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '_') letter = '-';
  }
  return result;
}

std::string to_hex(std::span<const std::byte> bytes) {
  const std::string_view letters(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::string text;
  boost::algorithm::hex_lower(letters, std::back_inserter(text));
  return text;
}

}  // namespace postern::detail
