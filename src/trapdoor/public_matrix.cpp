#include "postern/trapdoor/public_matrix.hpp"

#include <bit>
#include <optional>
#include <vector>

#include "postern/lattice/ring_multiplier.hpp"
#include "postern/lattice/ring_tables.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/parallel.hpp"

namespace postern {
namespace {

using detail::Grid;

Grid expand_seed(const TrapdoorParams& params, const detail::Seed& seed) {
  return detail::expand_uniform(params.ring(), params.rank(), params.rank(),
                                detail::Shake256::for_purpose("public matrix").field(seed))
      .grid();
}

// Writes G - (U R + E) into `tail`, after U.
void hide_gadget(const TrapdoorParams& params, const detail::RingMultiplier& uniform,
                 const detail::IntegerRows& trapdoor, Grid& tail) {
  const std::size_t rank = params.rank();
  const std::size_t row_size = trapdoor.shape.cols * trapdoor.shape.degree;
  const detail::Work work{static_cast<double>(tail.shape().size() * tail.limbs()) / 2};
  for (std::size_t row = 0; row < rank; ++row) {
    detail::parallel_pieces(row_size, 16'384, work, [&](std::size_t first, std::size_t count) {
      const auto out = tail.entries({row, rank}, trapdoor.shape.cols).subspan(first, count);
      for (const detail::Factor& factor : params.ring().tables().factors())
        factor.arithmetic().reduce_negated(
            factor.part(out), trapdoor.rows(row, 1).values.subspan(first, count), trapdoor.bound);
    });
  }
  uniform.accumulate(tail, detail::Sign::minus, trapdoor.rows(rank, rank), rank);
  params.gadget().add_matrix(tail, rank);
}

void absorb_params(detail::Shake256& hash, const TrapdoorParams& params) {
  hash.field(params.ring().degree()).field(params.rank()).field(params.ring().moduli().size());
  for (const Integer& modulus : params.ring().moduli()) hash.field(modulus.to_string());
  hash.field(params.gadget().base().to_string()).field(params.squared_norm_bound().to_string());
  for (const double width :
       {params.trapdoor_stddev().value(), params.trapdoor_cap(), params.stddev().value()})
    hash.field(std::bit_cast<std::uint64_t>(width));
}

// SHA-256 of each 256 KiB of the limbs, as 64-bit little-endian words, so that threads can share
// it.
void absorb_residues(detail::Shake256& hash, const Grid& grid) {
  constexpr std::size_t kLeafWords = 32'768;
  const std::span words(grid.all().data, grid.shape().size() * grid.limbs());
  std::vector<detail::Digest> leaves(detail::ceil_div(words.size(), kLeafWords));
  detail::parallel_pieces(
      words.size(), kLeafWords, detail::Work{4.0 * static_cast<double>(words.size())},
      [&](std::size_t first, std::size_t count) {
        leaves[first / kLeafWords] = detail::sha256(std::as_bytes(words.subspan(first, count)));
      });
  hash.field(std::as_bytes(std::span(leaves)));
}

}  // namespace

struct PublicMatrix::State {
  // fill(uniform, tail) writes the columns after U.
  template <class Fill>
  State(const TrapdoorParams& params_in, const detail::Seed& seed_in, const Fill& fill)
      : params(params_in),
        seed(seed_in),
        uniform(params.ring(), expand_seed(params, seed)),
        tail(params.ring(), [&] {
          Grid grid({params.rank(), params.columns() - params.rank(), params.ring().degree()},
                    uniform.left().limbs());
          grid.set_block({}, uniform.left());
          fill(uniform, grid);
          return grid;
        }()) {}

  TrapdoorParams params;
  detail::Seed seed;
  detail::RingMultiplier uniform, tail;
  detail::Lazy<detail::Digest> digest;
};

PublicMatrix::PublicMatrix(const TrapdoorParams& params, const detail::Seed& seed,
                           const Matrix<>& block) {
  const std::size_t rank = params.rank();
  detail::require_same_ring(params.ring(), block.ring());
  detail::require_same_shape(block.grid().shape(),
                             {rank, params.columns() - 2 * rank, params.ring().degree()});
  state_ = std::make_shared<const State>(
      params, seed,
      [&](const detail::RingMultiplier&, Grid& tail) { tail.set_block({0, rank}, block.grid()); });
}

PublicMatrix::PublicMatrix(const TrapdoorParams& params, const detail::Seed& seed,
                           const ShortMatrix& trapdoor)
    : state_(std::make_shared<const State>(params, seed,
                                           [&](const detail::RingMultiplier& uniform, Grid& tail) {
                                             hide_gadget(params, uniform, trapdoor.view(), tail);
                                           })) {}

const TrapdoorParams& PublicMatrix::params() const noexcept { return state_->params; }
const detail::Seed& PublicMatrix::seed() const noexcept { return state_->seed; }
const detail::RingMultiplier& PublicMatrix::uniform() const noexcept { return state_->uniform; }
const detail::RingMultiplier& PublicMatrix::tail() const noexcept { return state_->tail; }

Matrix<> PublicMatrix::block() const {
  const Grid& grid = tail().left();
  return {ring(), grid.block({0, rows()}, rows(), cols() - 2 * rows(), grid.limbs())};
}

const detail::Digest& PublicMatrix::digest() const {
  return state_->digest.get([&] {
    auto hash = detail::Shake256::for_purpose("public digest");
    absorb_params(hash, params());
    absorb_residues(hash.field(seed()), tail().left());
    detail::Digest digest;
    hash.squeeze(digest);
    return digest;
  });
}

Matrix<> PublicMatrix::matrix() const {
  Grid grid = detail::zero_residues(ring(), rows(), cols());
  for (std::size_t row = 0; row < rows(); ++row)
    for (const detail::Factor& factor : ring().tables().factors())
      factor.part(grid.entries({row, row})).data[0] = 1;
  grid.set_block({0, rows()}, tail().left());
  return {ring(), std::move(grid)};
}

Matrix<> PublicMatrix::operator*(const ShortMatrix& x) const {
  detail::require_product_shapes({rows(), cols(), ring().degree()}, x.grid().shape());
  Grid product = detail::reduce_integers(ring(), x.view().rows(0, rows()));
  tail().accumulate(product, detail::Sign::plus, x.view().rows(rows(), cols() - rows()));
  return {ring(), std::move(product)};
}

}  // namespace postern
