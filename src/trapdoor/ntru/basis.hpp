// The secret of an NTRU trapdoor: how it is drawn, and how one from elsewhere is checked.
// docs/references.md gives the papers.
#pragma once

#include <optional>

#include "postern/lattice/poly.hpp"
#include "postern/math/rng.hpp"

namespace postern::detail {

// f G - g F = q, so (g, -f) and (G, -F) span the x with x0 + h x1 = 0, for h = g / f modulo q.
// Each is 1 x 1. The functions below give all four one bound, a power of two from 16 to 32 sqrt(q).
struct NtruBasis {
  ShortMatrix f, g, big_f, big_g;
};

struct NtruKey {
  Poly<> h;
  NtruBasis basis;
};

// In, for all of these: the ring has a degree n from 2 to 2048 and one prime q, with 4 n < q <
// 2^40. `cap` is gamma sqrt(q), for a gamma over 1.

// A good key, which ntru_key_of accepts. Throws ParameterError if the cap is too tight to find one.
// Timing: the draws show nothing of the key, but solving for F and G takes variable time.
NtruKey draw_ntru_key(const Ring& ring, double cap, Rng& rng);

// The key with G = h F modulo q, centred. Throws ParameterError, naming the cause, unless f has an
// inverse, f G - g F = q, all four keep to their bound, and no coefficient of
// L = (F f* + G g*) / (f f* + g g*) exceeds 1.
// Timing: of a key that passes, it shows nothing.
NtruKey ntru_key_of(const Ring& ring, ShortMatrix f, ShortMatrix g, ShortMatrix big_f);

// Whether (q / cap)^2 <= f f* + g g* <= cap^2 in every slot. The time shows nothing else.
bool is_good(const ShortMatrix& f, const ShortMatrix& g, const Ring& ring, double cap);

}  // namespace postern::detail
