// Genise and Micciancio's SampleF_Z, which is also Ducas and Prest's walk in Falcon. A polynomial
// with covariance f is drawn as its odd half, then its even half given the odd one, down to single
// integers. Only the centres change from sample to sample, so the covariances are worked out once.
// Timing: no branch, address, root or division depends on a value.
#pragma once

#include <cstdint>
#include <span>

#include "postern/math/detail/fft.hpp"

namespace postern::detail {

// Continuous leaves are for a caller that rounds the whole sample afterwards.
enum class Leaves : std::uint8_t { rounded, continuous };

class CovarianceTree {
 public:
  // In: the covariance is a positive real in every slot.
  CovarianceTree(const Fft& fft, ConstSpectrum covariance);

  // Of each coefficient given those before it, in the order in which they are drawn.
  std::span<const double> variances() const noexcept { return variances_; }

  // Each leaf is its centre plus its noise, which has the order and the variance above. Writes the
  // sample's coefficients, and replaces the centre's spectrum with that of the sample less the
  // centre. In: rounded leaves are under 2^51.
  void walk(const Fft& fft, Spectrum centre, const double* noise, Leaves leaves,
            double* sample) const;

 private:
  // For each depth, from the root down, one spectrum with the slots of all its nodes end to end.
  Buffer<double> couplings_;
  Buffer<double> variances_;
};

}  // namespace postern::detail
