#include "postern/trapdoor/extension.hpp"

#include "extension_check.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/widths.hpp"
#include "trapdoor_secret.hpp"

namespace postern {

using detail::concat;
using detail::kInternal;
using detail::require_rows;

ShortMatrix sample_left(const PreimageSampler& sampler, const Matrix<>& extension,
                        const Matrix<>& target, Rng& rng) {
  require_rows(sampler.params(), target, "the target");
  detail::require_exact(sampler.params(), "chosen targets");
  detail::require_hiding_extension(sampler.public_matrix(kInternal), extension);
  Rng stream = sampler.stream_for(kInternal, rng, {extension, target});
  const ShortMatrix lower =
      sample_gaussian(extension.ring(), extension.cols(), target.cols(), sampler.stddev(), stream);
  return above(sampler.sample_preimage(target - extension * lower, stream), lower);
}

Trapdoor right_trapdoor(const TrapdoorParams& params, const Matrix<>& f, const ShortMatrix& r,
                        const Matrix<>& tag, double cap) {
  require_rows(params, f, "F");
  require_rows(params, tag, "the tag");
  if (r.rows() != f.cols() || r.cols() != params.trapdoor_cols() || tag.cols() != params.rank())
    throw ParameterError(concat("R is ", r.rows(), " x ", r.cols(), " and the tag ", tag.rows(),
                                " x ", tag.cols(), "; make R ", f.cols(), " x ",
                                params.trapdoor_cols(), " and the tag square"));
  return import_trapdoor(params, beside(f, f * r + tag * params.gadget()), -r,
                         {.cap = cap, .tag = tag});
}

// The child's columns are preimages of G's, so it is dense and has the tag 1.
Trapdoor delegate(const Trapdoor& parent, const Matrix<>& extension, Rng& rng) {
  const TrapdoorParams& params = parent.params();
  detail::require_exact(params, "delegation");
  detail::require_hiding_extension(parent.public_matrix(), extension);
  const PublicMatrix matrix(kInternal, params, beside(parent.public_matrix().matrix(), extension));
  const double cap = singular_value_cap(params.ring().degree(), matrix.cols(),
                                        params.trapdoor_cols(), parent.stddev());
  const Stddev stddev = preimage_stddev(params.gadget(), cap);
  if (const Integer width = Integer::from_double(stddev.value());
      2 * width >= params.ring().modulus())
    throw ParameterError(concat("this delegation is too deep for q = ", params.ring().modulus(),
                                ": preimages would widen from ", parent.stddev().value(), " to ",
                                stddev.value(), "; choose a modulus well over ",
                                width.bit_length() + 1, " bits, or a smaller base"));
  detail::require_memory_for(params,
                             {matrix.cols(), params.trapdoor_cols(), params.ring().degree()}, cap);

  const Matrix<> gadget = params.gadget().matrix(params.rank());
  for (int draw = 0; draw < detail::kTrapdoorDraws; ++draw)
    if (const auto child =
            detail::try_trapdoor(matrix, sample_left(parent, extension, gadget, rng), cap, stddev))
      return *child;
  throw ParameterError(
      concat("none of ", detail::kTrapdoorDraws, " delegated trapdoors met the cap ", cap));
}

}  // namespace postern
