// Blocks, constants, norms, printing and hashing.
#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "core/lattice/small_rings.hpp"
#include "helpers/refusal.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/hashing.hpp"
#include "postern/lattice/printing.hpp"
#include "postern/lattice/sampling.hpp"

namespace postern::test {
namespace {

using testing::ElementsAre;
using Words = std::vector<std::int64_t>;

std::string printed(const auto& value) { return (std::ostringstream() << value).str(); }

TEST(Blocks, JoinAndTransposeMoveEntriesAndNothingElse) {
  auto rng = Rng::from_seed("blocks");
  for (const Ring& ring : rings_of_every_kind()) {
    const Matrix<> a = sample_uniform(ring, 2, 3, rng);
    const Matrix<> b = sample_uniform(ring, 2, 1, rng);
    const Poly<> c = sample_uniform(ring, rng);
    const Matrix<> whole =
        above(beside(a, b), beside(std::vector(4, c)), beside(c, transpose(b), c));
    ASSERT_EQ(whole.rows(), 4U);
    EXPECT_EQ(whole.block(0, 0, 2, 3), a);
    EXPECT_EQ(whole.block(0, 3, 2, 1), b);
    EXPECT_EQ(whole.entry(2, 1), c);
    EXPECT_EQ(whole.entry(3, 3), c);
    EXPECT_EQ(whole.coefficients(3, 2), b.coefficients(1));
    EXPECT_EQ(transpose(a).coefficients(2, 1), a.coefficients(1, 2));
    EXPECT_EQ(to_coeff(beside(to_ntt(a), to_ntt(b))), beside(a, b));
  }
}

TEST(Blocks, ShortMatricesOfDifferentLengthsJoin) {
  const Integer huge = -(Integer(1) << 130);
  const ShortMatrix small(1, 1, 2, Words{-3, 4});
  const ShortMatrix large(1, 1, 2, std::vector<Integer>{huge, 1});
  EXPECT_THAT(all_coefficients(transpose(above(small, large, ShortMatrix::identity(1, 2)))),
              ElementsAre(-3, huge, 1, 0, 4, 1, 0, 1));
}

TEST(Blocks, MismatchesAreRefused) {
  const Ring ring = ring_of(4, "17");
  const Matrix<> a(ring, 2, 3);
  EXPECT_REFUSED("2 x 3 at degree 4 beside 1 x 1", beside(a, Poly<>(ring)));
  EXPECT_REFUSED("as many columns", above(a, transpose(a)));
  EXPECT_REFUSED("different rings", above(a, Matrix<>(ring_of(4, "19"), 2, 3)));
  EXPECT_REFUSED("one degree", beside(ShortMatrix::identity(2, 1), ShortMatrix::identity(4, 1)));
  EXPECT_REFUSED("at least one", beside(std::vector<ShortMatrix>()));
  EXPECT_REFUSED("does not fit", a.entry(2, 0));
}

TEST(Constants, HoldInBothFormsAndScaleEveryEntry) {
  auto rng = Rng::from_seed("constants");
  for (const Ring& ring : rings_of_every_kind()) {
    EXPECT_EQ(plain(to_coeff(Matrix<Form::ntt>::identity(ring, 3))).coefficients,
              plain_identity(ring.degree(), 3));
    std::vector<Integer> minus_one(ring.degree());
    minus_one[0] = ring.modulus() - 1;
    EXPECT_EQ(Poly<>::constant(ring, -1).coefficients(), minus_one);
    const Poly<> h = sample_uniform(ring, rng);
    const Matrix<> a = sample_uniform(ring, 2, 3, rng);
    const Matrix<> scaled = to_coeff(to_ntt(h) * to_ntt(a));
    for (std::size_t row = 0; row < 2; ++row)
      EXPECT_EQ(plain(scaled.block(row, 0, 1, 3)).coefficients,
                product_modulo(h, a.block(row, 0, 1, 3)));
    EXPECT_EQ(to_coeff(to_ntt(a) * to_ntt(h)), scaled);
  }
}

TEST(Ternary, IsUniformOnThreeValues) {
  auto rng = Rng::from_seed("ternary");
  Words values = sample_ternary(ring_of(1024, "12289"), 4, 8, rng).to_int64();
  for (std::int64_t& value : values) ASSERT_LE(std::abs(value++), 1);
  EXPECT_LT(oracle::uniform_score(values, 3), oracle::kScoreLimit);
}

TEST(Norms, InfinityNormFindsTheLargestWhereverItLies) {
  for (const std::size_t bits : {5, 59, 60, 61, 200}) {
    const Integer peak = (Integer(1) << bits) - 1;
    for (const std::size_t size : {1, 7, 513, 1300}) {
      for (const std::size_t at : {std::size_t{0}, size / 2, size - 1}) {
        auto values = integers(
            oracle::random_numbers(size, (1 - peak).to_string(), (peak - 1).to_string(), at));
        values[at] = at % 2 == 0 ? -peak : peak;
        EXPECT_EQ(ShortMatrix(1, size, 1, values).infinity_norm(), peak) << size << ", " << at;
      }
    }
  }
}

// Power iteration on the real matrix.
double largest_eigenvalue(const oracle::RealMatrix& matrix) {
  std::vector<double> vector(matrix.rows, 1);
  double length = 0;
  for (int step = 0; step < 3000; ++step) {
    std::vector<double> image(matrix.rows);
    length = 0;
    for (std::size_t i = 0; i < matrix.rows; ++i) {
      for (std::size_t j = 0; j < matrix.rows; ++j) image[i] += matrix(i, j) * vector[j];
      length = std::hypot(length, image[i]);
    }
    for (std::size_t i = 0; i < matrix.rows; ++i) vector[i] = image[i] / length;
  }
  return length;
}

TEST(Norms, LargestSingularValueMatchesTheRealMatrix) {
  auto rng = Rng::from_seed("singular");
  const struct {
    std::size_t degree, rows, cols;
    double stddev;
  } cases[] = {{1, 1, 1, 50}, {1, 9, 4, 3}, {2, 2, 2, 3}, {8, 2, 5, 3}, {16, 3, 1, 0x1p80}};
  for (const auto& [degree, rows, cols, stddev] : cases) {
    const ShortMatrix t = sample_gaussian(degree, rows, cols, Stddev(stddev), rng);
    std::vector<double> reals;
    for (const Integer& value : all_coefficients(t)) reals.push_back(value.to_double());
    const double square =
        largest_eigenvalue(oracle::gram(oracle::embedding(reals, rows, cols, degree)));
    EXPECT_NEAR(t.largest_singular_value() / std::sqrt(square), 1, 1e-8) << degree;
  }
  EXPECT_EQ(ShortMatrix(4, 2, 2).largest_singular_value(), 0);
}

TEST(Printing, ReadsLikeMathematics) {
  const Ring ring = ring_of(4, "17");
  const Poly<> f(ring, {3, 1, 0, -2});
  EXPECT_EQ(printed(f), "3 + X + 15*X^3");
  EXPECT_EQ(printed((-f).centred()), "[[-3 - X + 2*X^3]]");
  EXPECT_EQ(printed(Matrix<>::identity(ring, 2)), "[[1, 0],\n [0, 1]]");
}

// The expected values come from Python's hashlib and integers.
TEST(Hashing, MatchesAnotherImplementation) {
  EXPECT_THAT(
      hash_to_ring(ring_of(8, "12289"), detail::library_xof("test", "", "abc")).coefficients(),
      ElementsAre(3056, 8931, 10242, 2956, 6987, 2830, 11296, 7708));
  const Xof xof("demo", 7);
  EXPECT_THAT(xof.bytes(4),
              ElementsAre(std::byte{0x52}, std::byte{0x0d}, std::byte{0xce}, std::byte{0x6f}));
  const std::pair<const char*, oracle::Numbers> cases[] = {
      {"2^16", {"59555", "47592"}},
      {"2^60-93", {"660121063925494826", "626929777212602124"}},
      {"2^64", {"5857457344608158074", "8099293333616173687"}},
      {"2^127-1",
       {"11052585478128094735341170354709770466", "107344692074825717862749583112285600674"}}};
  for (const auto& [modulus, expected] : cases)
    EXPECT_EQ(numbers(hash_to_ring(ring_of(2, modulus), 2, 3, xof).coefficients(1, 2)), expected);

  const Ring both({.degree = 2, .moduli = {Integer::parse("2^60-93"), 1 << 16}});
  const auto joined = numbers(hash_to_ring(both, 600, 4, xof).coefficients(1, 2));
  EXPECT_EQ(oracle::calculate(joined, '%', "65536"), cases[0].second);
  EXPECT_EQ(oracle::calculate(joined, '%', both.moduli()[0].to_string()), cases[1].second);
}

// Small moduli meet the residues 0 and q - 1, and a large one the least room for an error.
TEST(Hashing, ReducesTheBytesOfEachEntryAtEveryWidth) {
  constexpr std::size_t kDegree = 256;
  const Xof xof("widths");
  for (const char* modulus : {"2", "3", "2^8", "257", "2^24-3", "2^32", "2^36-12287", "2^48-59",
                              "2^56", "2^56+1", "2^60-1", "2^60", "2^64-59", "3^100"}) {
    const Ring ring = ring_of(kDegree, modulus);
    const Integer& q = ring.modulus();
    ByteVector q_bytes;
    for (Integer rest = q; q_bytes.size() < 8 || rest != 0; rest >>= 8)
      q_bytes.push_back(static_cast<std::byte>((rest % 256).to_int64()));
    const std::size_t width = ((q - 1).bit_length() + 7) / 8 + 16;
    const Matrix<> matrix = hash_to_ring(ring, 3, 3, xof);
    for (const std::size_t entry : {0, 5, 8}) {
      const ByteVector bytes =
          Xof(xof).add(kDegree, q_bytes, entry / 3, entry % 3).bytes(kDegree * width);
      std::vector<Integer> expected(kDegree);
      for (std::size_t i = bytes.size(); i-- > 0;)
        expected[i / width] = (expected[i / width] * 256 + std::to_integer<int>(bytes[i])) % q;
      EXPECT_EQ(matrix.coefficients(entry / 3, entry % 3), expected) << modulus;
    }
  }
}

TEST(Hashing, KeepsLabelsFieldsAndPositionsApart) {
  EXPECT_NE(Xof("tag", "x").bytes(16), detail::library_xof("tag", "x").bytes(16));
  EXPECT_NE(Xof("a", "bc").bytes(16), Xof("ab", "c").bytes(16));
  EXPECT_EQ(Xof("a", "b", 1).bytes(16), Xof("a").add("b").add(1).bytes(16));
  EXPECT_EQ(Xof("a", "b", 1, 2).bytes(16),
            Xof("a", [](Xof& xof) { xof.add("b", 1); }, 2).bytes(16));
  const Ring ring = ring_of(256, "257");
  const Matrix<> wide = hash_to_ring(ring, 5, 7, Xof("a"));
  EXPECT_EQ(wide.block(0, 0, 4, 2), hash_to_ring(ring, 4, 2, Xof("a")));
  Words values = wide.centred().to_int64();
  for (std::int64_t& value : values) value += 128;
  EXPECT_LT(oracle::uniform_score(values, 257), oracle::kScoreLimit);
}

}  // namespace
}  // namespace postern::test
