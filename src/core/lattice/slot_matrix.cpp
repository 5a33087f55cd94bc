#include "postern/lattice/slot_matrix.hpp"

#include <algorithm>

#include "postern/support/parallel.hpp"

namespace postern::detail {

SlotMatrix::SlotMatrix(Shape shape)
    : shape_(shape), step_(spectrum_size(shape.degree)), values_(shape.rows * shape.cols * step_) {}

SlotMatrix SlotMatrix::zeroed(Shape shape) {
  SlotMatrix matrix(shape);
  std::ranges::fill(matrix.values_, 0.0);
  return matrix;
}

SlotMatrix SlotMatrix::gram() const {
  const std::size_t rows = shape_.rows;
  SlotMatrix result = zeroed({rows, rows, shape_.degree});
  const Work work{0.2 * static_cast<double>(rows * values_.size())};
  parallel_for(rows, work, [&](std::size_t from_last) {
    const std::size_t i = rows - 1 - from_last;  // The longest rows go first.
    for (std::size_t col = 0; col < shape_.cols; ++col)
      for (std::size_t j = 0; j <= i; ++j)
        multiply_adjoint_add_slots(result(i, j), (*this)(i, col).data(), (*this)(j, col).data());
  });
  return result;
}

std::optional<SlotMatrix> SlotMatrix::cholesky_of_difference(double diagonal, double weight) const {
  SlotMatrix factor = zeroed(shape_);
  Buffer<double> remainder(step_);
  Buffer<double> known(step_);
  Buffer<double> inverse_pivot(step_);
  bool positive = true;
  for (std::size_t j = 0; j < shape_.rows; ++j) {
    for (std::size_t i = j; i < shape_.rows; ++i) {
      std::ranges::fill(known, 0.0);
      for (std::size_t l = 0; l < j; ++l)
        multiply_adjoint_add_slots(known, factor(i, l).data(), factor(j, l).data());
      std::ranges::fill(remainder, 0.0);
      if (i == j) std::fill_n(remainder.begin(), step_ / 2, diagonal);
      add_scaled(remainder, (*this)(i, j).data(), -weight);
      add_scaled(remainder, known.data(), -1);
      if (i == j) {
        std::fill_n(remainder.begin() + step_ / 2, step_ / 2, 0.0);  // Rounding error alone.
        std::ranges::copy(remainder, inverse_pivot.begin());
        positive &= inverse_sqrt_slots(inverse_pivot);
      }
      multiply_add_slots(factor(i, j), remainder.data(), inverse_pivot.data());
    }
  }
  return positive ? std::optional(std::move(factor)) : std::nullopt;
}

}  // namespace postern::detail
