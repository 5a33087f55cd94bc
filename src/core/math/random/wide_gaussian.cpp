#include "postern/math/detail/wide_gaussian.hpp"

#include <numeric>

namespace postern::detail {
namespace {

constexpr std::size_t kBits = WideGaussian::kFractionBits;

Integer product(const Integer& a, const Integer& b) { return (a * b) >> kBits; }

// In: 0 <= value < 2^128.
WordPair to_word_pair(const Integer& value) {
  const auto half_word = [&](std::size_t shift) {
    return static_cast<Word>(((value >> shift) % (Word{1} << 32)).to_int64());
  };
  return {half_word(96) << 32 | half_word(64), half_word(32) << 32 | half_word(0)};
}

}  // namespace

WordPair WideGaussian::fraction(const Integer& part, const Integer& whole) {
  return to_word_pair((part << 128) / whole);
}

WideGaussian::WideGaussian(Stddev stddev)
    : tail_cut_(static_cast<std::uint32_t>(13 * stddev.value())) {
  const Integer scaled = Integer::from_double(stddev.value() * 0x1p52);  // Exact, from 1 up.
  rate_ = (one() << (2 * 52)) / (2 * scaled * scaled);
  Integer term = one();
  for (int j = 1; term != 0; ++j) {
    base_ += j % 2 == 1 ? term : -term;
    term = product(term, rate_) / j;
  }
}

Integer WideGaussian::exp(std::uint64_t x) const {
  Integer result = one();
  for (Integer square = base_; x != 0; x /= 2, square = product(square, square))
    if (x % 2 != 0) result = product(result, square);
  return result;
}

// The differences of squares grow by a constant, so each weight takes two products.
std::vector<Integer> WideGaussian::weights(std::uint32_t step) const {
  Integer decay = exp(Word{step} * step);
  const Integer growth = product(decay, decay);
  std::vector<Integer> weights{one()};
  for (std::uint32_t x = step; x <= tail_cut_; x += step, decay = product(decay, growth))
    weights.push_back(product(weights.back(), decay));
  return weights;
}

GaussianExp WideGaussian::word_exp() const {
  Integer ln2;  // The sum of 1 / (j 2^j).
  for (std::size_t j = 1; j <= kBits; ++j) ln2 += (one() >> j) / j;
  return {to_word_pair(((rate_ << 89) / ln2 + 1) >> 1)};
}

Integer sum(const std::vector<Integer>& values) {
  return std::accumulate(values.begin(), values.end(), Integer());
}

}  // namespace postern::detail
