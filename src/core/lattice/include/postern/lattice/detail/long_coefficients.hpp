// Short matrices whose coefficients run to thousands of bits, and grow and shrink as they are used.
// No coefficient passes through an Integer, so all that holds one is wiped.
#pragma once

#include <cstddef>
#include <span>

#include "postern/lattice/field.hpp"
#include "postern/lattice/short_matrix.hpp"

namespace postern::detail {

// Whether -2^bits <= x < 2^bits for every coefficient. In: bits < 60.
// Timing: no branch or address follows a value.
bool fits_in_bits(const ShortMatrix& matrix, std::size_t bits);

// Every coefficient over 2^shift, rounded down. In: the results are under 2^51. Timing: as above.
void leading_bits(const ShortMatrix& matrix, std::size_t shift, std::span<double> out);

// Marks a secret that code of variable time is about to use. See declassify.hpp.
ShortMatrix declassified(ShortMatrix matrix);

// The b with a = b(X^2) + X c(X^2), of half the degree. In: the degree is 2 or more.
ShortMatrix even_part(const ShortMatrix& a);
// a(X^2), of twice the degree.
ShortMatrix at_x_squared(const ShortMatrix& a);

// The rest measure their results, so their time shows the lengths of the coefficients.

// The same values under the least power of two that is over x and -x - 1 for each coefficient.
ShortMatrix trimmed(ShortMatrix matrix);
// a b. In: the field's degree is no less than theirs. It is fastest if b is the shorter.
ShortMatrix trimmed_product(const Field& field, const ShortMatrix& a, const ShortMatrix& b);
// a - 2^shift b.
ShortMatrix trimmed_difference(ShortMatrix a, const ShortMatrix& b, std::size_t shift);

}  // namespace postern::detail
