// Holds SampleP and the mask against their covariances, and shows that each fault of
// plant_elliptic_faults.py fails there. Whole preimages are too wide to show the last of them.
#include <gtest/gtest.h>

#include <cstdio>

#include "core/lattice/plain.hpp"
#include "oracle/statistics.hpp"
#include "postern/trapdoor/trap_gen.hpp"
#include "trapdoor/elliptic_parts.hpp"

namespace postern::test {
namespace {

using oracle::kScoreLimit;

constexpr std::size_t kSamples = 8000;
constexpr EllipticParts kLibrary{perturbations_of<detail::PerturbationSampler>,
                                 masks_of<detail::DigitMask>};

// Against diag(variances) - weight M M^T, with one variance for each row of M.
double score_against(const ShortMatrix& samples, const std::vector<double>& variances,
                     double weight, const ShortMatrix& m) {
  std::vector<double> values;
  for (const Integer& value : all_coefficients(m)) values.push_back(value.to_double());
  oracle::RealMatrix covariance =
      oracle::gram(oracle::embedding(values, m.rows(), m.cols(), m.degree()));
  for (double& entry : covariance.values) entry *= -weight;
  for (std::size_t i = 0; i < covariance.rows; ++i) covariance(i, i) += variances[i / m.degree()];
  return oracle::covariance_score(real_columns(samples), covariance);
}

double squared(Stddev width) { return width.value() * width.value(); }

double perturbation_score(const EllipticParts& parts, std::size_t dropped) {
  Rng rng = Rng::from_seed("perturbations");
  const TrapdoorParams params(
      {.degree = 4, .moduli = {61}, .base = 4, .dropped_digits = dropped, .elliptic = true});
  const Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
  std::vector variances(params.cols(), squared(params.bottom_stddev()));
  variances[0] = variances[1] = squared(params.stddev());
  return score_against(parts.perturbations(trapdoor, kSamples, rng), variances,
                       squared(params.gadget().stddev()), trapdoor.reveal_whole());
}

// The tag is 1 + X, or at rank 2 the matrix [1, X; 0, 1]. At base 2 the dropped digits sum to the
// variance alpha^2 (1 + 4 + ...).
double mask_score(const EllipticParts& parts, std::size_t dropped, std::size_t rank) {
  Rng rng = Rng::from_seed("masks");
  const TrapdoorParams params({.degree = 4,
                               .moduli = {61},
                               .rank = rank,
                               .dropped_digits = dropped,
                               .elliptic = true,
                               .tag_bound = 2});
  const std::vector<std::int64_t> one = {1, 1, 0, 0};
  const std::vector<std::int64_t> two = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0};
  const ShortMatrix tag(4, rank, rank, rank == 1 ? one : two);
  const double digits = squared(params.gadget().stddev()) * ((1 << 2 * dropped) - 1) / 3;
  return score_against(parts.masks(params, Matrix<>(params.ring(), tag), kSamples, rng),
                       std::vector(rank, squared(Stddev(params.error_stddev()))), digits, tag);
}

TEST(EllipticParts, HaveTheirCovariances) {
  for (const std::size_t dropped : {0, 1, 2})
    EXPECT_LT(perturbation_score(kLibrary, dropped), kScoreLimit) << dropped;
  for (const std::size_t dropped : {1, 2, 5})
    for (const std::size_t rank : {1, 2})
      EXPECT_LT(mask_score(kLibrary, dropped, rank), kScoreLimit) << dropped << ", " << rank;
}

TEST(EllipticParts, FailWithEachPlantedFault) {
  ASSERT_EQ(planted_elliptic_copies().size(), 6U);
  for (const auto& [name, parts] : planted_elliptic_copies()) {
    const double score = std::max(perturbation_score(parts, 1), mask_score(parts, 2, 1));
    std::printf("%-28s %7.1f\n", name.c_str(), score);
    EXPECT_EQ(score > kScoreLimit, name != "unchanged") << name;
  }
}

}  // namespace
}  // namespace postern::test
