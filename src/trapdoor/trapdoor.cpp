#include "postern/trapdoor/trapdoor.hpp"

#include <optional>

#include "postern/lattice/ring_tables.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/error.hpp"
#include "trapdoor_secret.hpp"

namespace postern {
namespace {

using detail::concat;

detail::Shape trapdoor_shape(const TrapdoorParams& params) {
  return {2 * params.rank(), params.columns() - 2 * params.rank(), params.ring().degree()};
}

// Nothing if the largest singular value of T passes the cap, that is, unless S^2 I - T T* > 0.
std::optional<Trapdoor> accept(const TrapdoorParams& params, const detail::Seed& seed,
                               ShortMatrix trapdoor) {
  const double cap = params.trapdoor_cap();
  detail::ShortMultiplier multiplier(params.ring().tables().field(), trapdoor.view(), cap);
  detail::SlotMatrix gram = multiplier.gram();
  if (!gram.cholesky_of_difference(cap * cap, 1)) return std::nullopt;
  const PublicMatrix matrix(params, seed, trapdoor);
  return Trapdoor(std::make_shared<const detail::TrapdoorSecret>(
      detail::TrapdoorSecret{matrix, std::move(trapdoor), std::move(multiplier), std::move(gram)}));
}

}  // namespace

const PublicMatrix& Trapdoor::public_matrix() const noexcept { return secret_->matrix; }
const ShortMatrix& Trapdoor::reveal() const noexcept { return secret_->trapdoor; }

TrapdoorPair generate_trapdoor(const TrapdoorParams& params, Rng& rng) {
  const detail::Shape shape = trapdoor_shape(params);
  // T and its FFT, and A, half as large, with its NTT.
  detail::require_memory(8.0 * static_cast<double>(shape.size()) *
                             static_cast<double>(2 + params.ring().tables().limbs()),
                         concat("a trapdoor of ", shape));
  detail::Seed seed;
  rng.fill(seed);
  constexpr int kDraws = 200;
  for (int draw = 0; draw < kDraws; ++draw) {
    const auto trapdoor = accept(
        params, seed,
        sample_gaussian(params.ring(), shape.rows, shape.cols, params.trapdoor_stddev(), rng));
    if (trapdoor) return {trapdoor->public_matrix(), *trapdoor};
  }
  throw ParameterError(concat(
      "none of ", kDraws, " trapdoors of width ", params.trapdoor_stddev().value(), " met the cap ",
      params.trapdoor_cap(), "; raise the cap, or leave it to the default"));
}

Trapdoor detail::rebuild_trapdoor(const TrapdoorParams& params, const Seed& seed,
                                  ShortMatrix trapdoor) {
  require_same_shape(trapdoor.grid().shape(), trapdoor_shape(params));
  // No coefficient exceeds the largest singular value, and a measured bound is at most twice one.
  const bool plausible =
      trapdoor.view().bound.to_double() <=
      2 * params.trapdoor_cap() + gaussian_bound(params.trapdoor_stddev()).to_double();
  if (const auto result = plausible ? accept(params, seed, std::move(trapdoor)) : std::nullopt)
    return *result;
  throw ParameterError(concat("the trapdoor's largest singular value passes the cap ",
                              params.trapdoor_cap(),
                              ", so preimages would leak it; make a new one"));
}

}  // namespace postern
