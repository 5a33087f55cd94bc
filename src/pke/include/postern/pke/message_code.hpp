// How the 256 bits of a message lie on the coefficients of a carrier. No branch or address follows
// a bit or a coefficient.
#pragma once

#include <cstddef>
#include <cstdint>

#include "postern/lattice/poly.hpp"
#include "postern/support/bytes.hpp"

namespace postern {

/// Each code turns a message into bits m, and a carrier holds floor(q/2) m.
enum class MessageCode : std::uint8_t {
  plain,  ///< Coefficient i has bit i.
  /// Hadamard's [15, 4, 8] code on each of the 64 nibbles, with soft decoding: coefficient 64 j + i
  /// has the parity of (nibble i AND j), for j = 1 to 15. A byte's low nibble comes first. It takes
  /// a degree of 1024 or more, and one modulus under 2^40.
  hadamard,
};

/// Whether a key, one column x of degree 1024, lets too much noise gather on a word of the Hadamard
/// code. For e of variance 1, the 16 coefficients of e x under one word have a covariance matrix.
/// Its largest eigenvalue is
///
///     Lambda = the largest slot of r,   where r has every 64th coefficient of adjoint(x) x
///
/// This compares Lambda with a limit under 2^50 in integers, and so alike on every machine. Within
/// 2^-57 of the limit it may err, but only by saying yes. The time shows only the answer, and
/// whether the length of x was enough to give it.
bool hadamard_variance_exceeds(const ShortMatrix& x, double limit);

namespace detail {

// The coefficients that a code uses. No others are sent.
struct CodePlaces {
  std::size_t first, count;
};
constexpr CodePlaces places_of(MessageCode code) noexcept {
  return code == MessageCode::hadamard ? CodePlaces{64, 960} : CodePlaces{0, 256};
}
// With zeros at all other places.
Poly<> only_places(const Poly<>& carrier, MessageCode code);

// Throws ParameterError unless the ring suits the code. The other two call it.
void require_hadamard_ring(const Ring& ring);
// floor(q/2) m. In: the message has 32 bytes.
ShortMatrix hadamard_encode(const Ring& ring, Bytes message);
ByteVector hadamard_decode(const Poly<>& noisy);

}  // namespace detail
}  // namespace postern
