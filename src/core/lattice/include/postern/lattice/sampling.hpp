#pragma once

#include <cstddef>

#include "postern/lattice/poly.hpp"
#include "postern/math/rng.hpp"
#include "postern/math/stddev.hpp"

namespace postern {

Matrix<> sample_uniform(const Ring& ring, std::size_t rows, std::size_t cols, Rng& rng);
inline Poly<> sample_uniform(const Ring& ring, Rng& rng) {
  return Poly<>(sample_uniform(ring, 1, 1, rng));
}

/// Independent discrete Gaussian coefficients of any width, at the ring's degree.
ShortMatrix sample_gaussian(const Ring& ring, std::size_t rows, std::size_t cols, Stddev stddev,
                            Rng& rng);

/// Independent coefficients, each -1, 0 or 1 with equal probability, at the ring's degree.
ShortMatrix sample_ternary(const Ring& ring, std::size_t rows, std::size_t cols, Rng& rng);

namespace detail {

Integer gaussian_bound(Stddev stddev);
// Centre 0, on as many threads as pay. In: `out` has room for gaussian_bound.
void fill_gaussian(LimbSpan out, Stddev stddev, Rng& rng);

// A uniform matrix that is a function of the hash, by rejection: for public input only.
// Each factor's residues, row by row, come from the hash with the factor's index as one more field.
// Stored keys and signatures rest on it, so it can never change.
Matrix<> expand_uniform(const Ring& ring, std::size_t rows, std::size_t cols, const Shake256& hash);

}  // namespace detail
}  // namespace postern
