// Matrices as real numbers. Timing: no branch or address follows a coefficient.
#pragma once

#include <span>

#include "postern/lattice/field.hpp"
#include "postern/lattice/matrix.hpp"

namespace postern::detail {

// In: a 1 x 1 matrix of the field's degree.
FieldElement in_field(const Field& field, const ShortMatrix& poly);

// All coefficients, row by row, in [0, q). In: one modulus, under 2^51.
void residues_to_doubles(const Matrix<>& matrix, std::span<double> out);

}  // namespace postern::detail
