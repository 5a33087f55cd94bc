#include "postern/math/table_gaussian.hpp"

#include <gmock/gmock.h>

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "oracle/statistics.hpp"
#include "postern/math/detail/wide_gaussian.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

using Real = boost::multiprecision::cpp_bin_float_100;

Real exact_exp(double x, double stddev) { return exp(-Real(x) / (2 * Real(stddev) * stddev)); }

// 2^128 Pr[|x| > j] for each j, where x has the weight exp(-x^2 / (2 sigma^2)), cut at 13 sigma.
std::vector<DoubleWord> exact_tails(double stddev) {
  std::vector<Real> tails{0};
  for (int x = static_cast<int>(13 * stddev); x > 0; --x)
    tails.insert(tails.begin(), tails.front() + exact_exp(x * x, stddev));
  std::vector<DoubleWord> fractions;
  for (const Real& tail : tails) {
    const Real scaled = ldexp(tail / (tails.front() + 0.5), 64);
    const auto high = floor(scaled).convert_to<Word>();
    fractions.push_back(DoubleWord{high} << 64 |
                        floor(ldexp(scaled - high, 64)).convert_to<Word>());
  }
  return fractions;
}

// The first sample, where the random bytes are those of `script` and then zeros.
template <class Script>
std::int32_t scripted_sample(const TableGaussian& sampler, const Script& script) {
  struct Replay {
    void fill(std::span<std::byte> out) const {
      std::ranges::fill(out, std::byte{0});
      std::memcpy(out.data(), &bytes, sizeof bytes);
    }
    const Script& bytes;
  } replay{script};
  SourceOf random(replay);
  std::int32_t sample = 0;
  sampler.source(kInternal).sample({&sample, 1}, random);
  return sample;
}

TEST(TableGaussian, PassesChiSquareAndTailTests) {
  constexpr std::size_t kCount = 1 << 20;
  for (const GaussianMethod method : kGaussianMethods) {
    for (const double stddev : {1.0, 2.0, 52.0, 215.0, 271.0, 4095.5}) {
      SCOPED_TRACE(concat(to_string(method), " at ", stddev));
      auto rng = Rng::from_seed("chi-square");
      std::vector<std::int32_t> samples(stddev == 215 ? 4 * kCount : kCount / 4);
      TableGaussian(Stddev(stddev), method).sample(samples, rng);
      const std::vector<std::int64_t> wide(samples.begin(), samples.end());
      EXPECT_LT(oracle::discrete_gaussian_score(wide, 0, stddev), oracle::kScoreLimit);

      for (const double deviations : {2.0, 3.0, 4.0, 4.5}) {
        const auto edge = static_cast<int>(deviations * stddev);
        double tail = 0;
        double total = 1;
        for (int x = 1; x <= 13 * stddev; ++x) {
          const double weight = 2 * std::exp(-std::pow(x / stddev, 2) / 2);
          total += weight;
          tail += x > edge ? weight : 0;
        }
        const double expected = static_cast<double>(samples.size()) * tail / total;
        const auto seen = std::ranges::count_if(samples, [&](int x) { return std::abs(x) > edge; });
        EXPECT_NEAR(static_cast<double>(seen), expected, 4 * std::sqrt(expected) + 1) << deviations;
      }
    }
  }
}

// No sample count reaches the far tail, so these tests feed in the bits on either side of each
// step.
TEST(TableGaussian, CdtStepsWithinAUnitOfTheExactSums) {
  const TableGaussian sampler(Stddev(30), GaussianMethod::cdt);
  const auto sample = [&](DoubleWord uniform) {
    std::array<std::uint32_t, 4> words{};
    for (std::size_t i = 0; i < 4; ++i)
      words[i] = static_cast<std::uint32_t>(uniform >> (96 - 32 * i));
    return scripted_sample(sampler, words);
  };
  const std::vector<DoubleWord> tails = exact_tails(30);
  for (int x = 0; x < 385; ++x) {
    EXPECT_EQ(sample(~tails[x] - 1), x);
    EXPECT_EQ(sample(~tails[x]), x + 1);
  }
}

// Random bytes for the default method. Unless a test changes them, every x, offset and verdict is
// the least, so every proposal stands.
struct ScriptedTrials final : RandomSource {
  using Sampler = ConstantTimeGaussian;
  static constexpr std::int32_t kLeast = std::numeric_limits<std::int32_t>::min();
  static constexpr std::int32_t kPassesOn = std::numeric_limits<std::int32_t>::max();

  ScriptedTrials() {
    for (auto& level : spare_words) level.fill(kLeast);
    trials.word.fill(kLeast);
  }
  void fill(std::span<std::byte> out) override {
    const bool spares = fills++ % (1 + Sampler::kRows * Sampler::kColumns / Sampler::kTrials) == 0;
    std::memcpy(out.data(), spares ? static_cast<void*>(&spare_words) : &trials, out.size());
  }
  std::vector<std::int32_t> samples(const TableGaussian& sampler, std::size_t count) {
    std::vector<std::int32_t> out(count);
    fills = 0;
    sampler.source(kInternal).sample(out, *this);
    return out;
  }

  Sampler::SpareWords spare_words{};
  Sampler::Trials trials{};
  std::size_t fills = 0;
};

TEST(TableGaussian, ConstantTimeLevelsSumToTheExactProbabilities) {
  for (const auto& [stddev, step] : {std::pair(1.0, 1), {3.99, 1}, {215.0, 64}, {4096.0, 2048}}) {
    const TableGaussian sampler{Stddev(stddev)};
    std::vector<Real> exact;
    for (int x = 0; x * step <= 13 * stddev; ++x)
      exact.push_back(exact_exp(std::pow(x * step, 2), stddev));
    const Real total = std::accumulate(exact.begin(), exact.end(), Real(0));
    for (Real& chance : exact) chance /= total;

    // `exact` becomes what is still owed to each x, and `reach` is the chance of getting this far.
    ScriptedTrials script;
    Real reach = 1;
    for (std::size_t level = 0; level < ConstantTimeGaussian::kLevels; ++level) {
      std::int32_t& word = level == 0 ? script.trials.word[0] : script.spare_words[level - 1][0];
      std::int64_t next = ScriptedTrials::kLeast;
      const Real unit = ldexp(reach, -32);
      for (int x = 0; x < std::ssize(exact); ++x) {
        const auto count = floor(exact[x] / unit).convert_to<std::int64_t>();
        if (count == 0) continue;
        for (const std::int64_t edge : {next, next + count - 1}) {
          word = static_cast<std::int32_t>(edge);
          ASSERT_EQ(script.samples(sampler, 1)[0], step * x) << stddev << ", level " << level;
        }
        next += count;
        exact[x] -= count * unit;
      }
      word = static_cast<std::int32_t>(next);  // The next level must be reached from here on.
      reach = (ScriptedTrials::kPassesOn - next + 1) * unit;
      if (level == 0) {
        EXPECT_LT(reach.convert_to<double>(), 0x1p-27);
      }
    }
    EXPECT_LT(reach.convert_to<double>(), 0x1p-130);
  }
}

TEST(TableGaussian, ConstantTimeUsesEachSpareOnce) {
  using Sampler = ConstantTimeGaussian;
  const TableGaussian sampler(Stddev(215));
  ScriptedTrials script;
  auto rng = Rng::from_seed("spares");
  rng.fill(std::as_writable_bytes(std::span(script.spare_words[0])));
  std::vector<std::int32_t> spares;
  for (const std::int32_t word : script.spare_words[0]) {
    ScriptedTrials first;
    first.trials.word[0] = ScriptedTrials::kPassesOn;
    first.spare_words[0][0] = word;
    spares.push_back(first.samples(sampler, 1)[0]);
  }
  // In each batch one trial of each column passes on, in a row that differs between the columns.
  const auto place = [](std::size_t column) { return column % 8 * Sampler::kColumns + column; };
  for (std::size_t column = 0; column < Sampler::kColumns; ++column)
    script.trials.word[place(column)] = ScriptedTrials::kPassesOn;
  constexpr std::size_t kRun = Sampler::kRows * Sampler::kColumns;
  const std::vector<std::int32_t> samples = script.samples(sampler, 2 * kRun);
  for (std::size_t i = 0; i < spares.size(); ++i) {
    const std::size_t at = i / Sampler::kColumns * Sampler::kTrials + place(i % Sampler::kColumns);
    EXPECT_EQ(samples[at], spares[i]) << i;
    EXPECT_EQ(samples[kRun + at], spares[i]) << i;
  }
}

// The default method keeps or drops them together.
TEST(TableGaussian, NeighboursAreIndependent) {
  for (const double stddev : {2.0, 215.0, 271.0}) {
    auto rng = Rng::from_seed("neighbours");
    std::vector<std::int32_t> samples(1 << 21);
    TableGaussian(Stddev(stddev)).sample(samples, rng);
    std::vector<std::int64_t> sums;
    double covariance = 0;  // Of the squares, each of which has the variance 2.
    for (std::size_t i = 0; i < samples.size(); i += 2) {
      sums.push_back(samples[i] + samples[i + 1]);
      covariance +=
          (std::pow(samples[i] / stddev, 2) - 1) * (std::pow(samples[i + 1] / stddev, 2) - 1);
    }
    EXPECT_LT(oracle::discrete_gaussian_score(sums, 0, std::sqrt(2) * stddev), oracle::kScoreLimit);
    EXPECT_LT(std::abs(covariance) / std::sqrt(4 * sums.size()), oracle::kScoreLimit);
  }
}

TEST(TableGaussian, BuildsItsTablesFromWeightsThatAreRightTo280Bits) {
  for (const double stddev : {1.0, 215.73, 4096.0}) {
    const WideGaussian gaussian{Stddev(stddev)};
    const std::vector<Integer> weights = gaussian.weights();
    ASSERT_EQ(weights.size(), static_cast<std::size_t>(13 * stddev) + 1);
    for (const std::size_t x : {std::size_t{1}, weights.size() / 3, weights.size() - 1}) {
      const Real exact = ldexp(exact_exp(static_cast<double>(x * x), stddev), 320);
      for (const Integer& value : {weights[x], gaussian.exp(x * x)})
        EXPECT_LT(abs(Real(value.to_string()) - exact).convert_to<double>(), 0x1p40);
    }
  }
}

TEST(TableGaussian, HasAnExponentialThatIsRightTo51Bits) {
  EXPECT_EQ(WideGaussian(Stddev(215)).word_exp()(46225), 5594257926288582645U);
  auto rng = Rng::from_seed("exp");
  for (const double stddev : {1.0, 100.0, 271.0, 4096.0}) {
    const GaussianExp word_exp = WideGaussian(Stddev(stddev)).word_exp();
    EXPECT_EQ(word_exp(0), Word{1} << 63);
    EXPECT_EQ(word_exp(0xffffffff), 0U);
    for (int i = 0; i < 300; ++i) {
      const auto x =
          static_cast<std::uint32_t>(rng() % static_cast<Word>(100 * stddev * stddev)) >> i % 8;
      const Real exact = ldexp(exact_exp(x, stddev), 63);
      EXPECT_LE(abs(word_exp(x) - exact).convert_to<double>(),
                1 + 0x1p-51 * exact.convert_to<double>());
    }
  }
}

TEST(WordPair, AgreesWithTheCompilersArithmetic) {
  const auto wide = [](WordPair x) { return DoubleWord{x.high} << 64 | x.low; };
  auto rng = Rng::from_seed("word pairs");
  const auto word = [&] { return std::array<Word, 4>{0, 1, ~Word{0}, rng()}[rng() % 4]; };
  for (int i = 0; i < 2000; ++i) {
    const WordPair a{word(), word()};
    const WordPair b{word(), word()};
    ASSERT_TRUE(wide(a + b) == wide(a) + wide(b) && wide(a - b) == wide(a) - wide(b));
    ASSERT_EQ(a < b, wide(a) < wide(b));
    using boost::multiprecision::uint256_t;
    ASSERT_TRUE(wide(high_product(a, b)) == uint256_t(wide(a)) * wide(b) >> 128);
  }
}

TEST(TableGaussian, RefusesWidthsOutsideItsRange) {
  for (const double stddev : {0.99, 4097.0})
    EXPECT_THAT([&] { TableGaussian{Stddev(stddev)}; },
                testing::ThrowsMessage<ParameterError>(testing::HasSubstr("from 1 to 4096")));
}

}  // namespace
}  // namespace postern::detail
