#include "sweep/encoding.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "text.hpp"

namespace postern::cli {
namespace {

constexpr std::string_view kUtf8 = "\xef\xbb\xbf";
constexpr std::string_view kLittleEndian = "\xff\xfe";
constexpr std::string_view kBigEndian = "\xfe\xff";

// `bytes` begin with a mark of UTF-16.
std::string decode_text(std::string_view bytes, std::string_view name) {
  const std::size_t high = bytes.starts_with(kBigEndian) ? 0 : 1;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units;
  for (std::size_t at = 2; at < bytes.size(); at += 2)
    units += static_cast<char16_t>(byte(at + high) << 8 | byte(at + 1 - high));
  try {
    return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw FormatError(concat(name, " is not valid UTF-16; save it as UTF-8"));
  }
}

}  // namespace

Encoding::Encoding(std::string_view bytes, std::string_view name) {
  for (const std::string_view mark : {kUtf8, kLittleEndian, kBigEndian})
    if (bytes.starts_with(mark)) mark_ = mark;
  if (bytes.substr(0, 2).find('\0') != std::string_view::npos)
    throw FormatError(
        concat(name, " is not text, or is UTF-16 with no byte-order mark; save it as UTF-8"));
}

std::string Encoding::decode(std::string_view bytes, std::string_view name) const {
  if (!is_utf16()) return std::string(bytes);
  return decode_text(concat(mark_, bytes.substr(0, bytes.size() / 2 * 2)), name);
}

std::string Encoding::encode(std::string_view text) const {
  if (!is_utf16()) return std::string(text);
  const int first_shift = mark_ == kBigEndian ? 8 : 0;
  std::string bytes;
  for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(std::string(text))) {
    bytes += static_cast<char>(unit >> first_shift);
    bytes += static_cast<char>(unit >> (8 - first_shift));
  }
  return bytes;
}

}  // namespace postern::cli
