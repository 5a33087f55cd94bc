// The Hadamard code. Coefficient 64 j + i is place j of word i, so each loop runs over all words.
#include "postern/pke/message_code.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "postern/lattice/automorphism.hpp"
#include "postern/lattice/detail/long_coefficients.hpp"
#include "postern/lattice/detail/low_coefficients.hpp"
#include "postern/math/detail/word.hpp"
#include "postern/support/detail/declassify.hpp"
#include "postern/support/error.hpp"

namespace postern {
namespace {

using detail::Buffer;
using detail::concat;
using detail::SignedDoubleWord;

constexpr std::size_t kWords = 64;
constexpr std::size_t kPlaces = 16;  // Of a word, with the first, which is always 0.
constexpr std::size_t kDegree = kWords * kPlaces;
constexpr std::size_t kMostModulusBits = 40;  // Then 16 times a score, 2^48 at most, is exact.
constexpr double kLargestVariance = 0x1p50;

// 2 cos(pi k / 16), in units of 2^-60, to the nearest.
constexpr int kCosineBits = 60;
constexpr std::int64_t twice_cosine(std::size_t k) {
  constexpr std::array<std::int64_t, 9> kFirstQuadrant = {
      0x2000000000000000, 0x1f6297cff75cb02b, 0x1d906bcf328d4629,
      0x1a9b66290ea1a303, 0x16a09e667f3bcc91, 0x11c73b39ae68c86d,
      0x0c3ef1535754b169, 0x063e2e0f1a6982ae, 0};
  k = std::min(k % 32, 32 - k % 32);
  return k <= 8 ? kFirstQuadrant.at(k) : -kFirstQuadrant.at(16 - k);
}

// Place a of each word becomes the sum over j of (-1)^parity(a AND j) times place j.
void walsh_transform(Buffer<double>& values) {
  for (std::size_t half = kWords; half < kDegree; half *= 2) {
    for (std::size_t first = 0; first < kDegree; first += 2 * half) {
      for (std::size_t i = first; i < first + half; ++i) {
        const double other = values[i + half];
        values[i + half] = values[i] - other;
        values[i] += other;
      }
    }
  }
}

// Exact on integers under 2^51, and no compiler makes a branch of it.
double larger(double a, double b) { return 0.5 * (a + b + std::abs(a - b)); }

}  // namespace

// r is its own adjoint, so its slot at exp(i pi t / 16), for odd t, is
// r_0 + 2 r_1 cos(pi t / 16) + ... + 2 r_7 cos(7 pi t / 16).
bool hadamard_variance_exceeds(const ShortMatrix& x, double limit) {
  if (x.degree() != kDegree || x.cols() != 1 || !(limit >= 0 && limit < kLargestVariance))
    throw ParameterError(concat("cannot hold a key of ", detail::shape_of(x), " to the variance ",
                                limit, "; give one column of degree ", kDegree,
                                ", and a limit from 0 to under 2^50"));
  const auto most = static_cast<std::int64_t>(limit);
  // The squared norm is r_0, which is the mean of the slots and at least every |r_k|. A key that
  // fails is dropped, and the next is independent of it, so both verdicts may show.
  if (detail::declassified(x.squared_norm_exceeds(most))) return true;
  ShortMatrix product = adjoint(x) * x;
  while (product.degree() > kPlaces) product = detail::even_part(product);
  Buffer<double> r(kPlaces);
  detail::leading_bits(product, 0, r);

  const auto term = [&](std::size_t k, std::int64_t factor) {
    return SignedDoubleWord{static_cast<std::int64_t>(r[k])} * factor;
  };
  constexpr std::int64_t kSlack = 4;  // Seven cosines, each off by half a unit at most.
  SignedDoubleWord signs = 0;
  for (std::size_t t = 1; t < kPlaces; t += 2) {
    SignedDoubleWord slot = term(0, (std::int64_t{1} << kCosineBits) + kSlack);
    for (std::size_t k = 1; k < kPlaces / 2; ++k) slot += term(k, twice_cosine(k * t));
    signs |= (SignedDoubleWord{most} << kCosineBits) - slot;
  }
  return detail::declassified(static_cast<std::int64_t>(signs >> 127)) != 0;
}

namespace detail {

Poly<> only_places(const Poly<>& carrier, MessageCode code) {
  const auto [first, count] = places_of(code);
  const Ring& ring = carrier.ring();
  Matrix<> kept = low_coefficients(carrier, std::min(first + count, ring.degree()), ring);
  if (first != 0) kept -= low_coefficients(carrier, std::min(first, ring.degree()), ring);
  return Poly<>(std::move(kept));
}

void require_hadamard_ring(const Ring& ring) {
  if (ring.degree() < kDegree || ring.moduli().size() != 1 ||
      ring.modulus().bit_length() > kMostModulusBits)
    throw ParameterError(concat("the Hadamard code does not suit the ring (", ring,
                                "); choose n >= ", kDegree, ", and one modulus under 2^",
                                kMostModulusBits));
}

// Bit b of a nibble flips the places j that have bit b.
ShortMatrix hadamard_encode(const Ring& ring, Bytes message) {
  require_hadamard_ring(ring);
  const std::int64_t half_q = ring.modulus().to_int64() / 2;
  const std::span<const std::byte> bytes = message.span();
  return fill_coefficients({1, 1, ring.degree()}, half_q, [&](std::span<std::int64_t> out) {
    std::ranges::fill(out, 0);
    for (std::size_t bit = 0, done = kWords; done < kDegree; ++bit, done *= 2) {
      const std::span flips = out.subspan(done, kWords);
      for (std::size_t i = 0; i < kWords; ++i)
        flips[i] = half_q * (std::to_integer<std::int64_t>(bytes[i / 2] >> (i % 2 * 4 + bit)) & 1);
      for (std::size_t first = kWords; first < done; first += kWords)
        for (std::size_t i = 0; i < kWords; ++i) out[done + first + i] = out[first + i] ^ flips[i];
    }
  });
}

// Each place votes y = q - 4 |v| for the bit 0, where v is centred. A nibble is the a whose word
// has the most votes, or the least such a.
ByteVector hadamard_decode(const Poly<>& noisy) {
  require_hadamard_ring(noisy.ring());
  const double q = noisy.ring().modulus().to_double();
  Buffer<double> votes(noisy.ring().degree());
  leading_bits(noisy.centred(), 0, votes);
  // Place 0 adds the same to every score.
  for (std::size_t i = 0; i < kDegree; ++i) votes[i] = q - 4 * std::abs(votes[i]);
  walsh_transform(votes);

  // 16 score - a is largest at the winner, and ends in the four bits of -a.
  for (std::size_t i = 0; i < kWords; ++i) votes[i] *= kPlaces;
  for (std::size_t a = 1; a < kPlaces; ++a)
    for (std::size_t i = 0; i < kWords; ++i)
      votes[i] = larger(votes[i], kPlaces * votes[a * kWords + i] - static_cast<double>(a));
  ByteVector message(kWords / 2);
  for (std::size_t i = 0; i < kWords; ++i)
    message[i / 2] |= static_cast<std::byte>(-static_cast<std::int64_t>(votes[i]) & 15)
                      << i % 2 * 4;
  return message;
}

}  // namespace detail
}  // namespace postern
