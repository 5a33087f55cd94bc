#pragma once

#include <memory>
#include <utility>

#include "postern/trapdoor/preimage_sampler.hpp"
#include "postern/trapdoor/public_matrix.hpp"

namespace postern {

/// A short T with A [T; I] = G, ready to sample preimages of the default width. Whoever can ask for
/// preimages of chosen targets can invert A. A cheap handle, safe to share between threads; the
/// secret is wiped when the last handle dies.
class Trapdoor {
 public:
  // Moving copies, so that no trapdoor is ever empty.
  Trapdoor(const Trapdoor&) = default;
  Trapdoor& operator=(const Trapdoor&) = default;
  ~Trapdoor() = default;

  const PublicMatrix& public_matrix() const noexcept;
  const TrapdoorParams& params() const noexcept { return public_matrix().params(); }
  /// T = [E; R], the secret itself.
  const ShortMatrix& reveal() const noexcept;

  /// See PreimageSampler.
  ShortMatrix sample_preimage(const Matrix<>& target, Rng& rng) const {
    return sampler_.sample_preimage(target, rng);
  }
  Perturbation sample_perturbation(Rng& rng) const { return sampler_.sample_perturbation(rng); }
  ShortMatrix sample_preimage(const Matrix<>& target, Perturbation&& perturbation, Rng& rng) const {
    return sampler_.sample_preimage(target, std::move(perturbation), rng);
  }

  /// For a larger width or another method. Building one costs a factorisation, so keep it.
  PreimageSampler sampler(const SamplerOptions& options) const { return {secret_, options}; }

  // Not public.
  explicit Trapdoor(std::shared_ptr<const detail::TrapdoorSecret> secret)
      : secret_(std::move(secret)), sampler_(secret_, {}) {}

 private:
  std::shared_ptr<const detail::TrapdoorSecret> secret_;
  PreimageSampler sampler_;
};

struct TrapdoorPair {
  PublicMatrix matrix;
  Trapdoor trapdoor;
};

TrapdoorPair generate_trapdoor(const TrapdoorParams& params, Rng& rng);

namespace detail {

// The trapdoor with these coefficients, and the matrix that it makes of the seed. Throws
// ParameterError if it has the wrong shape or passes the cap.
Trapdoor rebuild_trapdoor(const TrapdoorParams& params, const Seed& seed, ShortMatrix trapdoor);

}  // namespace detail
}  // namespace postern
