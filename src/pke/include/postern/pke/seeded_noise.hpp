// Noise that is a function of coins. No branch or address follows them.
#pragma once

#include <cstddef>

#include "postern/lattice/poly.hpp"
#include "postern/math/stddev.hpp"
#include "postern/support/bytes.hpp"

namespace postern {
namespace detail {
inline constexpr std::size_t kLeastCoinBytes = 32;
// Throws ParameterError if they are short enough to guess.
void require_coins(Bytes coins);
}  // namespace detail

/// Noise that is a function of coins, the same on every machine and in every release, so that a
/// receiver can encrypt again and compare. Here and below, coins and seeds have at least 32 bytes.
class SeededNoise {
 public:
  /// A discrete Gaussian of width 3.2.
  static SeededNoise narrow() noexcept { return {}; }
  /// The first of the widths 8, 33, 132, 529, 2115, ... that reaches `least`.
  static SeededNoise at_least(Stddev least);
  /// A width from `least` to 1.5 times that, for any width from 1.5 up. The narrowest is 2.2.
  static SeededNoise near(Stddev least);

  Stddev stddev() const;
  /// A row of `count` polynomials. They are numbered from `first`, and each number has its own
  /// noise. Under the same coins, never use a number twice: only the widths of `near` are
  /// independent of each other there.
  ShortMatrix sample(const Ring& ring, Bytes coins, std::size_t first, std::size_t count) const;

  friend bool operator==(SeededNoise, SeededNoise) = default;

  /// @cond Internal
  // Files store the code. Throws ParameterError if no noise has it.
  SeededNoise(detail::Internal, std::size_t code);
  std::size_t code(detail::Internal) const noexcept { return code_; }
  /// @endcond

 private:
  SeededNoise() = default;

  std::size_t code_ = 0;
};

/// One polynomial: each coefficient is the sum of that many bits of a hash, less as many more. Take
/// 8 bits for the width 2, or 2 bits for the width 1.
ShortMatrix binomial_noise(const Ring& ring, Bytes seed, std::size_t index, std::size_t bits = 8);

}  // namespace postern
