// Preimages and trapdoors for a matrix with more columns. docs/trapdoors.md has the widths.
#pragma once

#include "postern/trapdoor/trapdoor.hpp"

namespace postern {

/// SampleLeft: a spherical Gaussian x, of the sampler's width, with [A | extension] x = target.
/// Throws ParameterError unless the extension has d k columns that could be uniform: over fewer,
/// such preimages give a trapdoor for A.
ShortMatrix sample_left(const PreimageSampler& sampler, const Matrix<>& extension,
                        const Matrix<>& target, Rng& rng);
inline ShortMatrix sample_left(const Trapdoor& trapdoor, const Matrix<>& extension,
                               const Matrix<>& target, Rng& rng) {
  return sample_left(trapdoor.sampler(), extension, target, rng);
}

/// SampleRight: the trapdoor that a short R gives to [F | F R + tag G], for any F. Its preimages
/// cannot be told from sample_left's of the same width. `cap` is a public cap on R's largest
/// singular value.
Trapdoor right_trapdoor(const TrapdoorParams& params, const Matrix<>& f, const ShortMatrix& r,
                        const Matrix<>& tag, double cap);

/// A trapdoor for [A | extension]. Over uniform or hashed columns it shows nothing of its parent,
/// even beside its siblings. Throws ParameterError if sample_left would, or if its preimages would
/// be as wide as q / 2.
Trapdoor delegate(const Trapdoor& parent, const Matrix<>& extension, Rng& rng);

}  // namespace postern
