#include "postern/lattice/detail/real_coefficients.hpp"

namespace postern::detail {

FieldElement in_field(const Field& field, const ShortMatrix& poly) {
  require_same_shape(shape_of(poly), {1, 1, field.degree()});
  Buffer<double> coefficients(field.degree());
  to_doubles(grid_of(poly).all(), 1, coefficients.data());
  return field.element(coefficients);
}

void residues_to_doubles(const Matrix<>& matrix, std::span<double> out) {
  require_coefficient_count(shape_of(matrix), out.size());
  bits_to_doubles(grid_of(matrix).all(), 0, 0, out.data());
}

}  // namespace postern::detail
