// What Falcon's three formats share: a byte for the kind and the degree, and then a run of bits
// that fills each byte from its most significant end.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "postern/support/detail/bit_stream.hpp"
#include "postern/trapdoor/params.hpp"

namespace postern::detail::falcon {

enum class Kind : std::uint8_t { verifying_key, signing_key, signature };

inline constexpr std::size_t kSaltBytes = 40;
inline constexpr std::size_t kResidueBits = 14;  // Of h.
inline constexpr std::size_t kBigBits = 8;       // Of F.
inline constexpr std::size_t kLowBits = 7;       // Of a size in a signature. The rest is unary.
inline constexpr std::int64_t kLargestSize = 2047;

struct Layout {
  std::string_view scheme;
  std::size_t degree;
  std::size_t small_bits;  // Of f and g.
  std::size_t padded_bytes;

  std::byte header(Kind kind) const;
  std::size_t bytes(Kind kind) const;  // For a signature, when padded.
};

const Layout& layout_of(std::size_t degree);  // In: 512 or 1024.
// Throws ParameterError for a set that is not Falcon's.
const Layout& layout_of(const TrapdoorParams& params);

// postern's streams start from the least significant end. They serve for Falcon's if each number
// and each byte is mirrored. In: count <= 16. Timing: no branch or address follows the value.
constexpr std::uint64_t mirrored(std::uint64_t value, std::size_t count) noexcept {
  value = (value & 0x5555) << 1 | (value >> 1 & 0x5555);
  value = (value & 0x3333) << 2 | (value >> 2 & 0x3333);
  value = (value & 0x0f0f) << 4 | (value >> 4 & 0x0f0f);
  return ((value & 0xff) << 8 | value >> 8) >> (16 - count);
}
void mirror_each(std::span<std::byte> bytes) noexcept;

// `size` bytes: the header, what `write` puts, and zeros.
ByteVector framed(const Layout& layout, Kind kind, std::size_t size, const auto& write) {
  ByteVector bytes{layout.header(kind)};
  {
    BitWriter bits = append_bits(bytes, 8 * (size - 1));
    write(bits);
  }
  mirror_each(std::span(bytes).subspan(1));
  return bytes;
}

// The bytes after the header, mirrored for a BitReader. Throws FormatError, with a message that
// `naming` completes, if the header or the length is not one of that kind.
ByteVector unframed(const Layout& layout, Kind kind, std::span<const std::byte> bytes);

}  // namespace postern::detail::falcon
