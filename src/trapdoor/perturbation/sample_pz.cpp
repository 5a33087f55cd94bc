// Genise and Micciancio's SampleP_Z, with a CovarianceTree for the SampleF_Z of each row.
//
// Steps are named as in postern/trapdoor/reference/sample_pz.hpp. This file is the call of
// Sample2_Z that ends SampleP_Z; the caller has drawn q and found the centre c.
#include <algorithm>
#include <cmath>
#include <vector>

#include "perturbation/correlated_sampler.hpp"
#include "postern/math/detail/covariance_tree.hpp"
#include "postern/math/detail/limbs.hpp"

namespace postern::detail {
namespace {

class SamplePz final : public CorrelatedSampler {
 public:
  explicit SamplePz(const Covariance& covariance)
      : field_(covariance.field),
        wide_(covariance.is_wide()),
        rounding_(covariance.rounding(), covariance.precision) {
    const double rounding = covariance.rounding().value();
    // The covariances of the outer Sample2_Z, for any number of rows and from the first row down:
    // Schur complements, one row at a time, read off the Cholesky factor.
    const SlotMatrix factor = covariance.factor_without(wide_ ? rounding : 0);
    covariance.factor_without(rounding);  // Refuses a leaf narrower than its rounding.
    const double rounded = wide_ ? 0 : kEta * kEta;
    widths_ = Buffer<double>(factor.shape().rows * field_.degree());
    for (std::size_t row = 0; row < factor.shape().rows; ++row) {
      const FieldElement pivot(kInternal, field_, factor(row, row));
      const FieldElement inverse = pivot.inverse();
      trees_.emplace_back(fft_of(field_), (pivot * pivot).spectrum(kInternal));
      std::ranges::transform(trees_.back().variances(), &widths_[row * field_.degree()],
                             [&](double variance) { return std::sqrt(variance - rounded); });
      for (std::size_t below = row + 1; below < factor.shape().rows; ++below)
        couplings_.push_back(FieldElement(kInternal, field_, factor(below, row)) * inverse);
    }
  }

  // The outer Sample2_Z: SampleF_Z for each row, whose sample then moves the centres below it.
  void sample(std::span<double> centres, LimbSpan out, Rng& rng) const override {
    const std::size_t degree = field_.degree();
    SlotMatrix spectra = SlotMatrix::zeroed({trees_.size(), 1, degree});
    for (std::size_t row = 0; row < trees_.size(); ++row) {
      std::copy_n(&centres[row * degree], degree, spectra(row).data());
      fft_of(field_).forward(spectra(row));
    }
    Buffer<double> normals(wide_ ? centres.size() : 2 * centres.size());
    const std::span noise = std::span(normals).subspan(centres.size());
    sample_normal(normals.subspan(0, centres.size()), rng, rounding_.precision());
    rounding_.level(0).draw(noise, rounding_.precision(), rng);
    // A leaf's width is secret, so a normal value brings most of it, and a Level the last eta.
    for (std::size_t i = 0; i < centres.size(); ++i) normals[i] *= widths_[i];
    add_scaled(normals.subspan(0, noise.size()), noise.data(), 1);

    auto coupling = couplings_.begin();
    for (std::size_t row = 0; row < trees_.size(); ++row) {
      trees_[row].walk(fft_of(field_), spectra(row), &normals[row * degree],
                       wide_ ? Leaves::continuous : Leaves::rounded, &centres[row * degree]);
      for (std::size_t below = row + 1; below < trees_.size(); ++below)
        multiply_add_slots(spectra(below), coupling++->spectrum(kInternal).data(),
                           spectra(row).data());
    }
    wide_ ? rounding_.sample(centres.data(), out, rng) : round_doubles(centres, 1, out.data);
  }

 private:
  Field field_;
  bool wide_;
  Ladder rounding_;
  std::vector<CovarianceTree> trees_;
  Buffer<double> widths_;  // What the rounding leaves to each leaf of each tree.
  std::vector<FieldElement> couplings_;
};

}  // namespace

std::unique_ptr<const CorrelatedSampler> make_sample_pz(const Covariance& covariance) {
  return std::make_unique<const SamplePz>(covariance);
}

}  // namespace postern::detail
