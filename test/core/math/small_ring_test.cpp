#include "postern/math/detail/small_ring.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "oracle/fiat_shamir.hpp"
#include "oracle/statistics.hpp"
#include "postern/math/rng.hpp"

namespace postern::detail {
namespace {

using Values = std::vector<std::int32_t>;
using Limits = std::numeric_limits<std::int32_t>;

oracle::Coefficients widened(const Values& values) { return {values.begin(), values.end()}; }

Values random_values(std::size_t count, std::int32_t bound, Rng& rng) {
  Values values(count);
  for (auto& value : values) value = static_cast<std::int32_t>(rng() % (2 * bound + 1)) - bound;
  return values;
}

TEST(SmallRing, MultipliesAndDividesLikeTheSchoolbook) {
  auto rng = Rng::from_seed("small ring");
  for (const auto& [n, q] : {std::pair(256, 7681),
                             {512, 12289},
                             {1024, 16760833},
                             {512, 51750913},
                             {256, 67104769},
                             {1024, 67104769}}) {
    const SmallRing ring(n, q);
    for (const Values& a : {Values(n, q - 1), Values(n, 1 - q), random_values(n, q - 1, rng)}) {
      Values b = random_values(n, q - 1, rng);
      oracle::Coefficients expected = oracle::product(widened(a), widened(b));
      for (auto& value : expected) value = (value % q + q) % q;
      Values factor(2 * n), slots(n), product(n);
      ring.prepare_factor(b, factor);
      ring.transform(a, slots);
      ring.multiply(slots, factor, product);
      EXPECT_EQ(widened(product), expected) << q;

      ring.transform(product, product);
      ring.reduce(b);
      EXPECT_TRUE(ring.divide(product, slots));
      EXPECT_EQ(product, b);
      slots.back() = 0;
      EXPECT_FALSE(ring.divide(product, slots));
    }
    for (const std::int32_t value :
         {Limits::min(), -(1 << 30), -q, -1, q, 1 << 30, Limits::max()}) {
      Values values(n, value);
      ring.reduce(values);
      EXPECT_THAT(values, testing::Each((value % q + q) % q));
    }
  }
}

// Equal slots make every sum of the inverse transform as large as it can be, and a constant has
// them.
TEST(SmallRing, MultipliesConstantsWithoutOverflow) {
  constexpr std::int32_t kModulus = 67104769;  // The largest that a SmallRing takes.
  auto rng = Rng::from_seed("constants");
  for (const std::size_t n : {256, 512, 1024}) {
    const SmallRing ring(n, kModulus);
    for (int i = 0; i < 200; ++i) {
      const auto slot = static_cast<std::int32_t>(rng());
      Values constant(n), factor(2 * n), product(n);
      constant[0] = random_values(1, kModulus - 1, rng)[0];
      ring.prepare_factor(constant, factor);
      ring.multiply(Values(n, slot), factor, product);
      constant[0] = static_cast<std::int32_t>(
          (std::int64_t{slot} * constant[0] % kModulus + kModulus) % kModulus);
      ASSERT_EQ(product, constant) << n << ", " << slot;
    }
  }
}

template <class T>
void expect_sparse_products(std::int32_t bound) {
  auto rng = Rng::from_seed("sparse");
  const Values s = random_values(256, bound, rng);
  std::vector<T> rotations(512);
  write_rotations<T>(s, rotations);
  const Monomial terms[] = {{0, -1}, {255, 1}, {1, 1}, {100, -1}};
  oracle::Coefficients c(256);
  for (const auto [position, sign] : terms) c[position] = sign;
  oracle::Coefficients expected = oracle::product(c, widened(s));
  for (auto& value : expected) value += 100'000;
  Values sum(256, 100'000);
  add_sparse_product<T>(sum, rotations, terms);
  EXPECT_EQ(widened(sum), expected);
  add_sparse_product<T>(sum, rotations, terms, -1);
  EXPECT_THAT(sum, testing::Each(100'000));
}

TEST(SmallRing, AddsSparseProducts) {
  expect_sparse_products<std::int8_t>(31);
  expect_sparse_products<std::int16_t>(8000);
  expect_sparse_products<std::int32_t>(1 << 28);
}

TEST(SmallRing, FindsExactlySoManyTerms) {
  Values values(256);
  values[0] = values[63] = values[255] = 1;
  values[64] = -1;
  std::array<Monomial, 5> terms{};
  EXPECT_FALSE(find_terms(values, terms));
  EXPECT_FALSE(find_terms(values, std::span(terms).first(3)));
  EXPECT_EQ(terms[4].sign, 0);
  ASSERT_TRUE(find_terms(values, std::span(terms).first(4)));
  using testing::FieldsAre;
  EXPECT_THAT(terms, testing::ElementsAre(FieldsAre(0, 1), FieldsAre(63, 1), FieldsAre(64, -1),
                                          FieldsAre(255, 1), FieldsAre(0, 0)));
  for (const std::int32_t value : {2, -2, (1 << 16) + 1, Limits::min()}) {
    values[63] = value;
    EXPECT_FALSE(find_terms(values, std::span(terms).first(4))) << value;
  }
}

TEST(SmallRing, MeasuresWithoutOverflow) {
  EXPECT_EQ(squared_norm(Values(1024, -4095)), 1024LL * 4095 * 4095);
  for (const std::int32_t value : {Limits::min(), -8, -7, 7, 8, Limits::max()}) {
    Values values(256);
    values[137] = value;
    EXPECT_EQ(all_within(values, 7), value == 7 || value == -7) << value;
  }
}

TEST(SmallRing, AddsAShiftAndMeasuresIt) {
  auto rng = Rng::from_seed("shift");
  const Values s = random_values(512, 5, rng);
  std::vector<Rotation> rotations(rotation_entries(512));
  write_rotations<Rotation>(s, rotations);
  const Monomial terms[] = {{0, -1}, {511, 1}, {1, 1}, {100, -1}};
  oracle::Coefficients c(512);
  for (const auto [position, sign] : terms) c[position] = -sign;
  const oracle::Coefficients v = oracle::product(c, widened(s));
  Values z = random_values(512, 3500, rng);
  oracle::Coefficients sum = widened(z);
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += v[i];
  EXPECT_THAT(add_shift(z, rotations, terms, -1),
              testing::FieldsAre(std::inner_product(v.begin(), v.end(), sum.begin(), 0LL),
                                 std::inner_product(v.begin(), v.end(), v.begin(), 0LL)));
  EXPECT_EQ(widened(z), sum);
}

TEST(SmallRing, SamplesUniformlyAndDiscardsBiasedWords) {
  // Modulo 3, the word 0 is the one too many. It fills the first draw here.
  struct ZerosFirst {
    void fill(std::span<std::byte> out) {
      rng.fill(out);
      if (!std::exchange(started, true)) std::ranges::fill(out, std::byte{0});
    }
    Rng rng = Rng::from_seed("bounded");
    bool started = false;
  };
  for (const std::int32_t bound : {1, 500}) {
    ZerosFirst generator;
    SourceOf random(generator);
    Values values(1 << 15);
    sample_bounded(values, bound, random);
    oracle::Coefficients shifted = widened(values);
    for (auto& value : shifted) value += bound;
    EXPECT_LT(oracle::uniform_score(shifted, 2 * bound + 1), oracle::kScoreLimit) << bound;
  }
}

}  // namespace
}  // namespace postern::detail
