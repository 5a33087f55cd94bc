#pragma once

#include <string_view>

#include "postern/trapdoor/sample_pre.hpp"
#include "postern/trapdoor/target.hpp"

namespace postern {

/// Samples x with A x = u from a discrete Gaussian: spherical, or elliptic with two widths.
/// Trapdoor::sampler makes one. A cheap handle, safe to share between threads that each have their
/// own Rng.
///
/// A replayed Rng shows nothing of the trapdoor: each draw is also keyed by the trapdoor, the tag,
/// the options and the target.
class PreimageSampler {
 public:
  const TrapdoorParams& params() const noexcept { return family_->matrix().params(); }
  /// The width of the top of x, and that of its last d k polynomials. They differ only if the
  /// sampler is elliptic.
  Stddev stddev() const noexcept { return family_->settings().stddev; }
  Stddev bottom_stddev() const noexcept { return family_->settings().bottom_stddev; }
  Precision precision() const noexcept { return family_->settings().precision; }
  /// B for these widths. Most columns of a preimage meet it, so check each one, and draw again.
  double norm_bound() const { return family_->norm_bound(); }

  /// One column of x for each column of the target. Columns are independent: they are shared among
  /// the threads, and working memory does not grow with their number.
  ShortMatrix sample_preimage(Target target, Rng& rng) const;

  /// The same in two steps, for a target of one column. The first knows no target, so it adds the
  /// system's entropy to `rng`, and no seed reproduces the result.
  Perturbation sample_perturbation(Rng& rng) const { return family_->perturb_offline(rng); }
  ShortMatrix sample_preimage(Target target, Perturbation&& perturbation, Rng& rng) const;

  /// Both of those under the tag h I: x is a preimage under A + [0 | (h I - H) G], the matrix that
  /// Trapdoor::with_tag would build. A perturbation serves any tag. The time may follow h.
  /// Throws ParameterError if h has no inverse, or passes a truncated gadget's tag bound, or if the
  /// trapdoor is dense, approximate or NTRU.
  ShortMatrix sample_preimage(Target target, const Poly<>& tag, Rng& rng) const;
  ShortMatrix sample_preimage(Target target, const Poly<>& tag, Perturbation&& perturbation,
                              Rng& rng) const;

  /// An x of the sampler's widths with A x near the target: the error has the parameters'
  /// error_stddev(). sample_preimage is this with the error added to the first d polynomials.
  ShortMatrix sample_approximate(const UniformTarget& target, Rng& rng) const;

  /// @cond Internal
  explicit PreimageSampler(const detail::Handle<detail::FamilySampler>& family) : family_(family) {}
  const detail::FamilySampler& family(detail::Internal) const noexcept { return *family_; }
  /// @endcond

 private:
  detail::Handle<detail::FamilySampler> family_;
};

namespace detail {
inline const FamilySampler& family_of(const PreimageSampler& sampler) noexcept {
  return sampler.family(kInternal);
}
// Throws ParameterError, naming the operation, unless the family is the gadget's.
const SamplePre& sample_pre_of(const PreimageSampler& sampler, std::string_view operation);
}  // namespace detail

}  // namespace postern
