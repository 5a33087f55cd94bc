// A wrong sampler still gives valid signatures, so these tests look at the samples.
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cstring>
#include <numeric>
#include <set>

#include "images.hpp"
#include "oracle/statistics.hpp"
#include "postern/math/detail/wide_gaussian.hpp"
#include "postern/math/table_gaussian.hpp"
#include "qemu.hpp"

namespace postern::m4 {
namespace {

using Real = boost::multiprecision::cpp_bin_float_100;
constexpr double kStddev = 215;

Real exact_exp(std::int64_t x) { return exp(-Real(x) / (2 * kStddev * kStddev)); }

TEST(Samplers, PassChiSquareAloneAndInPairs) {
  constexpr std::uint32_t kRun = 1 << 17;
  for (const std::string sampler : kSamplers) {
    Qemu board(image(sampler + "_parts"));
    auto rng = Rng::from_seed(sampler);
    std::vector<std::int64_t> samples, sums;
    while (samples.size() < by_depth(1 << 19, 1 << 23)) {
      const std::uint32_t out = Machine::slot_end(0) - 2 * kRun;
      board.call("sample", {out, kRun, board.put(1, data_of(rng.bytes(32)))});
      std::ranges::copy(board.get<std::int16_t>(out, kRun), std::back_inserter(samples));
    }
    for (std::size_t i = 0; i < samples.size(); i += 2) sums.push_back(samples[i] + samples[i + 1]);
    EXPECT_LT(oracle::discrete_gaussian_score(samples, 0, kStddev), oracle::kScoreLimit) << sampler;
    EXPECT_LT(oracle::discrete_gaussian_score(sums, 0, std::sqrt(2) * kStddev), oracle::kScoreLimit)
        << sampler;
    const double zeros =
        static_cast<double>(samples.size() * oracle::gaussian_probability(0, 0, kStddev));
    EXPECT_NEAR(static_cast<double>(std::ranges::count(samples, 0)), zeros, 5 * std::sqrt(zeros))
        << sampler;
  }
}

// They are the library's code, but with other tables in memory, and without 128-bit integers.
TEST(Samplers, OfThePaperGiveTheLibrarysSamples) {
  constexpr std::uint32_t kCount = 40'000;
  for (const auto& [sampler, method] : {std::pair("bernoulli", GaussianMethod::bernoulli),
                                        {"knuth_yao", GaussianMethod::knuth_yao},
                                        {"ziggurat", GaussianMethod::ziggurat}}) {
    auto rng = Rng::from_seed("script");
    std::vector<std::int32_t> expected(kCount);
    TableGaussian(Stddev(kStddev), method).sample(expected, rng);
    Qemu board(image(std::string(sampler) + "_parts"));
    const std::uint32_t out = board.put(0, Data(2 * kCount));
    board.call(
        "sample_from",
        {out, kCount, board.put(1, data_of(Rng::from_seed("script").bytes(Machine::kSlotBytes)))});
    EXPECT_TRUE(std::ranges::equal(board.get<std::int16_t>(out, kCount), expected)) << sampler;
  }
}

struct ConstantTime : testing::Test {
  static constexpr std::int32_t kLeast = std::numeric_limits<std::int32_t>::min();
  static constexpr std::int32_t kPassesOn = std::numeric_limits<std::int32_t>::max();

  // The random bytes of 128 trials, in the order in which the device draws them. As they start,
  // every x and offset is 0, and every pair stands.
  struct Round {
    Round() {
      for (auto& levels : spares) levels.fill(kLeast);
    }
    std::array<std::array<std::int32_t, 4>, 5> spares;
    struct {
      std::array<std::int32_t, 2> word{kLeast, kLeast};
      std::array<std::int16_t, 2> offset{};
      std::array<std::uint32_t, 2> verdict{};
    } pairs[64];
  };

  std::vector<std::int16_t> samples(std::uint32_t count) {
    const std::uint32_t out = board.put(0, Data(2 * count));
    board.call("sample_from", {out, count, board.put(1, script)});
    return board.get<std::int16_t>(out, count);
  }

  std::vector<Round> script{2};
  Qemu board{image("constant_time_parts")};
};

// No count of samples reaches the far tail, so this feeds in the words on either side of each step.
TEST_F(ConstantTime, LevelsSumToTheExactProbabilities) {
  std::vector<Real> owed;
  for (int x = 0; 64 * x <= 13 * kStddev; ++x) owed.push_back(exact_exp(64 * x * 64 * x));
  const Real total = std::accumulate(owed.begin(), owed.end(), Real(0));
  Real unit = total;
  for (std::size_t level = 0; level < 5; ++level) {
    std::int32_t& word = level == 0 ? script[0].pairs[0].word[1] : script[0].spares[0][level - 1];
    std::int64_t next = kLeast;
    unit = ldexp(unit, -32);
    for (int x = 0; x < std::ssize(owed); ++x) {
      const auto count = floor(owed[x] / unit).convert_to<std::int64_t>();
      for (const std::int64_t edge : {next, next + count - 1}) {
        word = static_cast<std::int32_t>(edge);
        ASSERT_TRUE(count == 0 || samples(2)[1] == 64 * x) << "level " << level << ", x = " << x;
      }
      next += count;
      owed[x] -= count * unit;
    }
    word = static_cast<std::int32_t>(next);
    unit *= kPassesOn - next + 1;
  }
  EXPECT_LT((unit / total).convert_to<double>(), 0x1p-130);
}

TEST_F(ConstantTime, UsesEachSpareOnceAndDrawsMoreAfter128Trials) {
  std::vector<std::int16_t> expected(256);
  for (std::size_t i = 0; i < 10; ++i) {
    const auto word = static_cast<std::int32_t>(kLeast + std::int64_t{400'000'000} * (i + 1));
    const std::size_t trial = i % 5 * 31 + 3;
    script[i / 5].spares[i % 5][0] = word;
    script[i / 5].pairs[trial / 2].word[trial % 2] = kPassesOn;

    std::vector<Round> alone(1);
    alone[0].spares[0][0] = word;
    alone[0].pairs[0].word[0] = kPassesOn;
    std::swap(script, alone);
    expected[i / 5 * 128 + trial] = samples(2)[0];
    std::swap(script, alone);
  }
  EXPECT_GE(std::set(expected.begin(), expected.end()).size(), 9U);
  EXPECT_EQ(samples(256), expected);
}

TEST_F(ConstantTime, KeepsAPairExactlyUnderItsChanceAndNeverMinusZero) {
  const detail::GaussianExp word_exp = detail::WideGaussian(Stddev(kStddev)).word_exp();
  auto& pair = script[0].pairs[0];
  pair.offset = {40, -32768 + 63};
  for (const bool kept : {true, false}) {
    const std::uint64_t verdict = 2 * word_exp(40 * 40 + 63 * 63) - (kept ? 1 : 0);
    std::memcpy(pair.verdict.data(), &verdict, sizeof verdict);
    EXPECT_THAT(samples(2), testing::ElementsAre(kept ? 40 : 0, kept ? -63 : 0));
  }
  pair = {.offset = {5, -32768}};
  EXPECT_THAT(samples(2), testing::ElementsAre(0, 0));
}

TEST_F(ConstantTime, HasTheLibrarysExponential) {
  const detail::GaussianExp word_exp = detail::WideGaussian(Stddev(kStddev)).word_exp();
  auto rng = Rng::from_seed("exp");
  const std::uint32_t out = board.put(0, Data(8));
  for (int i = 0; i < 2000; ++i) {
    const auto x =
        i < 2 ? -static_cast<std::uint32_t>(i) : static_cast<std::uint32_t>(rng()) >> i % 24;
    board.call("exponential", {out, x});
    const std::uint64_t value = board.get<std::uint64_t>(out, 1)[0];
    ASSERT_EQ(value, word_exp(x)) << x;
    const Real exact = ldexp(exact_exp(x), 63);
    ASSERT_LE(abs(value - exact).convert_to<double>(), 1 + 0x1p-51 * exact.convert_to<double>())
        << x;
  }
}

}  // namespace
}  // namespace postern::m4
