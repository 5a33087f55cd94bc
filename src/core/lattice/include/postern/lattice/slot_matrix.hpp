#pragma once

#include <cstddef>
#include <optional>

#include "postern/lattice/grid.hpp"
#include "postern/math/fft.hpp"

namespace postern::detail {

// A matrix of spectra, which is one small complex matrix in each FFT slot.
class SlotMatrix {
 public:
  explicit SlotMatrix(Shape shape);  // The values are not set.
  static SlotMatrix zeroed(Shape shape);

  const Shape& shape() const noexcept { return shape_; }
  std::span<double> all() noexcept { return values_; }
  std::span<const double> all() const noexcept { return values_; }
  Spectrum operator()(std::size_t row, std::size_t col = 0) noexcept {
    return values_.subspan((row * shape_.cols + col) * step_, step_);
  }
  ConstSpectrum operator()(std::size_t row, std::size_t col = 0) const noexcept {
    return values_.subspan((row * shape_.cols + col) * step_, step_);
  }

  // The lower triangle of M M*.
  SlotMatrix gram() const;
  // The lower triangular L with L L* = diagonal I - weight M, where this is the lower triangle of a
  // Hermitian M. There is none unless that is positive definite in every slot.
  std::optional<SlotMatrix> cholesky_of_difference(double diagonal, double weight) const;

 private:
  Shape shape_;
  std::size_t step_;
  Buffer<double> values_;
};

}  // namespace postern::detail
