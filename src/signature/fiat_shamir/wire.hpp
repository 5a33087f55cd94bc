// Signatures as bits: one string for each, and none that stands for two. docs/fiat-shamir.md has
// the format.
#pragma once

#include <span>

#include "fiat_shamir/sets.hpp"
#include "postern/math/detail/small_poly.hpp"

namespace postern::detail {

inline constexpr std::size_t kMostPackedBytes = 4096;

// `values` holds the response and then c. Throws ParameterError if they are outside the format,
// which holds everything that a verifier accepts. Returns the start of `room`.
std::span<const std::byte> pack_signature(const ParameterSet& set, ConstCoefficients values,
                                          std::span<std::byte, kMostPackedBytes> room);
// Throws FormatError unless `bytes` is what pack_signature makes of the result.
void unpack_signature(const ParameterSet& set, std::span<const std::byte> bytes,
                      Coefficients values);

}  // namespace postern::detail
