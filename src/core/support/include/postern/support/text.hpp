// Small tools for the text that the library and the command read and print.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "postern/support/error.hpp"

namespace postern::detail {

// Escapes control characters, so that the text stays on its line and cannot steer a terminal.
std::string printable(std::string_view text);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
// The spelling in which names are compared: trimmed, in lower case, and with - for _.
std::string canonical_name(std::string_view name);
// In lower case.
std::string to_hex(std::span<const std::byte> bytes);

}  // namespace postern::detail
