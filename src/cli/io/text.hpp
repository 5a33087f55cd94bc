// Small tools for the text that the command reads and prints.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/cell_text.hpp"

namespace postern::cli {

using detail::align_left;
using detail::align_right;
using detail::canonical_name;
using detail::concat;
using detail::exact_text;
using detail::join;
using detail::parse_double;
using detail::parse_hex;
using detail::printable;
using detail::quote;
using detail::rounded_bits;
using detail::rounded_text;
using detail::split;
using detail::take_line;
using detail::to_hex;
using detail::trim;

/// A file of at most 1 GiB, through `decode_text`.
std::string read_text(const std::string& path);

}  // namespace postern::cli
