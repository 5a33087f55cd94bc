#include "io/raw.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <filesystem>

#include "io/streams.hpp"
#include "io/text.hpp"
#include "postern/signature/detail/falcon.hpp"

namespace postern::cli {
namespace {

// Enough for the longest object as hex in UTF-16, with a separator after each byte.
constexpr std::size_t kMostBytes = std::size_t{1} << 16;

ByteVector read_small(const std::string& path) {
  Input input(path);
  ByteVector bytes(kMostBytes + 1);
  std::size_t size = 0;
  while (const std::size_t count = input.read(std::span(bytes).subspan(size))) {
    size += count;
    if (size > kMostBytes)
      throw FormatError(concat(input_name(path), " has over ", kMostBytes >> 10,
                               " KiB, far more than a raw Falcon key or signature; check that it "
                               "is the right file"));
  }
  bytes.resize(size);
  return bytes;
}

bool is_stored(const ByteVector& bytes) {
  try {
    StoredObject::from_bytes(bytes);
    return true;
  } catch (const FormatError&) {
    return false;
  }
}

bool is_space(std::byte byte) {
  return std::string_view(" \t\r\n").find(static_cast<char>(byte)) != std::string_view::npos;
}

bool is_text(const ByteVector& bytes) {
  return std::ranges::all_of(bytes, [](std::byte byte) {
    return is_space(byte) || (byte > std::byte{' '} && byte <= std::byte{'~'});
  });
}

// Only the start is asked, so that a slip later on is still reported as one in hex. A key's base64
// starts so with a chance under 2^-48.
bool starts_like_hex(std::string_view text) {
  return text.starts_with("0x") ||
         text.substr(0, 32).find_first_not_of("0123456789abcdefABCDEF:") == text.npos;
}

std::optional<ByteVector> from_hex(ByteVector text) {
  std::erase(text, std::byte{':'});
  const std::string_view digits = as_text(text).substr(as_text(text).starts_with("0x") ? 2 : 0);
  ByteVector bytes(digits.size() / 2);
  if (!parse_hex(digits, bytes)) return std::nullopt;
  return bytes;
}

// In either alphabet, with or without padding.
std::optional<ByteVector> from_base64(ByteVector text) {
  std::ranges::replace(text, std::byte{'-'}, std::byte{'+'});
  std::ranges::replace(text, std::byte{'_'}, std::byte{'/'});
  while (!text.empty() && text.back() == std::byte{'='}) text.pop_back();
  const std::size_t digits = text.size();
  if (digits % 4 == 1 || as_text(text).find('=') != std::string_view::npos) return std::nullopt;
  text.resize((digits + 3) / 4 * 4, std::byte{'A'});
  ByteVector bytes(text.size());
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()),
                      static_cast<int>(text.size())) < 0)
    return std::nullopt;
  bytes.resize(digits * 3 / 4);
  return bytes;
}

}  // namespace

ByteVector read_raw(const std::string& path) {
  const std::string name = input_name(path);
  ByteVector bytes = read_small(path);
  // A secret key goes on unread, since the tests below would follow its bytes.
  if (const auto label = detail::falcon_label(bytes); label && label->kind == "signing-key")
    return bytes;
  if (is_stored(bytes))
    throw FormatError(concat(name, " is already a postern file; leave out --from raw"));

  ByteVector text = detail::decode_text(bytes, name);
  if (!is_text(text)) return bytes;
  if (as_text(text).find("-----BEGIN") != std::string_view::npos)
    throw FormatError(concat(name, " is a PEM file, which postern does not unwrap; ",
                             "give the bare key or signature, as bytes, hex or base64"));
  std::erase_if(text, is_space);
  const bool hex = starts_like_hex(as_text(text));
  std::optional<ByteVector> decoded =
      hex ? from_hex(std::move(text)) : from_base64(std::move(text));
  if (!decoded)
    throw FormatError(concat(name, " is text, but not ",
                             hex ? "whole bytes of hex" : "hex or base64",
                             "; leave only the digits of one key or signature"));
  return std::move(*decoded);
}

void refuse_if_raw(const std::string& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return;  // It cannot be read again.
  std::optional<detail::FalconLabel> label;
  try {
    label = detail::falcon_label(read_raw(path));
  } catch (const FormatError&) {
    return;
  }
  if (label)
    throw FormatError(concat(input_name(path), " looks like a raw ", label->scheme, " ",
                             label->kind,
                             "; convert it first, with postern convert FILE --from raw --scheme ",
                             label->scheme, " --kind ", label->kind, " --out NEW"));
}

}  // namespace postern::cli
