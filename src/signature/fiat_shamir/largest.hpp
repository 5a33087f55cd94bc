// Sums of the largest entries of a secret.
// Timing: no branch or address depends on an entry of a key that is kept.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "postern/math/detail/small_poly.hpp"
#include "postern/support/detail/buffer.hpp"
#include "postern/support/detail/declassify.hpp"

namespace postern::detail {

// Without a comparison, which might become a branch. In: a - b fits.
constexpr std::int32_t larger_of(std::int32_t a, std::int32_t b) noexcept {
  return a - ((a - b) & ((a - b) >> 31));
}

// The largest values so far, in descending order. In: each is over kNone, and fits T.
template <class T>
class Largest {
 public:
  static constexpr T kNone = sizeof(T) == 2 ? -(1 << 13) : -(1 << 24);

  Largest() = default;
  // In: count <= kMostTerms.
  explicit Largest(std::size_t count) noexcept : count_(static_cast<T>(count)) {
    ranks_.fill(kNone);
  }

  // The value sinks through the ranks by a fixed chain of exchanges.
  void insert(std::int32_t value) noexcept {
    for (T& rank : std::span(ranks_).first(count_)) {
      const std::int32_t gap = rank - value;
      const std::int32_t shortfall = gap & (gap >> 31);
      rank = static_cast<T>(rank - shortfall);
      value += shortfall;
    }
  }

  std::int32_t operator[](std::size_t rank) const noexcept { return ranks_[rank]; }

 private:
  std::array<T, kMostTerms> ranks_;
  T count_;
};

// Whether the N_kappa of Ducas, Durmus, Lepoint and Lyubashevsky is within the bound, and with it
// <S c, S c> for every challenge of that weight. t[j] is <S, X^j S>. N_kappa sums the largest of
// each row of the Gram matrix of the rotations of S, and then the largest of those sums.
// In: n <= 512, and |t| < 2^13.
//
// Row i equals row n - 1 - i. It holds t[0], which is its largest, then t[1..i] and t[1..n-1-i].
// One of these runs grows as the other shrinks, so the short one is replayed from checkpoints.
inline bool shifts_are_within(std::int32_t bound, ConstCoefficients t,
                              std::size_t weight) noexcept {
  constexpr std::size_t kBlock = 16;
  using Run = Largest<std::int16_t>;
  struct {
    std::array<Run, kBlock> checkpoints, short_runs;
    Run long_run;
    Largest<std::int32_t> rows;
  } secrets;
  auto& [checkpoints, short_runs, long_run, rows] = secrets;
  const std::size_t n = t.size();
  const std::size_t others = weight - 1;

  long_run = Run(others);
  for (std::size_t i = 0; i < n / 2; ++i) {
    if (i > 0) long_run.insert(t[i]);
    if (i % kBlock == 0) checkpoints[i / kBlock] = long_run;
  }
  rows = Largest<std::int32_t>((weight + 1) / 2);
  bool within = true;
  for (std::size_t first = n / 2; within && first > 0;) {
    first -= kBlock;
    short_runs[0] = checkpoints[first / kBlock];
    for (std::size_t j = 1; j < kBlock; ++j)
      (short_runs[j] = short_runs[j - 1]).insert(t[first + j]);
    for (std::size_t j = kBlock; j-- > 0;) {
      long_run.insert(t[n - 1 - first - j]);
      // Of two sorted lists, one of them reversed, the larger at each place are the larger half.
      std::int32_t row = t[0];
      for (std::size_t k = 0; k < others; ++k)
        row += larger_of(short_runs[j][k], long_run[others - 1 - k]);
      rows.insert(row);
    }
    std::int32_t so_far = 0;
    for (std::size_t k = 0; k < weight; ++k) so_far += rows[k / 2];
    // The sum can only grow. A key that fails is thrown away, and one that passes does so every
    // time.
    within = declassified(so_far <= bound);
  }
  wipe(&secrets, sizeof secrets);
  return within;
}

}  // namespace postern::detail
