#pragma once

#include <cstdint>
#include <span>

#include "postern/math/detail/small_poly.hpp"
#include "postern/support/detail/bits.hpp"

namespace postern::detail {

// The Huffman code for one position of a BLISS signature. The low bits of z1 go raw; the rest of z1
// and all of z2 share a codeword, since z2 alone carries too little to fill a bit.
struct PairCode {
  static constexpr std::size_t kMostBits = 32;  // Of a codeword.

  struct Codeword {
    std::uint32_t bits;  // The first to be read is the lowest.
    std::uint8_t length;
    std::int8_t high, hint;
  };

  // In: each pair is within the set's bounds, and the writer has 8 bytes of room to spare.
  void put(BitWriter& writer, ConstCoefficients z1, ConstCoefficients z2) const noexcept {
    // A copy, since the compiler must assume that each store of bytes changes the members.
    const PairCode code = *this;
    const Codeword* of_zero = &words[hints / 2 - least_high * hints];
    for (std::size_t i = 0; i < z1.size(); ++i) {
      const Codeword& word = of_zero[(z1[i] >> code.raw_bits) * code.hints + z2[i]];
      const std::uint64_t low = z1[i] & ((1U << code.raw_bits) - 1);
      writer.put_irregular(word.bits | low << word.length, word.length + code.raw_bits);
    }
  }

  // Any bits are some pairs, though a z1 may be just out of bounds.
  void get(BitReader& reader, Coefficients z1, Coefficients z2) const noexcept {
    const PairCode code = *this;
    for (std::size_t i = 0; i < z1.size(); ++i) {
      const std::uint64_t ahead = reader.ahead();
      const auto start = static_cast<std::uint32_t>(ahead);
      std::size_t index = code.first_match[start & (code.first_match.size() - 1)];
      while ((start ^ code.words[index].bits) << (kMostBits - code.words[index].length) != 0)
        index = code.next_match[index];
      const Codeword& word = code.words[index];
      const auto low = static_cast<std::int32_t>(ahead >> word.length) & ((1 << code.raw_bits) - 1);
      reader.skip(word.length + code.raw_bits);
      z1[i] = static_cast<Coefficient>(word.high * (1 << code.raw_bits) + low);
      z2[i] = static_cast<Coefficient>(int{word.hint});
    }
  }

  std::int32_t raw_bits, least_high, hints;
  std::span<const Codeword> words;  // By the high part of z1, and then by z2.
  // The shortest word that agrees with the next few bits; and after each word, the shortest of the
  // others that agree with it in those.
  std::span<const std::uint16_t> first_match, next_match;
};

}  // namespace postern::detail
