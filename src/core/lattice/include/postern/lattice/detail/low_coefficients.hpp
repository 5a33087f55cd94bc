// The first coefficients of a polynomial, which carry a message or stand for a column.
// Timing: no branch or address follows a coefficient or a bit.
#pragma once

#include <cstddef>
#include <span>

#include "postern/lattice/poly.hpp"
#include "postern/support/bytes.hpp"

namespace postern::detail {

// Coefficient i is bit i, counted from the lowest of the first byte. In: there is room for them.
ShortMatrix bits_as_coefficients(std::size_t degree, std::span<const std::byte> bits);
// Bit i is set if coefficient i is further than q/4 from zero.
ByteVector round_to_bits(const Poly<>& poly, std::size_t bytes);

// The first `count` coefficients of each entry, and zeros after them, in a ring with the same
// moduli and any degree that has room.
Matrix<> low_coefficients(const Matrix<>& matrix, std::size_t count, const Ring& ring);
// The coefficients of a row's entries, one entry after another. In: `ring` has the same moduli.
Poly<> end_to_end(const Matrix<>& row, const Ring& ring);

}  // namespace postern::detail
