// What the NTRU samplers accept, that they solve A x = u, and their seeded output.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "helpers/hex.hpp"
#include "helpers/refusal.hpp"
#include "oracle/integers.hpp"
#include "oracle/slots.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/math/primes.hpp"
#include "postern/support/hash.hpp"
#include "trapdoor/ntru_scores.hpp"

namespace postern::test {
namespace {

using detail::make_ntru_slot_sampler;
using detail::make_ntru_tree_sampler;

constexpr std::array kMethods = {make_ntru_slot_sampler, make_ntru_tree_sampler};

oracle::Numbers numbers(const std::vector<Integer>& values) {
  oracle::Numbers result;
  for (const Integer& value : values) result.push_back(value.to_string());
  return result;
}

// The oracle checks the first and the last coefficient, and the library's product all of them.
void expect_preimage(const NtruCase& ntru, const Matrix<>& u, const ShortMatrix& x) {
  const std::size_t n = ntru.ring.degree();
  const Matrix<>& h = ntru.key.h.matrix();
  EXPECT_TRUE(x.entry(0) + h * x.entry(1) == u);
  const oracle::Numbers product = oracle::product(
      {1, 1, n, numbers(h.coefficients(0))}, {1, 1, n, numbers(x.coefficients(1))}, {0, n - 1});
  const std::vector<Integer> rest = (u - x.entry(0)).coefficients(0);
  EXPECT_EQ(oracle::calculate(product, '%', ntru.ring.modulus().to_string()),
            numbers({rest.front(), rest.back()}));
  EXPECT_LT(x.infinity_norm().to_double(), 7 * ntru.stddev.value());
  EXPECT_EQ(detail::bound_of(x), detail::gaussian_bound(ntru.stddev));
}

Matrix<> all_equal(const Ring& ring, const Integer& value) {
  return {ring, ShortMatrix(ring.degree(), 1, 1, std::vector(ring.degree(), value))};
}

TEST(NtruSamplers, SolveTheEquationAtEveryDegreeAndTheEndsOfEachRange) {
  Rng rng = Rng::from_seed("equation");
  for (std::size_t n = 2; n <= 2048; n *= 2) {
    auto least_prime = static_cast<std::int64_t>(4 * n + 1);
    while (!is_prime(least_prime)) ++least_prime;
    for (NtruCase ntru :
         {good_ntru_case(n, least_prime, 1.5), good_ntru_case(n, kLargestNtruPrime, 1.05)}) {
      const Ring& ring = ntru.ring;
      for (const double s : {ntru.stddev.value(), detail::widest_ntru_stddev(ring)}) {
        ntru.stddev = Stddev(s);
        SCOPED_TRACE(ntru.name());
        for (const MakeNtruSampler make : kMethods) {
          const auto sampler = ntru.sampler(make);
          ASSERT_NE(sampler, nullptr);
          for (const Matrix<>& u : {all_equal(ring, 0), all_equal(ring, ring.modulus() / 2),
                                    sample_uniform(ring, 1, 1, rng)})
            expect_preimage(ntru, u, sampler->preimage(u, sampler->draw_noise(rng)));
        }
      }
    }
  }
}

// The slots need the widest slot of D or q^2 / D, and the tree only the larger of their means.
TEST(NtruSamplers, TakeExactlyTheWidthsThatTheBasisAllows) {
  for (NtruCase ntru : {good_ntru_case(2, 11, 1.35), good_ntru_case(64, 257, 1.4),
                        gaussian_ntru_case(16, 12289), gaussian_ntru_case(512, 12289)}) {
    const auto slots = [](const ShortMatrix& poly) {
      const std::vector<std::int64_t> integers = poly.to_int64();
      return oracle::to_slots(std::vector<long double>(integers.begin(), integers.end()));
    };
    const oracle::Slots f = slots(ntru.key.basis.f);
    const oracle::Slots g = slots(ntru.key.basis.g);
    const double q = ntru.ring.modulus().to_double();
    double widest = 0;
    std::array<double, 2> means{};
    for (std::size_t i = 0; i < f.size(); ++i) {
      const auto d = static_cast<double>(std::norm(f[i]) + std::norm(g[i]));
      widest = std::max({widest, d, q * q / d});
      means[0] += d / static_cast<double>(f.size());
      means[1] += q * q / d / static_cast<double>(f.size());
    }
    for (const auto& [make, square] : {std::pair{&make_ntru_slot_sampler, widest},
                                       {make_ntru_tree_sampler, std::max(means[0], means[1])}}) {
      ntru.stddev = Stddev(1.2 * std::sqrt(square));
      EXPECT_NE(ntru.sampler(make), nullptr) << ntru.name();
      ntru.stddev = Stddev(1.2 * std::sqrt(square) * (1 - 1e-11));
      EXPECT_EQ(ntru.sampler(make), nullptr) << ntru.name();
    }
  }
}

TEST(NtruSamplers, OnlyTheTreeTakesAGaussianKey) {
  for (const NtruCase& ntru : {gaussian_ntru_case(16, 12289), gaussian_ntru_case(512, 12289)}) {
    EXPECT_EQ(ntru.sampler(make_ntru_slot_sampler), nullptr);
    EXPECT_NE(ntru.sampler(make_ntru_tree_sampler), nullptr);
  }
}

TEST(NtruSamplers, RefuseWhatDoublesCannotServe) {
  NtruCase wide = good_ntru_case(16, 97, 1.33);
  wide.stddev = Stddev(10086);
  // The basis (0, -1), (q, 0) is a true one for h = 0.
  NtruCase skewed = good_ntru_case(16, 97, 1.33);
  const ShortMatrix one = ShortMatrix::identity(16, 1);
  skewed.key.basis = {one, 0 * one, 0 * one, 97 * one};
  skewed.stddev = Stddev(200);
  for (const MakeNtruSampler make : kMethods) {
    EXPECT_REFUSED("10086 is too wide for an NTRU trapdoor with q = 97; choose at most 10085",
                   wide.sampler(make));
    EXPECT_REFUSED("longer than 8 sqrt(q)", skewed.sampler(make));
  }
}

TEST(NtruSamplers, RefuseATargetOrNoiseOfAnotherShape) {
  const NtruCase ntru = good_ntru_case(16, 97, 1.33);
  Rng rng = Rng::from_seed("shapes");
  for (const MakeNtruSampler make : kMethods) {
    const auto sampler = ntru.sampler(make);
    for (const Matrix<>& u : {Matrix<>(ntru.ring, 1, 2), Matrix<>(ntru.ring, 2, 1),
                              Matrix<>(Ring({.degree = 16, .moduli = {193}}), 1, 1)})
      EXPECT_THROW(sampler->preimage(u, sampler->draw_noise(rng)), ParameterError);
    EXPECT_THROW(sampler->preimage(Matrix<>(ntru.ring, 1, 1), {}), ParameterError);
  }
}

// Two answers to one target that differ in one rounding give the key away. The noise is pinned too,
// since a change in its last bit would almost never show in a preimage.
TEST(NtruSamplers, SeededOutputIsPinned) {
  detail::Shake256 hash;
  Rng rng = Rng::from_seed("pinned");
  for (NtruCase ntru : {good_ntru_case(2, 11, 1.35), good_ntru_case(8, 37, 1.4),
                        good_ntru_case(64, kLargestNtruPrime, 1.05),
                        good_ntru_case(512, 12289, 1.14), good_ntru_case(1024, 1720321, 1.05)}) {
    for (const Precision precision : {Precision::standard, Precision::high}) {
      ntru.precision = precision;
      for (const MakeNtruSampler make : kMethods) {
        const auto sampler = ntru.sampler(make);
        const Matrix<> u = sample_uniform(ntru.ring, 1, 1, rng);
        detail::Buffer<double> noise = sampler->draw_noise(rng);
        const std::vector<std::int64_t> x = sampler->preimage(u, noise).to_int64();
        hash.field(std::as_bytes(std::span(noise))).field(std::as_bytes(std::span(x)));

        // The last bit of a centre shows in the least noise that rounds it up.
        double& last = noise[ntru.ring.degree() - 1];
        for (double step = 1; last + step != last; step /= 2) {
          const double before = std::exchange(last, last + step);
          if (sampler->preimage(u, noise).to_int64() != x) last = before;
        }
        hash.field(std::as_bytes(std::span(&last, 1)));
      }
    }
  }
  std::array<std::byte, 16> digest{};
  hash.squeeze(digest);
  EXPECT_EQ(hex(digest), "1c84505daf911a466b6d0f967c308339");
}

}  // namespace
}  // namespace postern::test
