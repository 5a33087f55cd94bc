#include "postern/trapdoor/trapdoor.hpp"

#include "postern/lattice/blocks.hpp"
#include "postern/lattice/inverse.hpp"
#include "postern/support/error.hpp"

namespace postern {
namespace detail {

TrapdoorTag::TrapdoorTag(const TrapdoorParams& params, const Matrix<>& h) {
  require_any_target(params, "tags");
  require_same_ring(params.ring(), h.ring());
  if (h.rows() != params.rank() || h.cols() != params.rank())
    throw ParameterError(concat("a ", h.rows(), " x ", h.cols(), " tag does not suit rank ",
                                params.rank(), "; make it ", params.rank(), " x ", params.rank()));
  // The identity has one form, so that a key samples alike however it came by that tag.
  if (h != matrix(params)) pair_ = {h, to_ntt(inverse(h))};
}

Matrix<> TrapdoorTag::times(Matrix<> v) const { return pair_ ? pair_->value * v : std::move(v); }

Matrix<> TrapdoorTag::inverse_times(Matrix<> v) const {
  return pair_ ? to_coeff(pair_->inverse * to_ntt(std::move(v))) : std::move(v);
}

Matrix<> TrapdoorTag::times_inverse(Matrix<> w) const {
  return pair_ ? to_coeff(to_ntt(std::move(w)) * pair_->inverse) : std::move(w);
}

TrapdoorSecret::TrapdoorSecret(const PublicMatrix& matrix, const CappedMatrix& top, Stddev least,
                               TrapdoorTag tag)
    : a(matrix),
      w{top, matrix.cols() - top.rows()},
      h(std::move(tag)),
      stddev(least),
      head(matrix.first_cols(Identity{}, top.rows())) {}

}  // namespace detail

using detail::kInternal;
using detail::secret_of;

namespace {

const detail::ShortFactor& factor_of(const Trapdoor& trapdoor) {
  if (detail::is_ntru(trapdoor.params()))
    throw ParameterError("an NTRU trapdoor has no T or W; call short_basis for its secret");
  return secret_of(trapdoor).w;
}

}  // namespace

Trapdoor::Trapdoor(detail::TrapdoorSecret secret)
    : sampler_(detail::Handle<detail::FamilySampler>(std::make_shared<const detail::SamplePre>(
          detail::Handle<detail::TrapdoorSecret>::make(std::move(secret)), SamplerOptions()))) {}

Matrix<> Trapdoor::tag() const { return secret_of(*this, "tags").h.matrix(params()); }

const ShortMatrix& Trapdoor::reveal() const {
  const detail::ShortFactor& w = factor_of(*this);
  if (is_dense())
    throw ParameterError(detail::concat("a dense trapdoor has no T, since all ",
                                        public_matrix().cols(),
                                        " rows of its W are secret; call reveal_whole for W"));
  return w.top.matrix();
}

ShortMatrix Trapdoor::reveal_whole() const {
  const ShortMatrix& top = factor_of(*this).top.matrix();
  return is_dense() ? top : above(top, ShortMatrix::identity(top.degree(), top.cols()));
}

Trapdoor Trapdoor::with_tag(const Matrix<>& new_tag) const {
  detail::TrapdoorSecret retagged = secret_of(*this, "tags");
  retagged.h = {params(), new_tag};
  const std::size_t first = retagged.w.top.rows();
  if (retagged.w.identity_rows == 0)
    throw ParameterError("a dense trapdoor has no gadget block to retag; tag its parent instead");
  Matrix<> matrix = public_matrix().matrix();
  matrix.add_block(0, first, detail::TruncatedGadget(params()).after(new_tag - tag()));
  retagged.a = {kInternal, params(), std::move(matrix)};
  return Trapdoor(std::move(retagged));
}

}  // namespace postern
