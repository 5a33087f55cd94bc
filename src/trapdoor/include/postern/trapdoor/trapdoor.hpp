#pragma once

#include <optional>
#include <utility>

#include "postern/trapdoor/preimage_sampler.hpp"
#include "postern/trapdoor/public_matrix.hpp"

namespace postern {

/// The secret that samples short preimages under a matrix A. In the gadget family it is a short W
/// with A W = H G for an invertible tag H, and key generation makes W = [T; I] and H = 1. In the
/// NTRU family it is a basis, which short_basis returns. Whoever can ask for preimages of chosen
/// targets can invert A. A cheap handle, safe to share between threads; the secret is wiped when
/// the last handle dies.
class Trapdoor {
 public:
  const PublicMatrix& public_matrix() const noexcept { return family().matrix(); }
  const TrapdoorParams& params() const noexcept { return sampler_.params(); }
  /// Whether W is held whole, and not as [T; I]: after delegation, or the import of a W.
  bool is_dense() const noexcept { return family().is_dense(); }
  /// The secret T of W = [T; I]. Throws ParameterError for a dense or an NTRU trapdoor, which has
  /// none.
  const ShortMatrix& reveal() const;
  /// The secret W, of m rows, for any trapdoor of the gadget family.
  ShortMatrix reveal_whole() const;
  /// The public cap on the largest singular value of T, or of a dense W, and the width that follows
  /// from that. They are the parameters' for a generated trapdoor, and larger for a delegated one.
  double cap() const noexcept { return family().cap(); }
  Stddev stddev() const noexcept { return sampler_.stddev(); }
  /// B for that width and this matrix's columns, which nearly every preimage meets.
  double norm_bound() const { return sampler_.norm_bound(); }
  Matrix<> tag() const;

  /// See PreimageSampler.
  ShortMatrix sample_preimage(Target target, Rng& rng) const {
    return sampler_.sample_preimage(target, rng);
  }
  Perturbation sample_perturbation(Rng& rng) const { return sampler_.sample_perturbation(rng); }
  ShortMatrix sample_preimage(Target target, Perturbation&& perturbation, Rng& rng) const {
    return sampler_.sample_preimage(target, std::move(perturbation), rng);
  }
  ShortMatrix sample_preimage(Target target, const Poly<>& tag, Rng& rng) const {
    return sampler_.sample_preimage(target, tag, rng);
  }
  ShortMatrix sample_preimage(Target target, const Poly<>& tag, Perturbation&& perturbation,
                              Rng& rng) const {
    return sampler_.sample_preimage(target, tag, std::move(perturbation), rng);
  }

  const PreimageSampler& sampler() const noexcept { return sampler_; }
  /// For a larger width, two widths, other methods or another precision. Building one costs a
  /// factorisation, so keep it.
  PreimageSampler sampler(const SamplerOptions& options) const {
    return PreimageSampler(family().with_options(options));
  }

  /// The same T as a trapdoor for A + [0 | (tag - H) G]. The tag is d x d, and must be invertible.
  /// For a tag that serves one preimage, sample_preimage is much cheaper.
  Trapdoor with_tag(const Matrix<>& tag) const;

  /// @cond Internal
  explicit Trapdoor(detail::TrapdoorSecret secret);
  Trapdoor(detail::Internal, const PreimageSampler& sampler) : sampler_(sampler) {}
  /// @endcond

 private:
  const detail::FamilySampler& family() const noexcept { return detail::family_of(sampler_); }

  PreimageSampler sampler_;
};

/// For import_trapdoor.
struct ImportOptions {
  /// A public cap on the largest singular value; by default the parameters'. The width of preimages
  /// follows from it, so one computed from the trapdoor itself would leak.
  std::optional<double> cap{};
  std::optional<Matrix<>> tag{};  ///< H; by default 1.
};

/// A trapdoor made elsewhere, for a matrix of d rows and any m columns. `trapdoor` has d k columns,
/// and is T if it has m - d k rows, or W if it has m. Throws ParameterError unless A W = H G and
/// the cap holds. For NTRU, the matrix is [1, h] and `trapdoor` is the basis [g, G; -f, -F]. It
/// must have f G - g F = q and keep to the parameters' cap, and there are no options.
Trapdoor import_trapdoor(const TrapdoorParams& params, const Matrix<>& matrix, ShortMatrix trapdoor,
                         const ImportOptions& options = {});

namespace detail {

inline const TrapdoorSecret& secret_of(const Trapdoor& trapdoor,
                                       std::string_view operation = "a gadget's algorithm") {
  return sample_pre_of(trapdoor.sampler(), operation).secret();
}

// About the bytes that a trapdoor holds, where T or W has this shape.
double trapdoor_memory(const TrapdoorParams& params, const Shape& top, double cap);
void require_memory_for(const TrapdoorParams& params, const Shape& top, double cap);

// On the coefficients of a Gaussian matrix that has this cap.
Integer bound_for_cap(const Shape& top, double cap);
// The generated trapdoor with these coefficients, and the matrix that it makes of the seed.
Trapdoor rebuild_trapdoor(const TrapdoorParams& params, const Seed& seed, ShortMatrix trapdoor);
// import_trapdoor at a width that was decided before.
Trapdoor rebuild_trapdoor(const PublicMatrix& matrix, ShortMatrix trapdoor, double cap,
                          Stddev stddev, const std::optional<Matrix<>>& tag);

}  // namespace detail
}  // namespace postern
