#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "postern/math/detail/gaussian_source.hpp"
#include "postern/math/detail/word.hpp"
#include "postern/math/integer.hpp"
#include "postern/math/stddev.hpp"

namespace postern::detail {

// The Gaussian function in fixed point, for building tables. Integers give the same bits on every
// machine, and at least 280 of them are right. In: 1 <= sigma <= 4096.
class WideGaussian {
 public:
  static constexpr std::size_t kFractionBits = 320;
  static Integer one() { return Integer(1) << kFractionBits; }
  // floor(2^128 part / whole). In: part < whole.
  static WordPair fraction(const Integer& part, const Integer& whole = one());

  explicit WideGaussian(Stddev stddev);

  std::uint32_t tail_cut() const noexcept { return tail_cut_; }  // 13 sigma
  // exp(-x / (2 sigma^2))
  Integer exp(std::uint64_t x) const;
  // exp(x^2) for x = 0, step, 2 step, ..., up to the tail cut.
  std::vector<Integer> weights(std::uint32_t step = 1) const;
  GaussianExp word_exp() const;

 private:
  Integer rate_;  // 1 / (2 sigma^2)
  Integer base_;  // exp(1)
  std::uint32_t tail_cut_;
};

Integer sum(const std::vector<Integer>& values);

}  // namespace postern::detail
