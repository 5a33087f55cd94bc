// The gaps between the terms of a challenge, in a Rice code: a few bits more than their entropy.
// Each is followed by `sign_bits`, which is 0 or 1.
#pragma once

#include <bit>

#include "fiat_shamir/protocol.hpp"
#include "postern/support/detail/bits.hpp"

namespace postern::detail {

// floor(log2(degree / weight))
constexpr std::size_t gap_bits(const ParameterSet& set) noexcept {
  return std::countr_zero(set.degree) - std::bit_width(set.weight - 1);
}

// In: ascending.
inline void put_gaps(BitWriter& writer, const ParameterSet& set, const Challenge& challenge,
                     std::size_t sign_bits) noexcept {
  const std::size_t bits = gap_bits(set);
  std::size_t next = 0;
  for (const auto [position, sign] : challenge.terms()) {
    writer.put_unary((position - next) >> bits);
    writer.put(((position - next) & low_mask(bits)) | (sign < 0 ? 1 : 0) << bits, bits + sign_bits);
    next = position + 1;
  }
}

// It has too few terms if one lies past the degree.
inline Challenge get_gaps(BitReader& reader, const ParameterSet& set,
                          std::size_t sign_bits) noexcept {
  const std::size_t bits = gap_bits(set);
  Challenge challenge;
  for (std::uint64_t next = 0; challenge.size < set.weight; ++next) {
    next += reader.get_unary() << bits;
    const std::uint64_t rest = reader.get(bits + sign_bits);
    next += rest & low_mask(bits);
    if (next >= set.degree) break;
    challenge.slots[challenge.size++] = {static_cast<std::uint16_t>(next),
                                         static_cast<std::int16_t>(rest >> bits != 0 ? -1 : 1)};
  }
  return challenge;
}

}  // namespace postern::detail
