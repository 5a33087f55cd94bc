#include "random/method_tables.hpp"

namespace postern::detail {
namespace {

std::vector<Integer> folded_weights(const WideGaussian& gaussian) {
  std::vector<Integer> weights = gaussian.weights();
  weights[0] >>= 1;
  return weights;
}

// exp(-2^i / (2 sigma^2)), for every bit that a square within the tail cut can have.
std::vector<WordPair> exp_of_bits(const WideGaussian& gaussian) {
  std::vector<WordPair> table;
  for (Word bit = 1; bit <= Word{gaussian.tail_cut()} * gaussian.tail_cut(); bit *= 2)
    table.push_back(WideGaussian::fraction(gaussian.exp(bit)));
  return table;
}

std::vector<Coin> coins_of(const std::vector<WordPair>& chances) {
  const auto reversed = [](Word digits) {
    return static_cast<std::uint32_t>(reverse_bits(digits, 32));
  };
  std::vector<Coin> coins;
  coins.reserve(chances.size());
  for (const auto [high, low] : chances)
    coins.push_back({reversed(high >> 32), reversed(high), reversed(low >> 32), reversed(low)});
  return coins;
}

}  // namespace

ConstantTimeGaussian::Tables constant_time_tables(Stddev stddev) {
  const WideGaussian gaussian(stddev);
  const std::uint32_t step =
      std::bit_floor(static_cast<std::uint32_t>(std::max(stddev.value() / 2, 1.0)));
  std::vector<Integer> weights = gaussian.weights(step);
  ConstantTimeGaussian::Tables tables{
      .exp = gaussian.word_exp(), .offset_bits = std::countr_zero(step), .levels = {}};
  for (ConstantTimeGaussian::Level& level : tables.levels) {
    const Integer total = sum(weights);
    std::int64_t reached = -(std::int64_t{1} << 31);
    for (std::size_t x = 0; x < weights.size(); ++x) {
      const Integer words = (weights[x] << 32) / total;
      weights[x] = (weights[x] << 32) - words * total;
      level.sums.at(x) = static_cast<std::int32_t>(reached += words.to_int64());
      if (words != 0) level.steps = x + 1;
    }
  }
  return tables;
}

Cdt<BuiltTable> cdt_tables(const WideGaussian& gaussian) {
  const std::vector<Integer> weights = folded_weights(gaussian);
  const Integer total = sum(weights);
  Cdt<BuiltTable> tables;
  Integer so_far;
  for (std::size_t x = 0; x + 1 < weights.size(); ++x)
    tables.sums.push_back(WideGaussian::fraction(so_far += weights[x], total));
  return tables;
}

KnuthYao<BuiltTable> knuth_yao_tables(const WideGaussian& gaussian) {
  const std::vector<Integer> weights = folded_weights(gaussian);
  const Integer total = sum(weights);
  std::vector<WordPair> chances(weights.size());
  for (std::size_t x = 0; x < chances.size(); ++x)
    chances[x] = WideGaussian::fraction(weights[x], total);
  KnuthYao<BuiltTable> tables;
  auto& [levels, leaves] = tables;
  for (unsigned digit = 128; digit-- > 0;) {
    KnuthYaoLevel level{.first_word = static_cast<std::uint32_t>(leaves.size()), .leaves = 0};
    for (std::size_t x = 0; x < chances.size(); ++x) {
      if (((digit < 64 ? chances[x].low : chances[x].high) >> digit % 64 & 1) == 0) continue;
      leaves.resize(level.first_word + x / 32 + 1);
      leaves.back() |= std::uint32_t{1} << (x % 32);
      ++level.leaves;
    }
    levels.push_back(level);
  }
  return tables;
}

Bernoulli<BuiltTable> bernoulli_tables(const WideGaussian& gaussian) {
  const std::vector<Integer> weights = gaussian.weights();
  std::uint32_t step = 1;
  while (2 * weights[step] > WideGaussian::one()) ++step;
  std::vector<WordPair> narrowing;
  for (std::size_t x = 1; step * x <= gaussian.tail_cut(); ++x)
    narrowing.push_back(WideGaussian::fraction(weights[step * x] << (x * x)));
  return {gaussian.tail_cut(), step, coins_of(exp_of_bits(gaussian)), coins_of(narrowing)};
}

Ziggurat<BuiltTable> ziggurat_tables(const WideGaussian& gaussian) {
  constexpr int kLayers = 120;  // Their overhang adds a few, and choosing among 128 wastes least.
  const std::vector<Integer> weights = gaussian.weights();
  const Integer one = WideGaussian::one();
  const Integer area = sum(weights) / kLayers;
  // The top edge may pass 1 by a whole area, so heights are stored as fractions of more.
  const Integer ceiling = Integer(1) << (one + area).bit_length();
  Ziggurat<BuiltTable> tables{WideGaussian::fraction(one, ceiling), exp_of_bits(gaussian), {}, {}};
  Integer edge;
  for (std::size_t width = weights.size(); width != 0;) {
    tables.widths.push_back(static_cast<std::uint16_t>(width));
    tables.edges.push_back(WideGaussian::fraction(edge, ceiling));
    edge += area / width;
    while (width != 0 && weights[width - 1] <= edge) --width;
  }
  tables.widths.push_back(0);
  tables.edges.push_back(WideGaussian::fraction(edge, ceiling));
  return tables;
}

}  // namespace postern::detail
