#include "trapdoor/ntru_scores.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "ntru/solve.hpp"
#include "oracle/slots.hpp"
#include "oracle/statistics.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/inverse.hpp"
#include "postern/lattice/prepared_matrix.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/error.hpp"

namespace postern::test {
namespace {

// The coefficients of `count` preimages, end to end. A null target stands for uniform ones.
std::vector<std::int64_t> preimages(const NtruCase& ntru, MakeNtruSampler make,
                                    const Matrix<>* target, std::size_t count, Rng& rng) {
  const auto sampler = ntru.sampler(make);
  if (sampler == nullptr) throw ParameterError(ntru.name() + " is too narrow for this method");
  const PreparedMatrix a(beside(Matrix<>::identity(ntru.ring, 1), ntru.key.h.matrix()));
  std::vector<std::int64_t> all;
  std::size_t misses = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Matrix<> u = target != nullptr ? *target : sample_uniform(ntru.ring, 1, 1, rng);
    const ShortMatrix x = sampler->preimage(u, sampler->draw_noise(rng));
    misses += a * x == u ? 0 : 1;
    const std::vector<std::int64_t> coefficients = x.to_int64();
    all.insert(all.end(), coefficients.begin(), coefficients.end());
  }
  EXPECT_EQ(misses, 0) << ntru.name();
  return all;
}

}  // namespace

std::string NtruCase::name() const {
  return detail::concat(is_good ? "good" : "Gaussian", " n = ", ring.degree(),
                        " q = ", ring.modulus(), " s = ", stddev.value());
}

NtruCase good_ntru_case(std::size_t degree, std::int64_t modulus, double gamma) {
  const Ring ring({.degree = degree, .moduli = {modulus}});
  Rng rng = Rng::from_seed("good");
  const double cap = gamma * std::sqrt(static_cast<double>(modulus));
  return {ring, detail::draw_ntru_key(ring, cap, rng), Stddev(1.2 * cap), true};
}

NtruCase gaussian_ntru_case(std::size_t degree, std::int64_t modulus) {
  const Ring ring({.degree = degree, .moduli = {modulus}});
  Rng rng = Rng::from_seed("Gaussian");
  const double length = 1.17 * std::sqrt(static_cast<double>(modulus));
  const Stddev each(length / std::sqrt(2 * static_cast<double>(degree)));
  for (;;) {
    const ShortMatrix f = sample_gaussian(ring, 1, 1, each, rng);
    const ShortMatrix g = sample_gaussian(ring, 1, 1, each, rng);
    const std::vector<std::int64_t> both = above(f, g).to_int64();
    const std::vector<long double> reals(both.begin(), both.end());
    const oracle::Slots f_slots = oracle::to_slots(std::span(reals).first(degree));
    const oracle::Slots g_slots = oracle::to_slots(std::span(reals).last(degree));
    long double dual = 0;  // The sum of q^2 / D.
    for (std::size_t i = 0; i < degree / 2; ++i)
      dual += modulus * modulus / (std::norm(f_slots[i]) + std::norm(g_slots[i]));
    if (above(f, g).norm() > length || 2 * dual / degree > length * length) continue;
    if (!try_inverse(Poly<>(Matrix<>(ring, f)))) continue;
    if (const auto big = detail::solve_ntru(Field(degree), f, g, modulus))
      return {ring, detail::ntru_key_of(ring, f, g, big->entry(0)), Stddev(1.278 * length), false};
  }
}

double NtruScores::worst() const { return std::max({coefficients, covariance, slots}); }

NtruScores ntru_scores(const NtruCase& ntru, MakeNtruSampler make, Targets targets,
                       std::size_t count) {
  Rng rng = Rng::from_seed("scores");
  const Matrix<> u = sample_uniform(ntru.ring, 1, 1, rng);
  const std::vector<std::int64_t> x =
      preimages(ntru, make, targets == Targets::repeated ? &u : nullptr, count, rng);
  const std::vector<double> reals(x.begin(), x.end());
  const std::size_t n = ntru.ring.degree();
  const double s = ntru.stddev.value();
  return {.coefficients =
              s <= 1e4 ? oracle::discrete_gaussian_score(x, 0, s) : oracle::normal_score(reals, s),
          .covariance =
              n <= 16 ? oracle::covariance_score(reals, oracle::scaled_identity(2 * n, s * s)) : 0,
          .slots = oracle::slot_score(reals, 2, n, s)};
}

double ntru_coset_score(const NtruCase& ntru, MakeNtruSampler make) {
  using Point = std::array<std::int64_t, 4>;
  constexpr std::array<std::int64_t, 2> kTarget = {3, 7};
  const std::int64_t q = std::llround(ntru.ring.modulus().to_double());
  const std::vector<std::int64_t> h = ntru.key.h.centred().to_int64();
  const double s = ntru.stddev.value();
  const std::int64_t reach = std::llround(6 * s);
  const auto least = [&](std::int64_t residue) { return ((residue + reach) % q + q) % q - reach; };
  std::map<Point, std::size_t> cells;
  std::vector<double> weights;
  for (std::int64_t c = -reach; c <= reach; ++c) {
    for (std::int64_t d = -reach; d <= reach; ++d) {
      for (std::int64_t a = least(kTarget[0] - h[0] * c + h[1] * d); a <= reach; a += q) {
        for (std::int64_t b = least(kTarget[1] - h[1] * c - h[0] * d); b <= reach; b += q) {
          cells.emplace(Point{a, b, c, d}, weights.size());
          const auto square = static_cast<double>(a * a + b * b + c * c + d * d);
          weights.push_back(std::exp(-square / (2 * s * s)));
        }
      }
    }
  }

  Rng rng = Rng::from_seed("coset");
  const Matrix<> u(ntru.ring, ShortMatrix(2, 1, 1, kTarget));
  const std::vector<std::int64_t> x = preimages(ntru, make, &u, 100'000, rng);
  std::vector<double> counts(weights.size());
  for (std::size_t i = 0; i < x.size(); i += 4)
    ++counts[cells.at({x[i], x[i + 1], x[i + 2], x[i + 3]})];
  return oracle::chi_square_score(counts, weights);
}

}  // namespace postern::test
