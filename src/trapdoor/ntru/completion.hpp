// The steps of ntru_key_of, for a caller that tries again where it would throw.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>

#include "ntru/basis.hpp"

namespace postern::detail {

// Every coefficient of a basis lies in [-2^bits, 2^bits), and 2^bits is its matrices' bound.
// That is from 16 to 32 times sqrt(q). A drawn key or one of Falcon's stays under 3 sqrt(q).
std::size_t ntru_coefficient_bits(const Ring& ring);

// In, for both: f and g are 1 x 1, keep to those bits, and have that bound.

// h = g / f, unless f has no inverse.
std::optional<Poly<>> ntru_quotient(const Ring& ring, const ShortMatrix& f, const ShortMatrix& g);
// The key, or why there is none.
std::variant<NtruKey, std::string> complete_ntru_key(Poly<> h, ShortMatrix f, ShortMatrix g,
                                                     ShortMatrix big_f);

}  // namespace postern::detail
