// Small tools for the text that the command reads and prints.
#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace postern::cli {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Users' text for a message: in quotes, cut short, and printable.
std::string quote(std::string_view text);
/// Escapes control characters, so that the text stays on its line and cannot steer a terminal.
std::string printable(std::string_view text);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
/// Lines end in LF, CRLF or CR.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// The spelling in which names are compared: trimmed, in lower case, and with - for _.
std::string fold_name(std::string_view name);

/// The shortest text that reads back as the same double.
std::string exact_text(double value);
/// About four significant digits, but all of an integer part under 10^9.
std::string rounded_text(double value);

}  // namespace postern::cli
