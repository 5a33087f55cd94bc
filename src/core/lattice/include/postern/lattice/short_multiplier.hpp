#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "postern/lattice/field.hpp"
#include "postern/lattice/short_matrix.hpp"
#include "postern/lattice/slot_matrix.hpp"

namespace postern::detail {

struct Tile;

// An integer matrix, transformed once, for exact products over Z[X] / (X^n + 1) by the FFT,
// or at degree 1 by dense real products.
// Operands too long for doubles are cut into digits that are not.
// Timing: follows shapes and bounds alone.
class ShortMultiplier {
 public:
  // `row_norm` is a public bound on the Euclidean norm of each row, if a tight one is known.
  ShortMultiplier(const Field& field, const IntegerRows& left,
                  double row_norm = std::numeric_limits<double>::infinity());

  ShortMatrix multiply(const IntegerRows& right) const;
  // sum += left right. In: `sum` has the product's shape, and room for the result.
  void add_product(Grid& sum, const IntegerRows& right) const;

  SlotMatrix gram() const;  // Of the left matrix.

 private:
  // Digit i holds bits [i width, (i + 1) width), and the last holds the rest with the sign.
  struct Digits {
    std::size_t width = 0, count = 1;
    static Digits under(double limit, const Integer& bound);
  };
  void transform(ConstLimbSpan entries, Digits digits, std::size_t index, double* out) const;
  void add_tile(const IntegerRows& right, Digits digits, const Tile& tile, Grid& sum) const;
  void add_dense_tile(const IntegerRows& right, Digits digits, const Tile& tile, Grid& sum) const;

  Field field_;
  Shape shape_;
  Integer row_sum_;     // At least the sum of a row's magnitudes.
  double right_limit_;  // The largest right coefficient that still gives an exact product.
  Digits digits_;
  std::vector<SlotMatrix> spectra_;  // One for each digit.
};

}  // namespace postern::detail
