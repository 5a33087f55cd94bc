// Real polynomials modulo X^n + 1 by their values, with no code of the library. Slot j is the value
// at exp(i pi (4 j + 1) / n), for j under n / 2. In: n is a power of two, and 2 or more.
#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace oracle {

using Slots = std::vector<std::complex<long double>>;

Slots to_slots(std::span<const long double> coefficients);
std::vector<long double> from_slots(const Slots& slots);

// The slot test, in standard errors. Each sample is `rows` polynomials that should be spherical. It
// adds up the squares of every excess of covariance within a slot, so it needs no key.
double slot_score(std::span<const double> samples, std::size_t rows, std::size_t degree,
                  double stddev);

}  // namespace oracle
