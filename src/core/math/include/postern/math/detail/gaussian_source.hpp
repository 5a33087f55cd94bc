// What is left of a table sampler once its tables are built. Nothing here allocates.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "postern/math/detail/random_source.hpp"
#include "postern/math/detail/small_poly.hpp"
#include "postern/math/detail/word_pair.hpp"

namespace postern::detail {

class GaussianSource {
 public:
  virtual void sample(Coefficients out, RandomSource& random) const = 0;
  virtual std::size_t table_bytes() const noexcept = 0;

 protected:
  ~GaussianSource() = default;
};

// 2^63 exp(-x / (2 sigma^2)), to a relative 2^-51 for x < 8 sigma^2, and within 2 units beyond 24
// sigma^2. Timing: no branch, address or division depends on x.
struct GaussianExp {
  static constexpr std::uint64_t kLn2 = 0xb17217f7d1cf79ac;  // 2^64 ln 2
  // 2^63 / j!
  static constexpr auto kSeries = [] {
    std::array<std::uint64_t, 16> terms{std::uint64_t{1} << 63};
    for (std::size_t j = 1; j < terms.size(); ++j) terms[j] = terms[j - 1] / j;
    return terms;
  }();
  // The terms from this one on are under 2^42, and (ln 2)^10 < 2^-5, so they can spare 10 low bits.
  static constexpr std::size_t kFirstSmall = 10;
  static constexpr int kSpared = 10;

  std::uint64_t operator()(std::uint32_t x) const;

  WordPair rate;  // 2^88 / (2 sigma^2 ln 2), rounded.
};

// Proposes k x + y, with x from a Gaussian k times as narrow and y uniform under k. Each proposal
// has the chance exp(-y (y + 2 k x) / (2 sigma^2)), and two stand or fall together with the product
// of theirs, which takes one exponential.
//
// x comes from levels of 32-bit tables. Each holds the probabilities rounded down, and leaves the
// rest of its words to the next, which holds what was rounded off. Under 2^-27 of the trials pass
// the first level, so the others are read ahead of time, for a few spare values of x. The fifth
// level leaves under 2^-130, and a column of trials runs out of spares with a chance under 2^-129.
//
// Timing: shows which proposals were dropped, and they are independent of those that were kept.
class ConstantTimeGaussian final : public GaussianSource {
 public:
  static constexpr std::size_t kLevels = 5;
  static constexpr std::size_t kColumns = 16;  // Trial i is in column i mod 16.
  static constexpr std::size_t kSpares = 5;    // For each column, until it has had kRows trials.
  static constexpr std::size_t kRows = 128;
  static constexpr std::size_t kTrials = 128;  // At a time.

  using Row = std::array<std::int32_t, kColumns>;
  using SpareWords = std::array<std::array<std::int32_t, kSpares * kColumns>, kLevels - 1>;
  struct Trials {
    std::array<std::int32_t, kTrials> word;    // Chooses x.
    std::array<std::int16_t, kTrials> offset;  // y in the low bits, and the sign in the top one.
    std::array<std::uint64_t, kTrials / 2> verdict;  // The top 63 bits decide.
  };
  // x is the number of sums that a word reaches. If it reaches all, the next level decides.
  struct Level {
    std::size_t steps;
    std::array<std::int32_t, 52> sums;  // From -2^31.
  };
  struct Tables {
    GaussianExp exp;
    int offset_bits;  // k = 2^offset_bits > sigma / 4, so x < 52.
    std::array<Level, kLevels> levels;
  };

  constexpr explicit ConstantTimeGaussian(const Tables& tables) noexcept : tables_(tables) {}
  void sample(Coefficients out, RandomSource& random) const override;
  std::size_t table_bytes() const noexcept override {
    std::size_t bytes = sizeof tables_.exp + sizeof GaussianExp::kSeries;
    for (const Level& level : tables_.levels) bytes += level.steps * sizeof(std::int32_t);
    return bytes;
  }

 private:
  Tables tables_;
};

}  // namespace postern::detail
