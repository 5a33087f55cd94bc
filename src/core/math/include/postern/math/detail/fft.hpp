// The complex FFT of real polynomials modulo X^n + 1, and arithmetic on its output.
//
// A spectrum holds a polynomial's values at the n/2 roots of X^(n/2) - i, called slots: all real
// parts, then all imaginary parts. The other roots give their conjugates. Slots 2j and 2j + 1 lie
// at opposite roots. For n = 1 the spectrum is the one real coefficient.
// Timing: no branch, address or division depends on a value.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "postern/support/detail/buffer.hpp"

namespace postern::detail {

using Spectrum = std::span<double>;
using ConstSpectrum = std::span<const double>;

// sum += factor times some spectrum.
struct SlotProduct {
  double* sum;
  const double* factor;
};
using SlotProductPair = std::array<SlotProduct, 2>;

struct FftTwiddles {
  const double* cosines;
  const double* sines;
};

// Serves every power of two up to the degree that it was built for.
class Fft {
 public:
  explicit Fft(std::size_t max_degree);
  std::size_t max_degree() const noexcept { return max_degree_; }
  FftTwiddles twiddles() const noexcept { return {cosines_.data(), sines_.data()}; }

  // In place: coefficients in, spectrum out.
  void forward(Spectrum values) const;
  // In place: spectrum in, coefficients over inverse_scale() out.
  void inverse(Spectrum values) const;
  // These spare passes over memory. In: degree 2 or more, and integers under 2^51.
  void forward(const std::int64_t* integers, Spectrum out) const;
  void add_products(const std::int64_t* integers, const SlotProductPair& products,
                    Spectrum scratch) const;
  void inverse_of_product(const double* a, const double* b, Spectrum out) const;
  static double inverse_scale(std::size_t degree) noexcept {
    return degree == 1 ? 1 : 2 / static_cast<double>(degree);
  }

  // f = even(X^2) + X odd(X^2), where f has degree 2 or more.
  void split(ConstSpectrum f, Spectrum even, Spectrum odd) const noexcept;
  void merge(ConstSpectrum even, ConstSpectrum odd, Spectrum f) const noexcept;

 private:
  std::size_t max_degree_;
  Buffer<double> cosines_, sines_;
};

void multiply_add_slots(Spectrum sum, const double* a, const double* b);          // sum += a b
void multiply_adjoint_add_slots(Spectrum sum, const double* a, const double* b);  // sum += a b*
// Adds c c* to the lower triangle of a 2 x 2 matrix of spectra, for the column c = [upper; lower].
// In: the degree is 2 or more.
void add_pair_gram(std::span<double> gram, const double* upper, const double* lower);
void add_scaled(std::span<double> sum, const double* values, double scale);
// Each real part x becomes 1 / sqrt(x), and each imaginary part 0. False unless every x > 0.
bool inverse_sqrt_slots(Spectrum values);

}  // namespace postern::detail
