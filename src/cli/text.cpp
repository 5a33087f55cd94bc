#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iomanip>

namespace postern::cli {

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
      shown += concat("\\x", std::hex, std::setw(2), std::setfill('0'), code(at));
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

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::string_view line : split(text, "\n")) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    for (const std::string_view part : split(line, "\r")) lines.push_back(part);
  }
  return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string fold_name(std::string_view name) {
  std::string folded(trim(name));
  std::ranges::transform(folded, folded.begin(), [](unsigned char letter) {
    return letter == '_' ? '-' : static_cast<char>(std::tolower(letter));
  });
  return folded;
}

std::string exact_text(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string rounded_text(double value) {
  const bool whole = std::abs(value) >= 1000 && std::abs(value) < 1e9;
  return whole ? concat(std::llround(value)) : concat(std::setprecision(4), value);
}

}  // namespace postern::cli
