#include "oracle/slots.hpp"

#include <cmath>
#include <numbers>

namespace oracle {
namespace {

template <class Real>
using Values = std::vector<std::complex<Real>>;

// exp(i pi j / n), for j under 2 n.
template <class Real>
Values<Real> powers_of_root(std::size_t n) {
  Values<Real> powers;
  for (std::size_t j = 0; j < 2 * n; ++j)
    powers.push_back(std::polar(
        Real{1}, std::numbers::pi_v<Real> * static_cast<Real>(j) / static_cast<Real>(n)));
  return powers;
}

// The slots of the polynomial with every stride-th coefficient, from f = even(X^2) + X odd(X^2).
template <class Real>
void evaluate(const Real* f, std::size_t stride, const Values<Real>& powers,
              std::span<std::complex<Real>> out) {
  const std::size_t half = out.size() / 2;
  if (half == 0) {
    out[0] = {f[0], f[stride]};
    return;
  }
  evaluate(f, 2 * stride, powers, out.first(half));
  evaluate(f + stride, 2 * stride, powers, out.last(half));
  for (std::size_t j = 0; j < half; ++j) {
    const std::complex<Real> turned = powers[(4 * j + 1) * stride] * out[half + j];
    out[half + j] = out[j] - turned;
    out[j] += turned;
  }
}

}  // namespace

Slots to_slots(std::span<const long double> coefficients) {
  Slots slots(coefficients.size() / 2);
  evaluate(coefficients.data(), 1, powers_of_root<long double>(coefficients.size()),
           std::span(slots));
  return slots;
}

std::vector<long double> from_slots(const Slots& slots) {
  const std::size_t n = 2 * slots.size();
  const Slots powers = powers_of_root<long double>(n);
  std::vector<long double> coefficients(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < slots.size(); ++j) {
      const std::complex<long double>& power = powers[i * (4 * j + 1) & (2 * n - 1)];
      coefficients[i] += slots[j].real() * power.real() + slots[j].imag() * power.imag();
    }
    coefficients[i] /= static_cast<long double>(slots.size());
  }
  return coefficients;
}

// A sample y has the excess E = y y* - I in a slot. For two samples, <E, E'> has the mean 0 and the
// variance rows^2, and the products of different pairs are uncorrelated.
double slot_score(std::span<const double> samples, std::size_t rows, std::size_t degree,
                  double stddev) {
  const std::size_t slots = degree / 2;
  const std::size_t count = samples.size() / (rows * degree);
  const Values<double> powers = powers_of_root<double>(degree);
  const double variance = stddev * stddev * static_cast<double>(degree);
  Values<double> y(rows * slots);
  Values<double> sums(rows * rows * slots);
  double over_pairs = 0;
  for (std::size_t sample = 0; sample < count; ++sample) {
    for (std::size_t row = 0; row < rows; ++row)
      evaluate(&samples[(sample * rows + row) * degree], 1, powers,
               std::span(y).subspan(row * slots, slots));
    auto sum = sums.begin();
    for (std::size_t a = 0; a < rows; ++a) {
      for (std::size_t b = 0; b < rows; ++b) {
        for (std::size_t slot = 0; slot < slots; ++slot, ++sum) {
          const std::complex<double> excess =
              y[a * slots + slot] * std::conj(y[b * slots + slot]) / variance -
              (a == b ? 1.0 : 0.0);
          over_pairs += (*sum * std::conj(excess)).real();
          *sum += excess;
        }
      }
    }
  }
  const auto pairs = static_cast<double>(count * (count - 1)) / 2;
  return std::abs(over_pairs) / std::sqrt(pairs * static_cast<double>(sums.size()));
}

}  // namespace oracle
