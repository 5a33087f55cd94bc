#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "helpers/hex.hpp"
#include "helpers/refusal.hpp"
#include "ntru/basis.hpp"
#include "ntru/solve.hpp"
#include "oracle/integers.hpp"
#include "oracle/statistics.hpp"
#include "postern/lattice/inverse.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/math/primes.hpp"
#include "postern/support/hash.hpp"

namespace postern::detail {
namespace {

using Words = std::vector<std::int64_t>;
using Complex = std::complex<double>;
using Values = std::vector<Complex>;
__extension__ using Wide = __int128;

constexpr std::int64_t kLargestPrime = (std::int64_t{1} << 40) - 87;

struct KeySet {
  std::size_t n;
  std::int64_t q;
  double gamma =
      std::max(1.05, 1 + 0.8 * std::sqrt(static_cast<double>(n) / static_cast<double>(q)));

  Ring ring() const { return Ring({.degree = n, .moduli = {q}}); }
  double cap() const { return gamma * std::sqrt(static_cast<double>(q)); }
  std::string name() const { return concat("n = ", n, ", q = ", q, ", gamma = ", gamma); }
};

ShortMatrix poly(const Words& words) { return {words.size(), 1, 1, words}; }

// The schoolbook's. In: each sum fits 128 bits.
std::vector<Wide> product(const Words& a, const Words& b) {
  const std::size_t n = a.size();
  std::vector<Wide> sums(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n - i; ++j) sums[i + j] += Wide{a[i]} * b[j];
    for (std::size_t j = n - i; j < n; ++j) sums[i + j - n] -= Wide{a[i]} * b[j];
  }
  return sums;
}

// The slow transform, at the roots exp(i pi (2 j + 1) / n) of the upper half plane.
class Slots {
 public:
  explicit Slots(std::size_t n) : n_(n) {
    for (std::size_t k = 0; k < 2 * n; ++k)
      powers_.push_back(
          std::polar(1.0, std::numbers::pi * static_cast<double>(k) / static_cast<double>(n)));
  }
  Values of(const ShortMatrix& matrix) const {
    const Words words = matrix.to_int64();
    Values values(n_ / 2);
    for (std::size_t j = 0; j < n_ / 2; ++j)
      for (std::size_t i = 0; i < n_; ++i) values[j] += static_cast<double>(words[i]) * power(j, i);
    return values;
  }
  double largest_coefficient(const Values& values) const {
    double largest = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      double sum = 0;
      for (std::size_t j = 0; j < n_ / 2; ++j) sum += (values[j] * conj(power(j, i))).real();
      largest = std::max(largest, std::abs(2 * sum / static_cast<double>(n_)));
    }
    return largest;
  }
  std::vector<double> d(const ShortMatrix& f, const ShortMatrix& g) const {
    const Values x = of(f);
    const Values y = of(g);
    std::vector<double> sums;
    for (std::size_t j = 0; j < n_ / 2; ++j) sums.push_back(norm(x[j]) + norm(y[j]));
    return sums;
  }
  double largest_of_l(const NtruBasis& basis) const {
    const Values f = of(basis.f);
    const Values g = of(basis.g);
    const Values big_g = of(basis.big_g);
    Values l = of(basis.big_f);
    for (std::size_t j = 0; j < n_ / 2; ++j)
      l[j] = (l[j] * conj(f[j]) + big_g[j] * conj(g[j])) / (norm(f[j]) + norm(g[j]));
    return largest_coefficient(l);
  }

 private:
  Complex power(std::size_t slot, std::size_t exponent) const {
    return powers_[(2 * slot + 1) * exponent & (2 * n_ - 1)];
  }

  std::size_t n_;
  Values powers_;
};

void expect_reduced_solution(const NtruBasis& basis, std::int64_t q) {
  const std::vector<Wide> left = product(basis.f.to_int64(), basis.big_g.to_int64());
  std::vector<Wide> right = product(basis.g.to_int64(), basis.big_f.to_int64());
  right[0] += q;
  EXPECT_TRUE(left == right) << "f G - g F is not q";
  EXPECT_LE(Slots(left.size()).largest_of_l(basis), 1 + 1e-9);
}

void expect_good_key(const KeySet& set, Rng& rng) {
  SCOPED_TRACE(set.name());
  const Ring ring = set.ring();
  const auto [h, basis] = draw_ntru_key(ring, set.cap(), rng);
  expect_reduced_solution(basis, set.q);

  const Words g = basis.g.to_int64();
  const std::vector<Wide> hf = product(h.centred().to_int64(), basis.f.to_int64());
  EXPECT_TRUE(std::ranges::equal(hf, g, [&](Wide a, Wide b) { return (a - b) % set.q == 0; }));

  const auto [least, most] = std::ranges::minmax(Slots(set.n).d(basis.f, basis.g));
  const double slack = set.gamma * set.gamma * (1 + 1e-9);
  EXPECT_GE(least, static_cast<double>(set.q) / slack);
  EXPECT_LE(most, static_cast<double>(set.q) * slack);

  const NtruKey loaded = ntru_key_of(ring, basis.f, basis.g, basis.big_f);
  EXPECT_TRUE(loaded.h == h && loaded.basis.f == basis.f && loaded.basis.g == basis.g &&
              loaded.basis.big_f == basis.big_f && loaded.basis.big_g == basis.big_g);
}

std::int64_t prime_after(std::int64_t value) {
  while (!oracle::is_prime(std::to_string(++value))) {
  }
  return value;
}

TEST(NtruKeys, TheNamedSetsGiveGoodKeys) {
  Rng rng = Rng::from_seed("named");
  for (const KeySet& set : {KeySet{512, 12289, 1.14}, {1024, 12289, 1.23}, {1024, 1720321, 1.05}})
    expect_good_key(set, rng);
}

TEST(NtruKeys, EveryDegreeServesItsLeastAndLargestPrime) {
  Rng rng = Rng::from_seed("corners");
  for (std::size_t n = 2; n <= 2048; n *= 2) {
    expect_good_key({n, prime_after(4 * static_cast<std::int64_t>(n))}, rng);
    expect_good_key({n, kLargestPrime}, rng);
  }
  expect_good_key({256, find_ntt_primes(40, 256).front().to_int64()}, rng);
}

TEST(NtruKeys, EverySmallRingHasKeys) {
  Rng rng = Rng::from_seed("small");
  for (std::size_t n = 2; n <= 32; n *= 2)
    for (std::int64_t q = prime_after(4 * static_cast<std::int64_t>(n)); q < 700;
         q = prime_after(q))
      expect_good_key({n, q}, rng);
}

TEST(NtruKeys, AnyLooseCapServes) {
  Rng rng = Rng::from_seed("loose");
  for (const double gamma : {2.0, 100.0, 1e200})
    for (const KeySet& set : {KeySet{2, 11, gamma}, {64, 257, gamma}, {16, kLargestPrime, gamma}})
      expect_good_key(set, rng);
}

// The first by the estimate, and the second by the count of draws.
TEST(NtruKeys, AHopelessCapIsRefused) {
  Rng rng = Rng::from_seed("hopeless");
  for (const KeySet& set : {KeySet{2048, 12289, 1.05}, {16, 67, 1.000001}})
    EXPECT_REFUSED("larger trapdoor_cap", draw_ntru_key(set.ring(), set.cap(), rng));
}

// At this q, rounding moves D by under a thousandth of the annulus.
TEST(NtruKeys, SlotsAreUniformInTheAnnulusAndCoefficientsNormal) {
  const KeySet set{64, kLargestPrime, 1.2};
  const auto q = static_cast<double>(set.q);
  const double middle = (set.gamma + 1 / set.gamma) / 2;
  const double reach = (set.gamma - 1 / set.gamma) / 6;
  const double low = q * std::pow(middle - reach, 2);
  const double high = q * std::pow(middle + reach, 2);
  constexpr std::int64_t kCells = 16;
  const auto cell = [&](double fraction) {
    EXPECT_NEAR(fraction, 0.5, 0.501);
    return std::clamp<std::int64_t>(static_cast<std::int64_t>(fraction * kCells), 0, kCells - 1);
  };

  Rng rng = Rng::from_seed("annulus");
  const Ring ring = set.ring();
  const Slots slots(set.n);
  Words lengths;
  Words shares;
  Words phases;
  std::vector<double> coefficients;
  for (int key = 0; key < 200; ++key) {
    const NtruBasis basis = draw_ntru_key(ring, set.cap(), rng).basis;
    const Values f = slots.of(basis.f);
    const Values g = slots.of(basis.g);
    for (std::size_t j = 0; j < set.n / 2; ++j) {
      const double d = norm(f[j]) + norm(g[j]);
      lengths.push_back(cell((d - low) / (high - low)));
      shares.push_back(cell(norm(f[j]) / d));  // Uniform, for a uniform direction.
      for (const Complex value : {f[j], g[j]})
        phases.push_back(cell(0.5 + arg(value) / (2 * std::numbers::pi)));
    }
    for (const ShortMatrix& part : {basis.f, basis.g})
      for (const std::int64_t word : part.to_int64())
        coefficients.push_back(static_cast<double>(word));
  }
  for (const Words& cells : {lengths, shares, phases})
    EXPECT_LT(oracle::uniform_score(cells, kCells), oracle::kScoreLimit);
  // The mean of D is 1.04 q, so this is sqrt(q / 2n) within 2%.
  const double width = std::sqrt((low + high) / 2 / static_cast<double>(2 * set.n));
  EXPECT_LT(oracle::normal_score(coefficients, width), oracle::kScoreLimit);
}

TEST(NtruKeys, GoodnessTurnsAtTheExtremeSlots) {
  Rng rng = Rng::from_seed("goodness");
  for (const KeySet& set : {KeySet{2, 97}, {8, 97}, {128, 12289}}) {
    const auto q = static_cast<double>(set.q);
    for (const double scale : {0.2, 1.0, 5.0}) {  // So that each side decides.
      const Stddev width(std::max(1.0, scale * std::sqrt(q / static_cast<double>(2 * set.n))));
      const ShortMatrix f = sample_gaussian(set.n, 1, 1, width, rng);
      const ShortMatrix g = sample_gaussian(set.n, 1, 1, width, rng);
      const auto [least, most] = std::ranges::minmax(Slots(set.n).d(f, g));
      const double tightest = std::max(std::sqrt(most), q / std::sqrt(least));
      EXPECT_TRUE(is_good(f, g, set.ring(), tightest * (1 + 1e-9))) << set.name();
      EXPECT_FALSE(is_good(f, g, set.ring(), tightest * (1 - 1e-9))) << set.name();
    }
  }
  const Ring ring = KeySet{2, 11}.ring();
  EXPECT_TRUE(is_good(poly({3, 1}), poly({1, 0}), ring, 4));
  EXPECT_FALSE(is_good(poly({0, 0}), poly({0, 0}), ring, 4));
  const ShortMatrix long_one = (Integer(1) << 120) * poly({1, 0});
  EXPECT_FALSE(is_good(poly({3, 1}) + long_one, poly({1, 0}), ring, 4));
}

// Their slots differ far more than those of a good key, as in Falcon.
TEST(NtruSolve, SolvesGaussianPairsAndTheirKeysLoad) {
  Rng rng = Rng::from_seed("gaussian");
  for (const std::size_t n : {2, 16, 512}) {
    const Ring ring = KeySet{n, 12289}.ring();
    const Stddev width(1.17 * std::sqrt(12289 / static_cast<double>(2 * n)));
    int solved = 0;
    for (int pair = 0; pair < 10; ++pair) {
      const ShortMatrix f = sample_gaussian(n, 1, 1, width, rng);
      const ShortMatrix g = sample_gaussian(n, 1, 1, width, rng);
      const std::optional<ShortMatrix> big = solve_ntru(Field(n), f, g, 12289);
      if (!big) continue;
      ++solved;
      expect_reduced_solution({f, g, big->entry(0), big->entry(1)}, 12289);
      if (try_inverse(Poly<>(Matrix<>(ring, f)))) {
        EXPECT_EQ(ntru_key_of(ring, f, g, big->entry(0)).basis.big_g, big->entry(1));
      }
    }
    EXPECT_GE(solved, 4) << n;
  }
}

TEST(NtruSolve, NeedsCoprimeNormsAndNothingElse) {
  const Field field(64);
  const auto padded = [](Words words) {
    words.resize(64);
    return poly(words);
  };
  const struct {
    Words f, g;
    bool coprime;
  } cases[] = {{{1}, {0}, true},           {{0}, {-1}, true},     {{1'000'003}, {2}, true},
               {{3}, {1'000'003}, true},   {{1}, {999, 5}, true}, {{0}, {0}, false},
               {{1'000'003}, {0}, false},  {{3, 6}, {9}, false},  {{1, 1}, {3, 1}, false},
               {{999, 4}, {999, 4}, false}};
  for (const auto& [f, g, coprime] : cases) {
    const std::optional<ShortMatrix> big = solve_ntru(field, padded(f), padded(g), 12289);
    ASSERT_EQ(big.has_value(), coprime) << f[0] << ", " << g[0];
    if (big) expect_reduced_solution({padded(f), padded(g), big->entry(0), big->entry(1)}, 12289);
  }
}

class NtruLoading : public testing::TestWithParam<std::int64_t> {
 protected:
  NtruKey load(const ShortMatrix& f, const ShortMatrix& g, const ShortMatrix& big_f) const {
    return ntru_key_of(ring, f, g, big_f);
  }

  const KeySet set{64, GetParam()};
  const Ring ring = set.ring();
  Rng rng = Rng::from_seed("loading");
  const NtruBasis key = draw_ntru_key(ring, set.cap(), rng).basis;
  const ShortMatrix zero{64, 1, 1};
  const ShortMatrix one = ShortMatrix::identity(64, 1);
};
INSTANTIATE_TEST_SUITE_P(Primes, NtruLoading, testing::Values(257, 263, 12289, kLargestPrime));

TEST_P(NtruLoading, RefusesOtherShapes) {
  EXPECT_REFUSED("f is 1 x 1 at degree 32", load({32, 1, 1}, key.g, key.big_f));
  EXPECT_REFUSED("g is 2 x 1", load(key.f, {64, 2, 1}, key.big_f));
  EXPECT_REFUSED("F is 1 x 2", load(key.f, key.g, {64, 1, 2}));
}

// Multiples of q leave h and G as they were, and those of 2^60 the lowest limb.
TEST_P(NtruLoading, RefusesLongCoefficients) {
  const Integer q = set.q;
  for (const Integer& excess : {8 * q, -(q << 20), q << 60, -(q << 64), q << 5000}) {
    EXPECT_REFUSED("of f reaches", load(key.f + excess * one, key.g, key.big_f));
    EXPECT_REFUSED("of g reaches", load(key.f, key.g + excess * one, key.big_f));
    EXPECT_REFUSED("of F reaches", load(key.f, key.g, key.big_f + excess * one));
  }
  const ShortMatrix least = poly(Words(64, std::numeric_limits<std::int64_t>::min()));
  EXPECT_REFUSED("of f reaches", load(least, key.g, key.big_f));
}

TEST_P(NtruLoading, RefusesAnFWithNoInverse) {
  EXPECT_REFUSED("f has no inverse", load(zero, key.g, key.big_f));
  EXPECT_REFUSED("f has no inverse", load(zero, zero, zero));
  if (set.q == 257) {  // 9^64 = -1, so X - 9 divides X^64 + 1.
    EXPECT_REFUSED("f has no inverse", load(monomial(64, 1) - 9 * one, key.g, key.big_f));
  }
}

TEST_P(NtruLoading, RefusesAnotherDeterminant) {
  EXPECT_REFUSED("is not q", load(key.f, key.g, key.big_f + one));
  EXPECT_REFUSED("is not q", load(key.f, key.g - one, key.big_f));
  EXPECT_REFUSED("is not q", load(one, zero, zero));
  // These have a short G, and the determinants 0, -q, 2q and q X.
  for (const ShortMatrix& big_f :
       {zero, key.f, -key.big_f, 2 * key.big_f, monomial(64, 1) * key.big_f})
    EXPECT_REFUSED("is not q = ", load(key.f, key.g, big_f));
}

TEST_P(NtruLoading, RefusesAnUnreducedBasis) {
  const Slots slots(64);
  int refused = 0;
  for (std::int64_t power = 0; power < 128; ++power) {  // Each coefficient of L, up and down by 1.
    const ShortMatrix k = monomial(64, power);
    const NtruBasis moved{key.f, key.g, key.big_f + k * key.f, key.big_g + k * key.g};
    if (slots.largest_of_l(moved) <= 1) {
      EXPECT_EQ(load(key.f, key.g, moved.big_f).basis.big_g, moved.big_g);
    } else {
      EXPECT_REFUSED("not reduced", load(key.f, key.g, moved.big_f));
      ++refused;
    }
  }
  EXPECT_EQ(refused, 64);
}

TEST_P(NtruLoading, BoundsFollowTheRingAlone) {
  const NtruBasis other = draw_ntru_key(ring, set.cap(), rng).basis;
  const NtruBasis loaded =
      load(key.f.tightened(), with_bound(key.g, Integer(1) << 200), key.big_f.tightened()).basis;
  for (const NtruBasis& basis : {key, other, loaded}) {
    for (const ShortMatrix& part : {basis.f, basis.g, basis.big_f, basis.big_g}) {
      EXPECT_EQ(bound_of(part), bound_of(key.f));
      EXPECT_LE(part.infinity_norm(), bound_of(part));
    }
  }
  EXPECT_EQ(loaded.g, key.g);
}

TEST(NtruKeys, SeededKeysArePinned) {
  Rng rng = Rng::from_seed("pinned");
  Words words;
  for (const KeySet& set :
       {KeySet{2, 11}, {16, 67}, {256, kLargestPrime}, {512, 12289, 1.14}, {1024, 1720321, 1.05}}) {
    const auto [h, basis] = draw_ntru_key(set.ring(), set.cap(), rng);
    for (const ShortMatrix& part : {h.centred(), basis.f, basis.g, basis.big_f, basis.big_g})
      std::ranges::copy(part.to_int64(), std::back_inserter(words));
  }
  EXPECT_EQ(test::hex(sha256(std::as_bytes(std::span(words)))),
            "7fafc24a4b0002342f8717fc3461001619ac2edc15b83c55eec30fc2654d1e63");
}

}  // namespace
}  // namespace postern::detail
