#include "postern/lattice/blocks.hpp"

#include <algorithm>

#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

template <class Part>
Grid join_grids(Axis axis, const std::vector<const Part*>& parts) {
  if (parts.empty()) throw ParameterError("there are no matrices to join; give at least one");
  const bool sideways = axis == Axis::beside;
  const auto growing = sideways ? &Shape::cols : &Shape::rows;
  const auto shared = sideways ? &Shape::rows : &Shape::cols;
  const Shape& first = grid_of(*parts.front()).shape();
  Shape whole = first;
  whole.*growing = 0;
  std::size_t limbs = 1;
  for (const Part* part : parts) {
    const Shape& shape = grid_of(*part).shape();
    if (shape.*shared != first.*shared || shape.degree != first.degree)
      throw ParameterError(concat("cannot put ", first, sideways ? " beside " : " above ", shape,
                                  "; give both one degree and as many ",
                                  sideways ? "rows" : "columns"));
    whole.*growing += shape.*growing;
    limbs = std::max(limbs, grid_of(*part).limbs());
  }
  Grid joined(whole, limbs);
  for (std::size_t offset = 0; const Part* part : parts) {
    joined.set_block(sideways ? Position{0, offset} : Position{offset, 0}, grid_of(*part));
    offset += grid_of(*part).shape().*growing;
  }
  return joined;
}

template <Form F>
Matrix<F> join_in_ring(Axis axis, const std::vector<const Matrix<F>*>& parts) {
  for (const Matrix<F>* part : parts) require_same_ring(parts.front()->ring(), part->ring());
  Grid joined = join_grids(axis, parts);
  return {parts.front()->ring(), std::move(joined)};
}

}  // namespace

Grid transposed(const Grid& grid) {
  const auto [rows, cols, degree] = grid.shape();
  Grid result({cols, rows, degree}, grid.limbs());
  for (std::size_t l = 0; l < grid.limbs(); ++l)
    for (std::size_t row = 0; row < rows; ++row)
      for (std::size_t col = 0; col < cols; ++col)
        std::copy_n(grid.entries({row, col}).limb(l), degree, result.entries({col, row}).limb(l));
  return result;
}

Matrix<Form::coeff> join(Axis axis, const std::vector<const Matrix<Form::coeff>*>& parts) {
  return join_in_ring(axis, parts);
}

Matrix<Form::ntt> join(Axis axis, const std::vector<const Matrix<Form::ntt>*>& parts) {
  return join_in_ring(axis, parts);
}

ShortMatrix join(Axis axis, const std::vector<const ShortMatrix*>& parts) {
  Integer bound;
  for (const ShortMatrix* part : parts) bound = std::max(bound, view_of(*part).bound);
  return {join_grids(axis, parts), std::move(bound)};
}

}  // namespace postern::detail
