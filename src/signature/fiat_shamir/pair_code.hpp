#pragma once

#include <cstdint>
#include <span>

#include "postern/math/detail/small_poly.hpp"
#include "postern/support/detail/bits.hpp"

namespace postern::detail {

// The Huffman code for one position of a BLISS signature. The low bits of z1 go raw; the rest of z1
// and all of z2 share a codeword, since z2 alone carries too little to fill a bit.
struct PairCode {
  // A codeword's first bit is its lowest, and its length lies above them all.
  static constexpr unsigned kMostBits = 24;
  static constexpr std::uint32_t codeword(std::uint32_t bits, std::uint32_t length) noexcept {
    return bits | length << kMostBits;
  }
  static constexpr std::uint32_t length_of(std::uint32_t word) noexcept {
    return word >> kMostBits;
  }

  // In: each pair is within the set's bounds, and the writer has 8 bytes of room to spare.
  void put(BitWriter& writer, ConstCoefficients z1, ConstCoefficients z2) const noexcept {
    // A copy, since the compiler must assume that each store of bytes changes the members.
    const PairCode code = *this;
    const std::uint32_t* of_zero = &words[hints / 2 - least_high * hints];
    for (std::size_t i = 0; i < z1.size(); ++i) {
      const std::uint32_t word = of_zero[(z1[i] >> code.raw_bits) * code.hints + z2[i]];
      const std::uint32_t low = z1[i] & ((1U << code.raw_bits) - 1);
      writer.put_irregular((word & low_mask(kMostBits)) | low << length_of(word),
                           length_of(word) + code.raw_bits);
    }
  }

  // Any bits are some pairs, though a z1 may be just out of bounds.
  void get(BitReader& reader, Coefficients z1, Coefficients z2) const noexcept {
    const PairCode code = *this;
    const std::int32_t reciprocal =
        (1 << 16) / hints + 1;  // Exact for an index under 2^16 / hints.
    for (std::size_t i = 0; i < z1.size(); ++i) {
      const auto ahead = static_cast<std::uint32_t>(reader.ahead());
      std::int32_t index = code.first_match[ahead & (code.first_match.size() - 1)];
      while ((ahead ^ code.words[index]) << (32 - length_of(code.words[index])) != 0)
        index = code.next_match[index];
      const std::uint32_t length = length_of(code.words[index]);
      reader.skip(length + code.raw_bits);
      const std::int32_t row = index * reciprocal >> 16;
      const auto low = static_cast<std::int32_t>(ahead >> length) & ((1 << code.raw_bits) - 1);
      z1[i] = static_cast<Coefficient>((code.least_high + row) * (1 << code.raw_bits) + low);
      z2[i] = static_cast<Coefficient>(index - row * code.hints - code.hints / 2);
    }
  }

  std::int32_t raw_bits;  // At most 8, so a pair takes at most 32.
  std::int32_t least_high, hints;
  std::span<const std::uint32_t> words;  // By the high part of z1, and then by z2.
  // The shortest word that agrees with the next few bits; and after each word, the shortest of the
  // others that agree with it in those.
  std::span<const std::uint16_t> first_match, next_match;
};

}  // namespace postern::detail
