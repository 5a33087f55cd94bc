// Rounding at the width eta0, which is under that of any Level. For a standard normal N,
// round(c + P0(N)) is the discrete Gaussian of that width around c. docs/samplers.md has its error.
// Timing: no branch, address or division depends on a value.
#pragma once

#include <span>

namespace postern::detail {

// Each N becomes P0(N). In: a multiple of 4 values, which sample_normal drew.
void apply_narrow_polynomial(std::span<double> normals);

// Each c becomes round(c + noise) - c. In: the sums are under 2^51.
void to_rounding_offsets(std::span<double> centres, const double* noise);

}  // namespace postern::detail
