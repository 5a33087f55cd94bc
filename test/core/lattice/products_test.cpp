// The fast products, on both sides of each modulus, length and shape at which the method changes.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cfenv>
#include <cstdint>
#include <optional>
#include <thread>
#include <vector>

#include "core/lattice/operands.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/detail/capped_matrix.hpp"
#include "postern/lattice/detail/divider.hpp"
#include "postern/lattice/detail/residues.hpp"
#include "postern/lattice/detail/ring_tables.hpp"
#include "postern/lattice/prepared_matrix.hpp"
#include "postern/lattice/tags.hpp"
#include "postern/math/detail/word_sums.hpp"
#include "postern/math/primes.hpp"
#include "postern/math/simd.hpp"
#include "postern/support/parallel.hpp"
#include "products/panel_product.hpp"

namespace postern::test {
namespace {

using detail::DoubleWord;
using detail::Word;
using Values = std::vector<std::int64_t>;

Word times(Word a, Word b, Word q) { return static_cast<Word>(DoubleWord{a} * b % q); }

// The largest and the least prime of each length, and the least that Crandall's reduction takes.
std::vector<Word> primes_of(std::initializer_list<std::size_t> lengths, std::size_t degree) {
  std::vector<Word> primes;
  for (const std::size_t bits : lengths) {
    primes.push_back(find_ntt_primes(bits, degree).front().to_int64());
    Word least = (Word{1} << (bits - 1)) + 1;
    while (!oracle::is_prime(std::to_string(least))) least += 2 * degree;
    primes.push_back(least);
    if (bits < 53 || bits > 55) continue;
    Word furthest = (Word{1} << bits) - (Word{1} << (bits - 30)) + 1;
    while (!oracle::is_prime(std::to_string(furthest))) furthest += 2 * degree;
    primes.push_back(furthest);
  }
  return primes;
}

// Constant, alternating, random extremes, and uniform.
std::vector<Values> patterns(std::size_t size, std::int64_t low, std::int64_t high, Rng& rng) {
  std::vector<Values> all(5, Values(size, high));
  for (std::size_t i = 0; i < size; ++i) {
    all[1][i] = low;
    all[2][i] = i % 2 == 0 ? low : high;
    all[3][i] = rng() % 2 == 0 ? low : high;
    all[4][i] = low + static_cast<std::int64_t>(rng() % static_cast<Word>(high - low + 1));
  }
  return all;
}

// Slot i holds the value at r^(2 reversed(i) + 1), for the root r that slot 0 has.
TEST(Ntt, EvaluatesInOneOrderAndInverts) {
  auto rng = Rng::from_seed("ntt");
  for (const std::size_t n : {16, 32, 64, 128, 256, 4096, 65'536}) {
    const auto bits = static_cast<unsigned>(std::countr_zero(n));
    // Lengths where values first need reducing: the inverse's, then the forward transform's.
    for (const Word q :
         primes_of({30, 31, 53 - bits, 54 - bits, 48, 49, 50, 51, 52, 53, 55, 56, 60}, n)) {
      const auto ntt = detail::Ntt::make(q, n);
      Values x(n);
      x[1] = 1;
      ntt->to_slots(x);
      ASSERT_EQ(ntt->prime().power(x[0], n), q - 1);
      const auto most = static_cast<std::int64_t>(q - 1);
      detail::Buffer<std::byte> lanes(ntt->lane_bytes());
      for (Values values : patterns(n, -most, most, rng)) {
        Values slots(n);
        ntt->transform(values.data(), lanes.data());
        ntt->store(lanes.data(), 1, slots.data());
        for (std::int64_t& value : values) value += value < 0 ? most + 1 : 0;
        for (const std::size_t slot : {std::size_t{0}, n / 3, n - 1}) {
          const Word point = ntt->prime().power(x[0], 2 * detail::reverse_bits(slot, bits) + 1);
          Word sum = 0;
          for (std::size_t i = n; i-- > 0;) sum = (times(sum, point, q) + values[i]) % q;
          ASSERT_EQ(static_cast<Word>(slots[slot]), sum) << "n = " << n << ", q = " << q;
        }
        ntt->to_coefficients(slots);
        ASSERT_TRUE(slots == values) << "n = " << n << ", q = " << q;
        // Extreme slots are the inverse's worst case.
        ntt->to_coefficients(slots);
        ntt->to_slots(slots);
        ASSERT_TRUE(slots == values) << "n = " << n << ", q = " << q;
      }
    }
  }
}

TEST(WordSums, ProductsMatchLongDivisionAtEveryLength) {
  constexpr std::size_t kSize = 19;
  constexpr std::size_t kTerms = 17;
  auto rng = Rng::from_seed("sums");
  for (std::size_t bits = 3; bits <= 60; ++bits) {
    for (const Word q : {(Word{1} << bits) - 1, (Word{1} << (bits - 1)) + 1}) {
      for (const Values& values :
           patterns(kSize * (kTerms + 1), 0, static_cast<std::int64_t>(q - 1), rng)) {
        Values sum(values.begin(), values.begin() + kSize);
        detail::add_word_products(sum, {values.data(), &values[kSize], kSize, kSize, kTerms},
                                  detail::Divisor(q));
        for (std::size_t i = 0; i < kSize; ++i) {
          Word wanted = values[i];
          for (std::size_t t = 0; t < kTerms; ++t)
            wanted = (wanted + times(values[t * kSize + i], values[(t + 1) * kSize + i], q)) % q;
          ASSERT_EQ(static_cast<Word>(sum[i]), wanted) << q;
        }
      }
    }
  }
}

TEST(WordSums, DigitsOfTheLargestSizeAreJoinedExactly) {
  constexpr std::size_t kSize = 19;
  constexpr std::int64_t kMost = (std::int64_t{1} << 47) - 1;
  auto rng = Rng::from_seed("digits");
  for (const Word q : {Word{2}, Word{3}, Word{12289}, (Word{1} << 58) + 1, (Word{1} << 60) - 1}) {
    for (const std::size_t width : {1, 2, 13, 29, 50}) {
      const std::size_t count = (std::bit_width(q - 1) + width - 1) / width;
      for (const Values& digits : patterns(kSize * count, -kMost, kMost, rng)) {
        std::vector<double> reals;
        for (const std::int64_t digit : digits)
          reals.push_back(-4 * static_cast<double>(digit) + 1);
        Values sum(kSize, static_cast<std::int64_t>(q - 1));
        detail::add_rounded_digits(sum, {reals.data(), kSize, count, width, -0.25}, q);
        Values negated(kSize, static_cast<std::int64_t>(q / 4));
        for (std::size_t i = 0; i < kSize; i += 2) negated[i] = -negated[i];
        Values fresh(kSize);
        detail::add_rounded_digits(fresh, {reals.data(), kSize, count, width, -0.25}, q,
                                   negated.data());
        for (std::size_t i = 0; i < kSize; ++i) {
          Integer wanted = -1;
          for (std::size_t j = 0; j < count; ++j)
            wanted += Integer(digits[j * kSize + i]) << (j * width);
          ASSERT_EQ(sum[i], (wanted % q).to_int64()) << q << " in digits of " << width << " bits";
          ASSERT_EQ(fresh[i], ((wanted + 1 - negated[i]) % q).to_int64()) << q << ", " << width;
        }
      }
    }
  }
}

// Some of the product's coefficients, from the first to the last.
testing::AssertionResult is_product(const Matrix<>& got, const Matrix<>& a, const ShortMatrix& x) {
  const std::vector<Integer> all = all_coefficients(got);
  std::vector<std::size_t> places;
  std::vector<Integer> values;
  for (std::size_t i = 0; i <= 12; ++i)
    values.push_back(all[places.emplace_back((all.size() - 1) * i / 12)]);
  if (numbers(values) == oracle::calculate(oracle::product(plain(a), plain(x), places), '%',
                                           got.ring().modulus().to_string()))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "in the ring " << got.ring().to_string();
}

Matrix<> by_columns(const Matrix<>& a, const ShortMatrix& x) {
  Matrix<> product(a.ring(), a.rows(), x.cols());
  for (std::size_t col = 0; col < x.cols(); ++col)
    product.set_block(0, col, a * x.col_range(col, 1));
  return product;
}

bool takes_panels(const Matrix<>& a, const ShortMatrix& x) {
  detail::Grid sum = detail::zero_residues(a.ring(), a.rows(), x.cols());
  return detail::add_product_by_panels(a.ring(), sum, detail::grid_of(a), detail::view_of(x),
                                       detail::Sign::plus) ||
         detail::simd_in_use() == detail::Simd::portable;
}

TEST(Panels, MatchTheOracleAtRaggedShapes) {
  auto rng = Rng::from_seed("panels");
  const std::vector<Integer> moduli = {3, 1 << 20, find_ntt_primes(60, 64)[0],
                                       (Integer(1) << 59) - 1};
  for (const Ring& ring : {Ring({.degree = 64, .moduli = moduli}),
                           Ring({.degree = 128, .modulus_bits = 51, .prime_count = 3})}) {
    for (const auto& [rows, inner] : {std::pair{1, 9}, {2, 67}}) {
      const Matrix<> a = sample_uniform(ring, rows, inner, rng);
      const ShortMatrix x = sample_ternary(ring, inner, 15, rng);
      ASSERT_TRUE(takes_panels(a, x));
      EXPECT_TRUE(is_product(a * x, a, x));
      EXPECT_TRUE(a * x == by_columns(a, x));
      const PreparedMatrix prepared(detail::Identity{}, a);
      const Matrix<> zero(ring, rows, x.cols());
      EXPECT_TRUE(Matrix<>(ring, prepared.head_for(detail::Identity{}, zero, x)) == -(a * x));
    }
  }
}

TEST(Panels, SplitALeftOperandThatPassesTheScratchMemory) {
  auto rng = Rng::from_seed("batches");
  const Ring ring({.degree = 8192, .modulus_bits = 60, .prime_count = 3});
  const Matrix<> a = sample_uniform(ring, 2, 32, rng);
  const ShortMatrix x = sample_ternary(ring, 32, 24, rng);
  ASSERT_TRUE(takes_panels(a, x));
  EXPECT_TRUE((a * x).col_range(23, 1) == a * x.col_range(23, 1));
}

// The residue whose digits of this width are all as far below zero as they can be.
Integer lowest_digits(std::size_t bits, std::size_t width) {
  Integer value;
  for (std::size_t bit = width; bit < bits; bit += width) value -= Integer(1) << (bit - 1);
  return value - (Integer(1) << (bits - 2));
}

// Every length is tried, so some lie just inside the bound under which the FFT is exact.
TEST(Panels, AreTheSameAtAnyThreadCount) {
  auto rng = Rng::from_seed("threads");
  const Ring ring({.degree = 512, .modulus_bits = 51, .prime_count = 3});
  const Matrix<> a = sample_uniform(ring, 2, 24, rng);
  const ShortMatrix x = sample_ternary(ring, 24, 47, rng);
  const Matrix<> wanted = by_columns(a, x);
  for (const std::size_t threads : {1, 2, 3}) {
    const ThreadLimit limit(threads);
    ASSERT_TRUE(takes_panels(a, x));
    EXPECT_TRUE(a * x == wanted) << threads;
  }
}

// What `work` gives under that mode, unless it refuses.
template <class Work>
auto under_rounding(int mode, const Work& work) {
  std::optional<decltype(work())> result;
  std::fesetround(mode);
  try {
    result = work();
  } catch (const StateError& error) {
    EXPECT_TRUE(std::string_view(error.what()).ends_with("FE_TONEAREST) before postern"));
  }
  std::fesetround(FE_TONEAREST);
  return result;
}

// No other test here has this degree, so its table is not yet kept.
TEST(RoundingModes, DoNotReachATableThatIsKept) {
  EXPECT_FALSE(under_rounding(FE_UPWARD, [] { return Field(kMaxDegree / 2); }));
}

TEST(RoundingModes, AreRefusedWhereTheyWouldSpoilAResult) {
  auto rng = Rng::from_seed("modes");
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    for (const Integer& q : {Integer(12289), Integer(1) << 27, find_ntt_primes(52, 64)[0],
                             find_ntt_primes(60, 64)[0], Integer(1) << 100}) {
      for (const auto& [degree, cols] : {std::pair{1, 16}, {64, 1}, {64, 16}}) {
        const Ring ring({.degree = static_cast<std::size_t>(degree), .moduli = {q}});
        const Matrix<> a = sample_uniform(ring, 2, 16, rng);
        const ShortMatrix x = sample_ternary(ring, 16, cols, rng);
        const auto product = under_rounding(mode, [&] { return a * x; });
        EXPECT_TRUE(!product || *product == a * x)
            << ring.to_string() << ", " << cols << " columns";
      }
    }
    for (const double stddev : {0.5, 100.0})
      EXPECT_FALSE(
          under_rounding(mode, [&] { return sample_gaussian(8, 1, 1, Stddev(stddev), rng); }));
  }
}

TEST(RoundingModes, DoNotStayWithThreadsThatStartedUnderThem) {
  std::thread([] {  // It has no workers yet.
    const ThreadLimit limit(3);
    auto rng = Rng::from_seed("workers");
    const auto draw = [&] { return sample_gaussian(4096, 64, 4, Stddev(100), rng); };
    EXPECT_FALSE(under_rounding(FE_UPWARD, draw));
    for (int i = 0; i < 10; ++i) EXPECT_NO_THROW(draw());
  })
      .join();
}

TEST(Panels, AreExactAtTheEdgeOfTheFft) {
  constexpr std::size_t kDegree = 64;
  constexpr std::size_t kInner = 32;
  const Ring ring({.degree = kDegree, .modulus_bits = 60});
  for (std::size_t bits = 1; bits <= 22; ++bits) {
    const ShortMatrix x(kDegree, kInner, 32,
                        Values(kDegree * kInner * 32, (std::int64_t{1} << bits) - 1));
    for (const std::size_t width : {10, 12, 15, 20, 30}) {
      const Matrix<> a(ring, ShortMatrix(kDegree, 1, kInner,
                                         std::vector(kDegree * kInner, lowest_digits(60, width))));
      if (bits <= 17) {
        ASSERT_TRUE(takes_panels(a, x)) << bits;
      }
      const Matrix<> last = (a * x).col_range(31, 1);
      ASSERT_TRUE(last == a * x.col_range(31, 1)) << bits << " bits by digits of " << width;
      if (width == 20) {
        ASSERT_TRUE(is_product(last, a, x.col_range(31, 1)));
      }
    }
  }
}

// As above, some lengths lie just inside the bound, and the longest go to auxiliary primes.
TEST(ModuliWithNoNtt, ProductsAreExactAtEveryLength) {
  constexpr std::size_t kDegree = 64;
  auto rng = Rng::from_seed("no ntt");
  for (const std::size_t length : {2, 24, 30, 45, 60}) {
    const Ring ring({.degree = kDegree, .moduli = {(Integer(1) << length) - 1}});
    const Matrix<> uniform = sample_uniform(ring, 2, 2, rng);
    const PreparedMatrix prepared(uniform);
    for (std::size_t bits = 1; bits <= 40; ++bits) {
      const ShortMatrix x(kDegree, 2, 1, Values(2 * kDegree, 1 - (std::int64_t{1} << bits)));
      ASSERT_TRUE(is_product(prepared * x, uniform, x)) << bits;
      ASSERT_TRUE(transpose(x) * transpose(uniform) == transpose(prepared * x)) << bits;
      for (std::size_t digits = 1; digits <= 4; ++digits) {
        const std::vector values(2 * kDegree,
                                 lowest_digits(length, (length + digits - 1) / digits));
        const Matrix<> a(ring, ShortMatrix(kDegree, 1, 2, values));
        ASSERT_TRUE(is_product(a * x, a, x)) << bits << " bits by " << digits << " digits";
      }
    }
  }
}

// From two digits a coefficient to auxiliary primes, with every coefficient of the largest size.
TEST(ModuliWithNoNtt, DivisionUndoesAProduct) {
  constexpr std::size_t kDegree = 256;
  auto rng = Rng::from_seed("division");
  for (std::size_t bits = 12; bits <= 34; ++bits) {
    const Ring ring({.degree = kDegree, .moduli = find_splitting_primes(bits, kDegree, 2)});
    const detail::Divider divider(ring);
    const Matrix<> v = sample_uniform(ring, 1, 1, rng);
    const Poly<> extreme(ring, std::vector(kDegree, ring.modulus() / 2));
    for (const Poly<>& h : {sample_uniform(ring, rng), extreme, -extreme})
      ASSERT_TRUE(divider.by(h)(h * v) == v) << bits;
    EXPECT_FALSE(divider.by(Poly<>(ring)));
  }
}

TEST(CappedMatrix, ProductsAreExactForTheLargestEntries) {
  constexpr std::size_t kDegree = 256;
  auto rng = Rng::from_seed("capped");
  for (const Ring& ring : {Ring({.degree = kDegree, .modulus_bits = 60}),
                           Ring({.degree = kDegree, .moduli = {3, 1 << 27}})}) {
    const Matrix<> u = sample_uniform(ring, 1, 1, rng);
    for (std::size_t bits = 1; bits <= 40; bits += 3) {
      const ShortMatrix t(kDegree, 2, 1, Values(2 * kDegree, (std::int64_t{1} << bits) - 1));
      const auto capped = detail::CappedMatrix::within(1.001 * t.largest_singular_value(), ring, t);
      const Matrix<> head = beside(Matrix<>::identity(ring, 1), u);
      ASSERT_TRUE(is_product(-beside_negated_product(u, capped.value()).col_range(1, 1), head, t));
      const ShortMatrix z(kDegree, 1, 1, Values(kDegree, 1 - (1 << 15)));
      ASSERT_TRUE(matches(capped.value() * z, plain_product(plain(t), plain(z)))) << bits;
    }
  }
}

TEST(SingularValues, OfTallMatricesAgreeWithCholeskyFactors) {
  auto rng = Rng::from_seed("tall");
  const auto expect_tight = [](const ShortMatrix& t) {
    const Ring ring({.degree = t.degree(), .moduli = {3}});
    const double value = t.largest_singular_value();
    EXPECT_TRUE(detail::CappedMatrix::within(value * (1 + 1e-11), ring, t)) << t.rows();
    EXPECT_FALSE(detail::CappedMatrix::within(value * (1 - 2e-9), ring, t)) << t.rows();
  };
  for (const auto& [degree, rows, cols] :
       {std::array<std::size_t, 3>{2, 8, 8}, {2, 45, 33}, {4, 9, 40}, {8, 17, 17}}) {
    const ShortMatrix t = sample_gaussian(degree, rows, cols, Stddev(3), rng);
    expect_tight(t);
    expect_tight(sample_gaussian(degree, rows, cols, Stddev(0x1p300), rng));
    expect_tight(t.col_range(0, 1) * t.row_range(0, 1));
    expect_tight(ShortMatrix(degree, rows, cols, Values(degree * rows * cols, 1)));
    expect_tight(ShortMatrix::identity(degree, rows));
    ShortMatrix corner(degree, rows, cols);
    corner.set_block(1, 1, t.block(0, 0, 2, 2));
    expect_tight(corner);
  }
}

}  // namespace
}  // namespace postern::test
