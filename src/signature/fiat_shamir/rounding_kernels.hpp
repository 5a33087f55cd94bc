// The steps of each scheme that treat every coefficient alike, as vector kernels. A device
// brings its own for BLISS.
// Timing: no branch, address or division depends on a coefficient.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "fiat_shamir/sets.hpp"
#include "postern/math/detail/small_poly.hpp"

namespace postern::detail {

// u becomes (u + addend) cmod q, and `rounded` its high part. In: u in [0, q); |addend| <= k.
void glp_round(Coefficients u, ConstCoefficients addend, std::span<std::byte> rounded,
               const GlpSet& set, std::int32_t q);
// The places where u - e is so near q / 2 that adding K might wrap. In: u as glp_round left it.
std::int32_t glp_count_edges(ConstCoefficients e, ConstCoefficients u, const GlpSet& set,
                             std::int32_t q);
// Replaces e by the least that u - e needs to reach the high part of u: 0, K or -K. At an edge, e
// stays. In: u as glp_round left it.
void glp_compress(Coefficients e, ConstCoefficients u, const GlpSet& set, std::int32_t q);
// The entries outside {-K, 0, K}.
std::int32_t glp_count_escapes(ConstCoefficients z2, const GlpSet& set);

// u, in [0, q), becomes the even residue modulo 2q that is congruent to -u.
void bliss_lift(Coefficients u, std::int32_t q);
// rounded = Round(u + addend), and u keeps that sum modulo 2q. In: u in [0, 2q]; |addend| < q.
void bliss_round(Coefficients u, ConstCoefficients addend, std::span<std::byte> rounded,
                 const BlissSet& set, std::int32_t q);
// e becomes Round(u) - Round(u - e), centred modulo p. In: u in [0, 2q); |e| < q.
void bliss_make_hint(Coefficients e, ConstCoefficients u, const BlissSet& set, std::int32_t q);
// rounded = Round(u) + hint modulo p. In: u in [0, 2q]; |hint| < p. `rounded` may start where u
// does.
void bliss_use_hint(ConstCoefficients u, ConstCoefficients hint, std::span<std::byte> rounded,
                    const BlissSet& set, std::int32_t q);

// In: v in [0, q).
void ring_tesla_round(ConstCoefficients v, std::span<std::byte> rounded, const RingTeslaSet& set);
// Whether adding up to L to any entry, either way, leaves its high part as it is.
// In: -L <= w < q + L.
bool ring_tesla_rounds_safely(ConstCoefficients w, const RingTeslaSet& set, std::int32_t q);

}  // namespace postern::detail
