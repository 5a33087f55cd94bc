#include <openssl/evp.h>

#include <optional>

#include "postern/support/bit_stream.hpp"
#include "postern/support/hash.hpp"
#include "storage/forms.hpp"

namespace postern::detail {
namespace {

// The markers as they stand after `squeeze`.
constexpr std::string_view kBegin = "BEGINPOSTERN";
constexpr std::string_view kEnd = "-ENDPOSTERN";
constexpr std::string_view kMagicInBase64 = "iVBTVFJO";
constexpr std::size_t kBytesPerLine = 48;
constexpr auto kNowhere = std::string_view::npos;

void append_utf8(ByteVector& out, std::uint32_t code) {
  if (code < 0x80) {
    out.push_back(static_cast<std::byte>(code));
    return;
  }
  const unsigned following = 1 + unsigned{code >= 0x800} + unsigned{code >= 0x10000};
  out.push_back(static_cast<std::byte>((0xff80U >> following) | (code >> (6 * following))));
  for (unsigned i = following; i-- > 0;)
    out.push_back(static_cast<std::byte>(0x80 | ((code >> (6 * i)) & 0x3f)));
}

ByteVector utf16_to_utf8(std::span<const std::byte> bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    return std::to_integer<std::uint32_t>(bytes[big_endian ? at : at + 1]) << 8 |
           std::to_integer<std::uint32_t>(bytes[big_endian ? at + 1 : at]);
  };
  ByteVector out;
  out.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {  // Surrogates.
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    append_utf8(out, code);
  }
  return out;
}

// Drops what mail and editors add: white space of any script, and the '>' of a quotation.
// The en and em dashes that they make of hyphens become hyphens again.
WipedVector<char> squeeze(std::string_view text) {
  WipedVector<char> kept;
  kept.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto code = static_cast<unsigned char>(text[at]);
    if (code > ' ' && code < 0x7f && code != '>') kept.push_back(text[at]);
    if (code == 0xe2 && (text.substr(at, 3) == "\u2013" || text.substr(at, 3) == "\u2014"))
      kept.push_back('-');
  }
  return kept;
}

// The base64 of the only block. Prose may mention the markers, but no magic follows them there.
std::string_view find_block(std::string_view text) {
  std::optional<std::string_view> block;
  for (std::size_t at = text.find(kBegin); at != kNowhere; at = text.find(kBegin, at)) {
    at = text.find_first_not_of('-', text.find('-', at));
    if (at == kNowhere || !text.substr(at).starts_with(kMagicInBase64)) continue;
    const std::size_t end = text.find(kEnd, at);
    if (end == kNowhere) throw_truncated("its END line is missing");
    const std::string_view found = text.substr(at, text.find_last_not_of('-', end) + 1 - at);
    if (block && *block != found)
      throw FormatError("holds more than one BEGIN POSTERN block; keep each in a file of its own");
    block = found;
    at = end;
  }
  if (block) return *block;
  if (text.find(kEnd) == kNowhere) throw_truncated("its END line is missing");
  throw_damaged("what follows its BEGIN line is not the start of a stored object");
}

bool is_base64_digit(char letter) {
  return (letter >= 'A' && letter <= 'Z') || (letter >= 'a' && letter <= 'z') ||
         (letter >= '/' && letter <= '9') || letter == '+';
}

ByteVector decode_base64(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  if (const auto* stray = std::ranges::find_if_not(digits, is_base64_digit); stray != digits.end())
    throw_damaged(concat("its block holds ", detail::quote({stray, 1}), ", which is not base64"));
  WipedVector<unsigned char> padded(digits.begin(), digits.end());
  padded.resize((digits.size() + 3) / 4 * 4, 'A');
  ByteVector bytes(padded.size() / 4 * 3);
  const int decoded = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), padded.data(),
                                      static_cast<int>(padded.size()));
  require_openssl(decoded >= 0, "base64");
  bytes.resize(digits.size() * 3 / 4);
  return bytes;
}

}  // namespace

ByteVector to_utf8(ByteVector bytes) {
  const std::string_view start = text_of(bytes).substr(0, 2);
  // Without a mark, a first letter in ASCII shows which of its two bytes is the high one.
  if (start.size() == 2 && (start == "\xfe\xff" || start[0] == '\0')) {
    bytes = utf16_to_utf8(bytes, true);
  } else if (start.size() == 2 && (start == "\xff\xfe" || start[1] == '\0')) {
    bytes = utf16_to_utf8(bytes, false);
  }
  std::size_t marks = 0;
  while (text_of(bytes).substr(marks).starts_with("\ufeff")) marks += 3;
  bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(marks));
  return bytes;
}

bool has_begin_line(std::string_view text) {
  const auto kept = squeeze(text);
  return std::string_view(kept.data(), kept.size()).find(kBegin) != kNowhere;
}

ByteVector binary_to_text(std::string_view kind, std::span<const std::byte> binary) {
  std::string label(kind);
  for (char& letter : label) {
    if (letter == '-') letter = ' ';
    if (letter >= 'a') letter = static_cast<char>(letter - 'a' + 'A');
  }
  ByteVector out;
  append(out, bytes_of(concat("-----BEGIN POSTERN ", label, "-----\n")));
  for (std::size_t done = 0; done < binary.size(); done += kBytesPerLine) {
    const std::size_t count = std::min(kBytesPerLine, binary.size() - done);
    const std::size_t start = out.size();
    out.resize(start + (count + 2) / 3 * 4 + 1);
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(out.data() + start),
                    reinterpret_cast<const unsigned char*>(binary.data() + done),
                    static_cast<int>(count));
    out.back() = std::byte{'\n'};  // In place of OpenSSL's terminator.
  }
  append(out, bytes_of(concat("-----END POSTERN ", label, "-----\n")));
  return out;
}

ByteVector text_to_binary(std::string_view text) {
  const auto kept = squeeze(text);
  return decode_base64(find_block({kept.data(), kept.size()}));
}

}  // namespace postern::detail
