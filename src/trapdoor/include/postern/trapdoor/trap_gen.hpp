// TrapGen: a matrix that looks uniform, and its trapdoor.
// docs/references.md gives the papers, and docs/notation.md the letters.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "postern/support/detail/declassify.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/detail/ntru.hpp"
#include "postern/trapdoor/trapdoor.hpp"

namespace postern {

/// A matrix to publish, and its trapdoor to keep.
struct TrapdoorPair {
  PublicMatrix matrix;
  Trapdoor trapdoor;
};

namespace detail {

// The first draw() whose largest singular value is under the cap. The width of preimages follows
// from the cap, and so shows nothing of the draw.
template <class Draw>
CappedMatrix draw_under_cap(double cap, const Ring& ring, std::string_view remedy,
                            const Draw& draw) {
  constexpr int kDraws = 200;  // Most draws meet a cap, so this many failures show a wrong one.
  for (int attempt = 0; attempt < kDraws; ++attempt)
    if (const auto capped = CappedMatrix::within(cap, ring, draw())) return *capped;
  throw ParameterError(concat("none of ", kDraws, " trapdoors met the cap ", cap, "; ", remedy));
}

// Gaussian, but for the statistical construction at degree 1: one random bit less another.
inline ShortMatrix sample_trapdoor(const TrapdoorParams& params, Rng& rng) {
  const Shape shape = trapdoor_shape(params);
  if (params.construction() == Construction::computational || shape.degree > 1)
    return sample_key_gaussian(shape, params.trapdoor_stddev(), rng);
  return fill_coefficients(shape, 1, [&](std::span<std::int64_t> values) {
    rng.fill(std::as_writable_bytes(values));
    for (std::int64_t& value : values) value = (value & 1) - ((value >> 1) & 1);
  });
}

// A = [I | U | G - [I | U] T], so that A [T; I] = G.
inline PublicMatrix matrix_of_trapdoor(const TrapdoorParams& params, const Seed& seed,
                                       const CappedMatrix& t) {
  const Matrix<> u = expand_seed(params, seed);
  Matrix<> rest = beside_negated_product(u, t);              // [U | -[I | U] T]
  rest = TruncatedGadget(params).added_to(std::move(rest));  // [U | G - [I | U] T]
  return {kInternal, params, seed, declassified(std::move(rest))};
}

}  // namespace detail

/// TrapGen: Gür et al., Algorithm 1, after Micciancio and Peikert, and El Bansarkhani and Buchmann.
/// There the rank is 1, U is a, and the width is sigma.
///
///     U <- uniform                      expanded from a seed, which is what files store
///     T <- Gaussian                     of the parameters' trapdoor_stddev()
///     A  = [I | U | G - [I | U] T]      at rank 1, [1, a, g - (a r + e)]
///
/// Departures: T is [e; r], the order that Algorithm 2 needs, where the paper lists (r, e). And T
/// is drawn again until its largest singular value is under the parameters' cap.
///
/// The NTRU family has a TrapGen of its own, which docs/ntru.md describes.
inline TrapdoorPair generate_trapdoor(const TrapdoorParams& params, Rng& rng) {
  Rng stream = detail::key_stream("trapdoor", params, rng);
  if (params.family() == TrapdoorFamily::ntru) {
    const Trapdoor basis = detail::generate_ntru_trapdoor(params, stream);
    return {basis.public_matrix(), basis};
  }
  detail::require_memory_for(params, detail::trapdoor_shape(params), params.trapdoor_cap());

  // U <- uniform
  detail::Seed seed_of_u;
  stream.fill(seed_of_u);
  detail::declassify(std::span(seed_of_u));  // Part of the public matrix.
  // T <- Gaussian
  const detail::CappedMatrix t = detail::draw_under_cap(
      params.trapdoor_cap(), params.ring(),
      "raise the cap or lower the trapdoor's width, or leave the cap to the default",
      [&] { return detail::sample_trapdoor(params, stream); });
  // A = [I | U | G - [I | U] T]
  const PublicMatrix a = detail::matrix_of_trapdoor(params, seed_of_u, t);
  return {a, Trapdoor({a, t, params.stddev()})};
}

}  // namespace postern
