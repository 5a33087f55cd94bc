#include "postern/trapdoor/public_matrix.hpp"

#include <bit>
#include <optional>
#include <vector>

#include "postern/lattice/blocks.hpp"
#include "postern/lattice/digit_multiplier.hpp"
#include "postern/lattice/hashing.hpp"
#include "postern/lattice/ring_tables.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/parallel.hpp"
#include "postern/trapdoor/linear_map.hpp"
#include "trapdoor_secret.hpp"

namespace postern {
namespace {

using detail::Grid;

Grid expand_seed(const TrapdoorParams& params, const detail::Seed& seed) {
  return detail::expand_uniform(params.ring(), params.rank(),
                                params.trapdoor_rows() - params.rank(),
                                detail::Shake256::for_purpose("public matrix").field(seed))
      .grid();
}

// Writes G - [I | U] T into `tail`, after U.
void hide_gadget(const TrapdoorParams& params, const detail::RingMultiplier& uniform,
                 const detail::IntegerRows& trapdoor, const detail::ShortMultiplier& transformed,
                 Grid& tail) {
  const Ring& ring = params.ring();
  const std::size_t rank = params.rank();
  const std::size_t offset = trapdoor.shape.rows - rank;
  std::optional<detail::DigitMultiplier> product;
  if (ring.degree() > 1) product.emplace(ring, uniform.left(), transformed, rank);

  // A few columns at a time, which stay in the cache from the first pass to the last.
  const detail::Work work{static_cast<double>(tail.shape().size() * tail.limbs()) *
                          (1 + 0.2 * static_cast<double>(offset))};
  const auto negate_columns = [&](std::size_t first, std::size_t count) {
    for (std::size_t row = 0; row < rank; ++row)
      for (const detail::Factor& factor : ring.tables().factors())
        factor.arithmetic().reduce_negated(
            factor.part(tail.entries({row, offset + first}, count)),
            trapdoor.rows(row, 1).values.subspan(first * ring.degree(), count * ring.degree()),
            trapdoor.bound);
    if (product) product->subtract_columns(first, count, tail, offset);
  };
  detail::parallel_pieces(trapdoor.shape.cols,
                          detail::ceil_div(16'384, ring.degree() * tail.limbs()), work,
                          negate_columns);
  if (!product) uniform.accumulate(tail, detail::Sign::minus, trapdoor.rows(rank, offset), offset);
  params.gadget().add_matrix(tail, offset, params.dropped_digits());
}

void absorb_params(detail::Shake256& hash, const TrapdoorParams& params) {
  hash.field(params.ring().degree()).field(params.rank()).field(params.ring().moduli().size());
  hash.field(params.dropped_digits()).field(params.trapdoor_rows());
  hash.field(static_cast<std::uint64_t>(params.construction()));
  for (const Integer& modulus : params.ring().moduli()) hash.field(modulus.to_string());
  hash.field(params.gadget().base().to_string()).field(params.squared_norm_bound().to_string());
  for (const double width :
       {params.trapdoor_stddev().value(), params.trapdoor_cap(), params.stddev().value()})
    hash.field(std::bit_cast<std::uint64_t>(width));
}

}  // namespace

using detail::LinearMap;

struct PublicMatrix::State {
  State(const TrapdoorParams& params_in, Grid matrix)
      : params(params_in),
        whole(std::make_shared<const LinearMap>(params.ring(), false, std::move(matrix))) {}

  // fill(U, tail) writes the columns after U.
  template <class Fill>
  State(const TrapdoorParams& params_in, const detail::Seed& seed_in, const Fill& fill)
      : params(params_in),
        seed(seed_in),
        head(std::make_shared<const LinearMap>(params.ring(), true, expand_seed(params, seed_in))) {
    Grid tail({params.rank(), params.columns() - params.rank(), params.ring().degree()},
              params.ring().tables().limbs());
    tail.set_block({}, head->rest().left());
    fill(head->rest(), tail);
    whole = std::make_shared<const LinearMap>(params.ring(), true, std::move(tail));
  }

  TrapdoorParams params;
  std::optional<detail::Seed> seed;
  std::shared_ptr<const LinearMap> head;  // [I | U], if there is a seed.
  std::shared_ptr<const LinearMap> whole;
  detail::Lazy<detail::Digest> digest;
};

PublicMatrix::PublicMatrix(const TrapdoorParams& params, const detail::Seed& seed,
                           const Matrix<>& block) {
  detail::require_same_ring(params.ring(), block.ring());
  detail::require_same_shape(block.grid().shape(),
                             {params.rank(), params.trapdoor_columns(), params.ring().degree()});
  state_ =
      std::make_shared<const State>(params, seed, [&](const detail::RingMultiplier&, Grid& tail) {
        tail.set_block({0, params.trapdoor_rows() - params.rank()}, block.grid());
      });
}

PublicMatrix::PublicMatrix(const TrapdoorParams& params, const detail::Seed& seed,
                           const ShortMatrix& trapdoor, const detail::ShortMultiplier& transformed)
    : state_(std::make_shared<const State>(
          params, seed, [&](const detail::RingMultiplier& uniform, Grid& tail) {
            hide_gadget(params, uniform, trapdoor.view(), transformed, tail);
          })) {}

PublicMatrix::PublicMatrix(const TrapdoorParams& params, Matrix<> whole) {
  detail::require_rows(params, whole, "the matrix");
  state_ = std::make_shared<const State>(params, std::move(whole).grid());
}

const TrapdoorParams& PublicMatrix::params() const noexcept { return state_->params; }
std::size_t PublicMatrix::cols() const noexcept { return whole().shape().cols; }
const std::optional<detail::Seed>& PublicMatrix::seed() const noexcept { return state_->seed; }
const LinearMap& PublicMatrix::whole() const noexcept { return *state_->whole; }

std::shared_ptr<const LinearMap> PublicMatrix::first_columns(std::size_t count) const {
  if (count == cols()) return state_->whole;
  if (state_->head && count == state_->head->shape().cols) return state_->head;
  const std::size_t identity = whole().identity_columns();
  const Grid& rest = whole().rest().left();
  return std::make_shared<const LinearMap>(ring(), identity != 0,
                                           rest.block({}, rows(), count - identity, rest.limbs()));
}

Matrix<> PublicMatrix::block() const {
  const Grid& rest = whole().rest().left();
  const std::size_t count = params().trapdoor_columns();
  return {ring(), rest.block({0, rest.shape().cols - count}, rows(), count, rest.limbs())};
}

const detail::Digest& PublicMatrix::digest() const {
  return state_->digest.get([&] {
    auto hash = detail::Shake256::for_purpose("public digest");
    absorb_params(hash, params());
    hash.field(seed() ? std::span<const std::byte>(*seed()) : std::span<const std::byte>());
    hash.field(detail::residue_digests(whole().rest().left()));
    detail::Digest digest;
    hash.squeeze(digest);
    return digest;
  });
}

Matrix<> PublicMatrix::matrix() const {
  const Matrix<> rest(ring(), whole().rest().left());
  return whole().identity_columns() == 0 ? rest : beside(Matrix<>::identity(ring(), rows()), rest);
}

Matrix<> PublicMatrix::operator*(const ShortMatrix& x) const {
  return {ring(), whole().apply(x.view())};
}

bool operator==(const PublicMatrix& a, const PublicMatrix& b) {
  return a.state_ == b.state_ || (a.params() == b.params() && a.matrix() == b.matrix());
}

}  // namespace postern
