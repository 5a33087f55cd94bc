#include "rows/encoding.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

constexpr std::string_view kUtf8 = "\xef\xbb\xbf";
constexpr std::string_view kLittleEndian = "\xff\xfe";
constexpr std::string_view kBigEndian = "\xfe\xff";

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
  const std::string marked = concat(mark_, bytes);
  const auto all = std::as_bytes(std::span(marked));
  const ByteVector text = decode_text({all.begin(), all.end()}, name);
  return std::string(as_text(text));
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

}  // namespace postern::detail
