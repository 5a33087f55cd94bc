#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <iconv.h>

#include "io.hpp"

namespace postern::cli {
namespace {

// Without a mark, a first letter in ASCII shows which of its two bytes is the high one.
const char* utf16_encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xfe\xff") || (bytes[0] == '\0' && bytes[1] != '\0')) return "UTF-16BE";
  if (bytes.starts_with("\xff\xfe") || (bytes[0] != '\0' && bytes[1] == '\0')) return "UTF-16LE";
  return nullptr;
}

std::string convert_to_utf8(std::string bytes, const char* encoding, std::string_view name) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw SystemError(concat("this system cannot read ", name, " as UTF-16; save it as UTF-8"));
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 1) throw FormatError(concat(name, " is not valid UTF-16; save it as UTF-8"));
  text.resize(text.size() - room);
  return text;
}

}  // namespace

std::string read_text(const std::string& path) {
  constexpr std::size_t kMaxBytes = std::size_t{1} << 30;
  const std::string name = input_name(path);
  const auto require_size = [&](std::uintmax_t bytes) {
    if (bytes > kMaxBytes)
      throw FormatError(concat(name, " is past the limit of 1 GiB; split it into smaller files"));
  };
  std::error_code not_regular;
  if (const auto size = std::filesystem::file_size(path, not_regular); !not_regular)
    require_size(size);

  std::string text;
  read_pieces(path, [&](std::string_view piece) {
    if (text.empty() && piece.find(std::string(3, '\0')) != std::string_view::npos)
      throw FormatError(concat(name, " is not text; save it as plain text in UTF-8"));
    require_size(text.size() + piece.size());
    text += piece;
  });
  if (const char* encoding = utf16_encoding(text))
    text = convert_to_utf8(std::move(text), encoding, name);
  constexpr std::string_view kMark = "\ufeff";
  while (text.starts_with(kMark)) text.erase(0, kMark.size());
  return text;
}

std::string align_right(std::string text, std::size_t width) {
  text.insert(0, width - std::min(width, text.size()), ' ');
  return text;
}

std::string align_left(std::string text, std::size_t width) {
  text.resize(std::max(width, text.size()), ' ');
  return text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::string_view line : split(text, "\n")) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    for (const std::string_view part : split(line, "\r")) lines.push_back(part);
  }
  return lines;
}

std::string exact_text(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string rounded_text(double value) {
  const bool whole = std::abs(value) >= 1000 && std::abs(value) < 1e9;
  if (whole) return concat(std::llround(value));
  std::array<char, 32> text{};
  char* const end = text.data() + text.size();
  return {text.data(), std::to_chars(text.data(), end, value, std::chars_format::general, 4).ptr};
}

}  // namespace postern::cli
