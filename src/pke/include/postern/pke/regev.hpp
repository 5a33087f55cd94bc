// The parts that encryption schemes are built from. They are for research: a scheme made of them
// withstands chosen plaintexts at best. No branch or address here follows a message or its coins.
#pragma once

#include <cstddef>
#include <functional>

#include "postern/lattice/poly.hpp"
#include "postern/math/stddev.hpp"
#include "postern/support/bytes.hpp"

namespace postern {
namespace detail {
inline constexpr std::size_t kMaxNoiseDraws = 24;
// Throws ParameterError if they are short enough to guess.
void require_coins(Bytes coins);
}  // namespace detail

/// The length of a message, and of a shared key.
inline constexpr std::size_t kMessageBytes = 32;

/// Adds floor(q/2) times bit i of the message to coefficient i. The coefficients past the message's
/// 256 become zero, since they are never sent.
Poly<> add_message(const Poly<>& mask, Bytes message);
/// Bit i is set if coefficient i is further than q/4 from zero.
ByteVector decode_message(const Poly<>& noisy);

/// Noise that is a function of coins, the same on every machine and in every release, so that a
/// receiver can encrypt again and compare. Here and below, coins and seeds have at least 32 bytes.
class SeededNoise {
 public:
  /// A discrete Gaussian of width 3.2.
  static SeededNoise narrow() noexcept { return {detail::kInternal, 0}; }
  /// The first of the widths 8, 33, 132, 529, 2115, ... that reaches `least`.
  static SeededNoise at_least(Stddev least);

  Stddev stddev() const;
  /// A row of `count` polynomials. They are numbered from `first`, and each number has its own
  /// noise.
  ShortMatrix sample(const Ring& ring, Bytes coins, std::size_t first, std::size_t count) const;

  friend bool operator==(SeededNoise, SeededNoise) = default;

  /// @cond Internal
  // The draws of width 8 in one value, or 0 for one draw of width 3.2.
  SeededNoise(detail::Internal, std::size_t draws) noexcept : draws_(draws) {}
  std::size_t draws(detail::Internal) const noexcept { return draws_; }
  /// @endcond

 private:
  std::size_t draws_;
};

/// One polynomial of width 2: each coefficient is eight bits of a hash less eight more.
ShortMatrix binomial_noise(const Ring& ring, Bytes seed, std::size_t index);

/// A ciphertext of dual Regev for the row F and the target u.
struct CpaCiphertext {
  Matrix<> row;    ///< c = w F + noise.
  Poly<> carrier;  ///< c' = w u + noise + the message.

  /// The message, under noise, if F x = u for a short x.
  Poly<> phase(const ShortMatrix& x) const { return carrier - Poly<>(row * x); }
};

/// The blocks beside A. Each is made when it is needed, on any thread, and dropped after.
struct RowBlocks {
  std::size_t count = 0;
  std::size_t cols = 0;  ///< Of each.
  SeededNoise noise = SeededNoise::narrow();
  std::function<Matrix<Form::ntt>(std::size_t index)> make{};
};

/// Dual Regev for the row F = [head | blocks] and the target u. The head and the carrier get narrow
/// noise. The coins must be secret, uniform and used once, and under 32 bytes are refused.
CpaCiphertext dual_regev_encrypt(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                                 const Poly<Form::ntt>& target, Bytes message, Bytes coins);

namespace detail {
// 1 if dual_regev_encrypt gives `claimed`, and else 0. It holds one block at a time.
unsigned dual_regev_reproduces(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                               const Poly<Form::ntt>& target, Bytes message, Bytes coins,
                               const CpaCiphertext& claimed);
}  // namespace detail

}  // namespace postern
