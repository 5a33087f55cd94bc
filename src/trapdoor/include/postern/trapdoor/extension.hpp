// Preimages and trapdoors for a matrix with more columns. docs/references.md gives the papers,
// docs/notation.md the letters, and docs/trapdoors.md the widths.
#pragma once

#include "postern/lattice/blocks.hpp"
#include "postern/trapdoor/trap_gen.hpp"

namespace postern {
namespace detail {

// Each of these throws ParameterError, with the figures, if its algorithm cannot be right or safe.
void require_left(const PublicMatrix& a, const Matrix<>& b, const Matrix<>& target);
void require_spherical(const PreimageSampler& sampler);
void require_right(const TrapdoorParams& params, const Matrix<>& f, const ShortMatrix& r,
                   const Matrix<>& tag);
// The singular_value_cap of a W with the parent's width, and the preimage_stddev for that cap.
struct ChildWidths {
  double cap;
  Stddev stddev;
};
ChildWidths checked_child_widths(const Trapdoor& parent, const Matrix<>& b);

}  // namespace detail

/// SampleLeft (Agrawal, Boneh and Boyen): a spherical Gaussian x, of the sampler's width s, with
/// [A | B] x = u, where B is the extension and u the target.
///
///     x2 <- Gaussian of width s
///     x1 <- SamplePre(A, u - B x2)
///     x   = [x1; x2]
///
/// Throws ParameterError unless B has at least d k columns that could be uniform: over fewer, such
/// preimages give a trapdoor for A. It refuses an elliptic sampler, whose x SampleRight could not
/// imitate.
inline ShortMatrix sample_left(const PreimageSampler& sampler, const Matrix<>& extension,
                               const Matrix<>& target, Rng& rng) {
  const detail::SamplePre& sample_pre = detail::sample_pre_of(sampler, "SampleLeft");
  detail::require_spherical(sampler);
  detail::require_left(sample_pre.matrix(), extension, target);
  Rng stream = sample_pre.stream_for(rng, {extension, target});

  const ShortMatrix x2 = sample_gaussian(extension.ring().degree(), extension.cols(), target.cols(),
                                         sampler.stddev(), stream, sampler.precision());
  const ShortMatrix x1 = sampler.sample_preimage(target - extension * x2, stream);
  return above(x1, x2);
}
inline ShortMatrix sample_left(const Trapdoor& trapdoor, const Matrix<>& extension,
                               const Matrix<>& target, Rng& rng) {
  return sample_left(trapdoor.sampler(), extension, target, rng);
}

/// SampleRight (Agrawal, Boneh and Boyen), as a trapdoor: for any F and a short R,
///
///     [F | F R + H G] [-R; I] = H G.
///
/// The paper's SampleRight of u is this trapdoor's sample_preimage of u, and cannot be told from
/// sample_left's of the same width. `cap` is a public cap on R's largest singular value.
inline Trapdoor right_trapdoor(const TrapdoorParams& params, const Matrix<>& f,
                               const ShortMatrix& r, const Matrix<>& tag, double cap) {
  detail::require_right(params, f, r, tag);
  return import_trapdoor(params, beside(f, f * r + tag * params.gadget()), -r,
                         {.cap = cap, .tag = tag});
}

/// A trapdoor for [A | B], where B is the extension. It is Micciancio and Peikert's DelTrap, their
/// Algorithm 4, except that the rows which meet B are Gaussian too, where theirs are I:
///
///     W <- SampleLeft with the target G      again, until its largest singular value is under the
///     cap
///
/// So over uniform or hashed columns W shows nothing of its parent, even beside its siblings.
/// Throws ParameterError if sample_left would, or if its preimages would be as wide as q / 2.
inline Trapdoor delegate(const Trapdoor& parent, const Matrix<>& extension, Rng& rng) {
  const TrapdoorParams& params = parent.params();
  const detail::ChildWidths child = detail::checked_child_widths(parent, extension);

  const Matrix<> g = params.gadget().matrix(params.rank());
  const detail::CappedMatrix w =
      detail::draw_under_cap(child.cap, params.ring(), "call delegate again",
                             [&] { return sample_left(parent, extension, g, rng); });
  const PublicMatrix a(detail::kInternal, params, beside(parent.public_matrix(), extension));
  return Trapdoor({a, w, child.stddev});
}

}  // namespace postern
