// Dual Regev encryption (Gentry, Peikert and Vaikuntanathan), at any rank and degree. A
// scheme made of it alone withstands chosen plaintexts at best. No branch or address here follows a
// message or its coins. docs/references.md gives the paper, and docs/notation.md the letters.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>

#include "postern/lattice/detail/low_coefficients.hpp"
#include "postern/lattice/hashing.hpp"
#include "postern/pke/message_code.hpp"
#include "postern/pke/seeded_noise.hpp"
#include "postern/support/parallel.hpp"

namespace postern {

/// The length of a message, and of a shared key.
inline constexpr std::size_t kMessageBytes = 32;

/// How many ring elements carry a message: 1, or under degree 256 as many as have 256 coefficients.
/// A target u and a key x have that many columns.
inline std::size_t message_cols(const Ring& ring) {
  return detail::ceil_div(8 * kMessageBytes, ring.degree());
}

namespace detail {
// Throws ParameterError unless that many elements of the ring carry a message, and it has that
// length.
void require_message(const Ring& ring, std::size_t cols, std::size_t bytes);
// The ring whose elements are as long as a message.
Ring message_ring(const Ring& ring);
// A row of message_cols entries, as one polynomial of degree 256 or more.
Poly<> as_carrier(Matrix<> row);
}  // namespace detail

/// Adds floor(q/2) times bit i of the message to coefficient i. The coefficients past the message's
/// 256 become zero, since they are never sent. Under degree 256 the mask is a row of message_cols
/// entries, and the result has all their coefficients, in a ring of degree 256. Another code adds
/// its own bits, and leaves it to Encryptor::add to drop the other coefficients.
inline Poly<> add_message(const Matrix<>& mask, Bytes message,
                          MessageCode code = MessageCode::plain) {
  detail::require_message(mask.ring(), mask.cols(), message.span().size());
  if (code == MessageCode::hadamard)
    return Poly<>(mask + detail::hadamard_encode(mask.ring(), message));
  const Poly<> carrier = detail::as_carrier(mask);
  const Ring& ring = carrier.ring();
  const Matrix<> bits(ring, detail::bits_as_coefficients(ring.degree(), message.span()));
  return Poly<>(detail::low_coefficients(carrier.matrix() + ring.modulus() / 2 * bits,
                                         8 * kMessageBytes, ring));
}

/// In the plain code, bit i is set if coefficient i is further than q/4 from zero. The Hadamard
/// code takes the word whose differences from the coefficients have the least sum of sizes.
inline ByteVector decode_message(const Poly<>& noisy, MessageCode code = MessageCode::plain) {
  detail::require_message(noisy.ring(), 1, kMessageBytes);
  return code == MessageCode::hadamard ? detail::hadamard_decode(noisy)
                                       : detail::round_to_bits(noisy, kMessageBytes);
}

/// The width of the noise that a phase has on this message: the root mean square at the code's
/// places.
double measured_noise(const Poly<>& phase, Bytes message, MessageCode code = MessageCode::plain);

/// log2 of a bound on the chance that Gaussian noise of this width changes a message. It allows for
/// a key a tenth longer than the average, and stops at -1024.
double log2_failure(const Integer& modulus, double noise);

/// A ciphertext of dual Regev for the row F and the target u.
struct CpaCiphertext {
  Matrix<> row;    ///< c = w F + e.
  Poly<> carrier;  ///< c' = w u + e' + floor(q/2) message.

  /// Decrypt, with a short x for which F x = u:
  ///
  ///     phase   = c' - c x                  which is floor(q/2) message + e' - e x
  ///     message = decode_message(phase)
  Poly<> phase(const ShortMatrix& x) const { return carrier - detail::as_carrier(row * x); }
};

/// The blocks beside A. Each is made when it is needed, on any thread, and dropped after.
struct RowBlocks {
  std::size_t count = 0;
  std::size_t cols = 0;  ///< Of each.
  SeededNoise noise = SeededNoise::narrow();
  std::function<Matrix<Form::ntt>(std::size_t index)> make{};
};

namespace detail {

// What the coins give, but for the noise of the blocks. Each column of [F | u] draws its noise
// under its own number, and that of u starts at `last`.
struct RegevDraws {
  Matrix<Form::ntt> w;
  ShortMatrix e_head, e_prime;
};
RegevDraws draw_for_regev(const Matrix<Form::ntt>& head, std::size_t last, std::size_t target_cols,
                          Bytes coins);

// Calls body(block, its noise, its first column) on each block beside the head, from any thread.
void for_each_block(
    const Matrix<Form::ntt>& head, const RowBlocks& blocks, Bytes coins,
    const std::function<void(const Matrix<Form::ntt>&, const ShortMatrix&, std::size_t)>& body);

// Encrypt, as dual_regev_encrypt shows it. It returns c', and hands c to take(first column, piece).
template <class Take>
Poly<> encrypt_by_pieces(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                         const Matrix<Form::ntt>& u, Bytes message, Bytes coins, const Take& take) {
  const RegevDraws drawn =
      draw_for_regev(head, head.cols() + blocks.count * blocks.cols, u.cols(), coins);
  // c = w F + e.
  const auto encrypt = [&](const Matrix<Form::ntt>& f, const ShortMatrix& e, std::size_t col) {
    take(col, to_coeff(drawn.w * f) + e);
  };
  encrypt(head, drawn.e_head, 0);
  for_each_block(head, blocks, coins, encrypt);
  // c' = w u + e' + floor(q/2) message.
  return add_message(to_coeff(drawn.w * u) + drawn.e_prime, message);
}

// 1 if dual_regev_encrypt gives `claimed`, and else 0. It holds one block at a time.
unsigned dual_regev_reproduces(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                               const Matrix<Form::ntt>& target, Bytes message, Bytes coins,
                               const CpaCiphertext& claimed);

}  // namespace detail

/// Encrypt, for the row F = [head | blocks] and the target u, each of d rows:
///
///     w <- uniform,  e, e' <- noise          all from the coins
///     c  = w F + e
///     c' = w u + e' + floor(q/2) message
///
/// The head and c' get narrow noise. The coins must be secret, uniform and used once, and under 32
/// bytes are refused.
inline CpaCiphertext dual_regev_encrypt(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                                        const Matrix<Form::ntt>& target, Bytes message,
                                        Bytes coins) {
  Matrix<> row(head.ring(), 1, head.cols() + blocks.count * blocks.cols);
  Poly<> carrier = detail::encrypt_by_pieces(
      head, blocks, target, message, coins,
      [&](std::size_t first, const Matrix<>& piece) { row.set_block(0, first, piece); });
  return {std::move(row), std::move(carrier)};
}

}  // namespace postern
