#include <algorithm>
#include <cmath>

#include "correlated_sampler.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

// Peikert's convolution: a continuous Gaussian with most of the covariance, drawn slot by slot in
// the FFT domain, then rounded with the rest.
class SlotSampler final : public CorrelatedSampler {
 public:
  explicit SlotSampler(const Covariance& covariance)
      : field_(covariance.field),
        rounding_(covariance.rounding()),
        factor_(covariance.factor_without(rounding_.value())) {}

  void sample(std::span<double> centres, LimbSpan out, Rng& rng) const override {
    const std::size_t rows = factor_.shape().rows;
    const std::size_t degree = field_.degree();
    // The FFT of standard normal coefficients is itself normal, of variance n/2 in each part.
    const double scale = std::sqrt(Fft::inverse_scale(degree));
    SlotMatrix normals({rows, 1, degree});
    sample_normal(normals.all(), rng);
    Buffer<double> shaped(spectrum_size(degree));
    for (std::size_t row = 0; row < rows; ++row) {
      std::ranges::fill(shaped, 0.0);
      for (std::size_t col = 0; col <= row; ++col)
        multiply_add_slots(shaped, factor_(row, col).data(), normals(col).data());
      field_.fft().inverse(shaped);
      add_scaled(centres.subspan(row * degree, degree), shaped.data(), scale);
    }
    sample_integers(rounding_, centres.data(), out, rng);
  }

 private:
  Field field_;
  Stddev rounding_;
  SlotMatrix factor_;
};

}  // namespace

SlotMatrix Covariance::factor_without(double spherical) const {
  auto factor =
      gram->cholesky_of_difference(stddev.value() * stddev.value() - spherical * spherical, weight);
  if (!factor)
    throw ParameterError(concat("preimage width ", stddev.value(),
                                " is too small to hide this trapdoor; choose a larger one"));
  return std::move(*factor);
}

std::unique_ptr<const CorrelatedSampler> make_slot_sampler(const Covariance& covariance) {
  return std::make_unique<const SlotSampler>(covariance);
}

}  // namespace postern::detail
