#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>

#include "postern/lattice/poly.hpp"
#include "postern/math/rng.hpp"
#include "postern/math/stddev.hpp"
#include "postern/trapdoor/target.hpp"

namespace postern {
namespace detail {
struct TrapdoorSecret;
struct SamplerState;
}  // namespace detail

class PublicMatrix;

/// How the part of a perturbation that depends on the trapdoor is drawn. All give one distribution.
enum class PerturbationMethod : std::uint8_t {
  slots,      ///< A Cholesky factor in each FFT slot, then rounding. The fastest.
  sample_pz,  ///< Genise and Micciancio's recursive SampleP_Z.
  cholesky,   ///< One dense real factor over all coefficients, then rounding. For comparison.
};

/// For Trapdoor::sampler.
struct SamplerOptions {
  /// At least the trapdoor's width, which is the default.
  std::optional<Stddev> stddev{};
  PerturbationMethod method = PerturbationMethod::slots;
};

/// The half of a preimage that needs no target. Two preimages from one perturbation would give the
/// trapdoor away, so it cannot be copied or stored, is spent by use, and is void in a forked child.
class Perturbation {
 public:
  Perturbation(Perturbation&& other) noexcept;
  Perturbation& operator=(Perturbation&& other) noexcept;
  ~Perturbation();

  /// @cond Internal
  std::span<const std::byte> nonce(detail::Internal) const;  // Secret, and no other has it.
  ShortMatrix reveal(detail::Internal) const;                // p, for tests of its distribution.
                                                             /// @endcond

 private:
  friend class PreimageSampler;
  struct State;
  explicit Perturbation(std::unique_ptr<State> state) noexcept;
  State& usable() const;

  std::unique_ptr<State> state_;
};

/// Samples x with A x = u from the spherical discrete Gaussian of one width. Trapdoor::sampler
/// makes one. A cheap handle, safe to share between threads that each have their own Rng.
///
/// A replayed Rng shows nothing of the trapdoor: each draw is also keyed by the trapdoor, the tag,
/// the width, the method and the target.
class PreimageSampler {
 public:
  // Moving copies, so that no sampler is ever empty.
  PreimageSampler(const PreimageSampler&) = default;
  PreimageSampler& operator=(const PreimageSampler&) = default;
  ~PreimageSampler() = default;

  const TrapdoorParams& params() const noexcept;
  Stddev stddev() const noexcept;

  /// One column of x for each column of the target. Columns are independent: they are shared among
  /// the threads, and working memory does not grow with their number.
  ShortMatrix sample_preimage(Target target, Rng& rng) const;

  /// The same in two steps, for a target of one column. The first knows no target, so it adds the
  /// system's entropy to `rng`, and no seed reproduces the result.
  Perturbation sample_perturbation(Rng& rng) const;
  ShortMatrix sample_preimage(Target target, Perturbation&& perturbation, Rng& rng) const;

  /// A spherical x with A x near the target: the error has the parameters' error_stddev().
  /// sample_preimage is this with the error added to the first d polynomials.
  ShortMatrix sample_approximate(const UniformTarget& target, Rng& rng) const;

  /// @cond Internal
  PreimageSampler(std::shared_ptr<const detail::TrapdoorSecret> secret,
                  const SamplerOptions& options);
  const PublicMatrix& public_matrix(detail::Internal) const noexcept;
  // A stream that follows `rng`, this sampler's secret and settings, and the inputs.
  Rng stream_for(detail::Internal, Rng& rng,
                 std::initializer_list<std::reference_wrapper<const Matrix<>>> inputs) const;
  // The two steps. They draw from `stream` as it is, so it must never recur for another target.
  Perturbation perturb(detail::Internal, Rng& stream) const;
  ShortMatrix finish(detail::Internal, const Matrix<>& target, Perturbation&& perturbation,
                     Rng& stream, bool exact = true) const;
  /// @endcond

 private:
  std::shared_ptr<const detail::SamplerState> state_;
};

}  // namespace postern
