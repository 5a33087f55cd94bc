// The perturbation p of a preimage. reference/sample_pz.hpp has the algorithm as it is printed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "postern/trapdoor/detail/trapdoor_secret.hpp"

namespace postern {
namespace detail {
class FamilySampler;
}  // namespace detail

/// How the part of a perturbation that depends on the trapdoor is drawn. All give one distribution.
/// For NTRU the first is the hybrid sampler, and the second Falcon's tree, which also serves the
/// imported keys that the first cannot.
enum class PerturbationMethod : std::uint8_t {
  slots,      ///< A Cholesky factor in each FFT slot, then rounding. The fastest.
  sample_pz,  ///< Genise and Micciancio's recursive SampleP_Z.
  cholesky,   ///< One dense real factor over all coefficients, then rounding. For comparison.
};

/// For Trapdoor::sampler.
struct SamplerOptions {
  /// The width of a preimage, or of an elliptic one's top. The default is the least that hides the
  /// trapdoor.
  std::optional<Stddev> stddev{};
  PerturbationMethod method = PerturbationMethod::slots;
  /// Gives the bottom of a preimage, its last d k polynomials, a narrow width of its own. It needs
  /// W = [T; I], and no approximate trapdoor. Elliptic parameters imply it.
  bool elliptic = false;
  /// That width, by default the parameters' or about 1.5 alpha. Setting it implies `elliptic`. A
  /// narrower bottom needs a wider top.
  std::optional<Stddev> bottom_stddev{};
  GadgetMethod gadget_method = GadgetMethod::klein;
  /// The default is high for NTRU and for the parameters of a named set, and otherwise standard.
  std::optional<Precision> precision{};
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
  friend class detail::FamilySampler;
  struct State;
  explicit Perturbation(std::unique_ptr<State> state) noexcept;
  State& usable() const;

  std::unique_ptr<State> state_;
};

namespace detail {

Precision default_precision(const TrapdoorParams& params);
// By default `least`. Throws ParameterError if it is narrower.
Stddev checked_width(std::optional<Stddev> chosen, Stddev least);

// SampleP: a discrete Gaussian with the covariance s^2 I - alpha^2 W W*. With two widths,
// diag(s_t^2 I, s_b^2 I) takes the place of s^2 I. A cheap handle.
class PerturbationSampler {
 public:
  struct Parts {
    ShortMatrix p;
    Matrix<> image;  // H^-1 A p
  };

  // Throws ParameterError if a width is too small to hide the trapdoor.
  PerturbationSampler(const Handle<TrapdoorSecret>& secret, const SamplerOptions& options);

  Stddev stddev() const noexcept;         // s, or s_t.
  Stddev bottom_stddev() const noexcept;  // s, or s_b.
  Precision precision() const noexcept;

  // It draws from `stream` as it is, so that must never recur for another target.
  Parts sample(Rng& stream) const;

 private:
  struct State;
  Handle<State> state_;
};

}  // namespace detail
}  // namespace postern
