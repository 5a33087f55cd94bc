#pragma once

#include <optional>

#include "postern/lattice/field.hpp"
#include "postern/lattice/short_matrix.hpp"

namespace postern::detail {

// A column (F, G) with f G - g F = q, reduced by (f, g) as far as doubles can tell. There is none
// unless the norms of f and g over the integers are coprime. In: f and g are 1 x 1.
// Timing: follows f and g. Every array that is computed from them is wiped.
std::optional<ShortMatrix> solve_ntru(const Field& field, const ShortMatrix& f,
                                      const ShortMatrix& g, const Integer& q);

}  // namespace postern::detail
