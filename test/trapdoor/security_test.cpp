#include "postern/trapdoor/security.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "oracle/integers.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/signature/files.hpp"
#include "postern/trapdoor/widths.hpp"
#include "support/refusal.hpp"

namespace postern::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Estimator, AgreesWithTheLatticeEstimator) {
  std::ifstream file(POSTERN_TEST_DATA "/estimates.csv");
  std::string line;
  std::getline(file, line);
  int rows = 0;
  for (; std::getline(file, line); ++rows) {
    SCOPED_TRACE(line);
    std::array<std::string, 10> cells;
    std::istringstream fields(line);
    for (std::string& cell : cells) std::getline(fields, cell, ',');
    const auto& [problem, n, q, stddev, samples, columns, bound, usvp, dual, sis] = cells;
    if (problem == "lwe") {
      const LweEstimate estimate = estimate_lwe(
          {std::stoul(n), Integer::parse(q), Stddev(std::stod(stddev)), std::stoul(samples)});
      EXPECT_NEAR(estimate.usvp, std::stod(usvp), 0.35);
      EXPECT_NEAR(estimate.dual, std::stod(dual), 0.35);
    } else {
      EXPECT_NEAR(
          estimate_sis({std::stoul(n), Integer::parse(q), std::stoul(columns), std::stod(bound)}),
          std::stod(sis), 0.35);
    }
  }
  EXPECT_EQ(rows, 40);
}

TEST(Estimator, StaysWithinTheLatticeAtEveryExtreme) {
  for (const std::size_t n : {std::size_t{1}, std::size_t{30}, std::size_t{1} << 47}) {
    for (const Integer& q : {Integer(2), Integer(1) << 3840}) {
      const double most = 0.292 * static_cast<double>(2 * n + 1);
      for (const double width : {Stddev::kMin, 1.0, Stddev::kMax}) {
        const auto [usvp, dual] = estimate_lwe({n, q, Stddev(width), n});
        EXPECT_TRUE(usvp > 0 && usvp <= most && dual > 0 && dual <= most) << usvp << ", " << dual;
        const double sis = estimate_sis({n, q, 2 * n, width});
        EXPECT_TRUE(sis >= 0 && sis <= most) << sis;
      }
    }
  }
}

TEST(Estimator, RefusesImpossibleProblems) {
  EXPECT_REFUSED("dimension 0", estimate_lwe({.modulus = 17, .samples = 1}));
  EXPECT_REFUSED("samples 0", estimate_lwe({.dimension = 8, .modulus = 17}));
  EXPECT_REFUSED("modulus 1", estimate_lwe({.dimension = 8, .modulus = 1, .samples = 8}));
  EXPECT_REFUSED("columns 0", estimate_sis({8, 17, 0, 3}));
  EXPECT_REFUSED("bound -3", estimate_sis({8, 17, 16, -3}));
  EXPECT_REFUSED("no length", estimate_sis({8, 17, 16, std::nan("")}));
}

TEST(Estimator, GivesTheNamedSetsTheirLevels) {
  const struct {
    const char* name;
    double usvp, dual, forgery;
    std::size_t bytes;
  } sets[] = {{"gpv-128", 130.5, 133.7, 128.5, 11292},
              {"gpv-256", 271.9, 277.1, 342.5, 21341},
              {"gpv-approx-128", 131.7, 134.9, 154.5, 5622},
              {"gpv-approx-256", 261.9, 266.6, 264.3, 10957}};
  for (const auto& [name, usvp, dual, forgery, bytes] : sets) {
    SCOPED_TRACE(name);
    const auto params = TrapdoorParams::named(name);
    const SecurityEstimate estimate = estimate_security(params);
    EXPECT_NEAR(estimate.key_recovery_bits, usvp, 0.35);
    EXPECT_NEAR(estimate.lwe.value().dual, dual, 0.35);
    EXPECT_NEAR(estimate.forgery_bits, forgery, 0.35);
    EXPECT_THAT(estimate.caveats, IsEmpty());
    EXPECT_EQ(estimate_sizes(params).signature_bytes, bytes);
  }
}

TEST(Estimator, SaysWhereItsModelEnds) {
  const auto forgeable = estimate_security(TrapdoorParams({.degree = 512, .moduli = {12289}}));
  EXPECT_EQ(forgeable.bits(), 0);
  EXPECT_THAT(forgeable.caveats, ElementsAre(HasSubstr("(q, 0, ..., 0)")));
  EXPECT_THAT(sis_caveat({512, 12289, 1024, 6144}).value(), HasSubstr("unchecked"));
  EXPECT_FALSE(sis_caveat({512, 12289, 1024, 6143}));
  const TrapdoorParams narrow({.degree = 512, .modulus_bits = 24, .trapdoor_stddev = Stddev(0.9)});
  EXPECT_THAT(estimate_security(narrow).caveats, ElementsAre(HasSubstr("0.9 is under 1")));
  const auto statistical = estimate_security(TrapdoorParams(
      {.degree = 512, .modulus_bits = 40, .construction = Construction::statistical}));
  EXPECT_FALSE(statistical.lwe);
  EXPECT_EQ(statistical.key_recovery_bits, statistical.forgery_bits);
}

TEST(Sizes, AreCloseToThoseOfFiles) {
  auto rng = Rng::from_seed("sizes");
  for (const auto& params :
       {TrapdoorParams::named("gpv-approx-128"),
        TrapdoorParams(
            {.degree = 256, .modulus_bits = 30, .prime_count = 2, .base = 64, .rank = 2})}) {
    const SizeEstimate sizes = estimate_sizes(params);
    const auto key = SigningKey::generate(params, rng);
    const auto expect_close = [](const auto& object, std::size_t bytes, double slack) {
      EXPECT_GT(to_bytes(object).size(), bytes);
      EXPECT_LT(to_bytes(object).size(), static_cast<double>(bytes) * slack + 110);
    };
    expect_close(key.verifying_key(), sizes.public_key_bytes, 1);
    expect_close(key.sign("hello", rng), sizes.signature_bytes, 1.02);
    expect_close(key, sizes.secret_key_bytes, 1.15);
  }
}

TEST(Chooser, FindsTheKnownBestSets) {
  EXPECT_EQ(choose_params({.bits = 128}).name(), "gpv-128");
  EXPECT_EQ(
      choose_params({.bits = 192}),
      TrapdoorParams(
          {.degree = 2048, .moduli = {63959041}, .base = 400, .trapdoor_stddev = Stddev(1.0)}));
  EXPECT_EQ(choose_params({.bits = 128, .approximate = true}),
            TrapdoorParams({.degree = 1024,
                            .moduli = {2424833},
                            .base = 19,
                            .dropped_digits = 3,
                            .trapdoor_stddev = Stddev(1.2)}));
}

TEST(Chooser, MeetsItsGoalWithASetThatSigns) {
  auto rng = Rng::from_seed("chooser");
  for (const SecurityGoal goal : {SecurityGoal{1},
                                  {80},
                                  {129},
                                  {256},
                                  {257},
                                  {600},
                                  {100, 1, true},
                                  {256, 1, true},
                                  {128, 3},
                                  {160, 2, true}}) {
    SCOPED_TRACE(goal.bits);
    const TrapdoorParams params = choose_params(goal);
    const SecurityEstimate estimate = estimate_security(params);
    const auto level = static_cast<double>(goal.bits);
    EXPECT_GE(estimate.forgery_bits, level);
    EXPECT_GE(estimate.key_recovery_bits, params.name() == "gpv" ? 1.04 * level : level);
    EXPECT_THAT(estimate.caveats, IsEmpty());
    EXPECT_EQ(params.rank(), goal.rank);
    EXPECT_EQ(params.dropped_digits() != 0, goal.approximate);
    EXPECT_TRUE(oracle::is_prime(params.ring().modulus().to_string()));
    const auto key = SigningKey::generate(params, rng);
    EXPECT_TRUE(key.verifying_key().verify("hello", key.sign("hello", rng)));
  }
}

TEST(Chooser, RefusesWhatItCannotReach) {
  EXPECT_REFUSED("reach 5000 bits", choose_params({.bits = 5000}));
  EXPECT_REFUSED("0 bits", choose_params({.bits = 0}));
  EXPECT_REFUSED("rank 0", choose_params({.rank = 0}));
}

TEST(Widths, AboutNineDrawsInTenMeetTheCap) {
  auto rng = Rng::from_seed("cap");
  const Ring ring({.degree = 64, .moduli = {257}});
  const double cap = singular_value_cap(64, 2, 8, Stddev(3));
  int met = 0;
  for (int draw = 0; draw < 400; ++draw)
    met += sample_gaussian(ring, 2, 8, Stddev(3), rng).largest_singular_value() <= cap ? 1 : 0;
  EXPECT_NEAR(met, 360, 30);
  EXPECT_NEAR(preimage_stddev(TrapdoorParams::named("gpv-128").gadget(), 380.3).value(), 47404, 1);
  EXPECT_REFUSED("0 x 3", singular_value_cap(64, 0, 3, Stddev(3)));
  EXPECT_REFUSED("-1 cannot cap", preimage_stddev(Gadget(ring, 2), -1));
}

}  // namespace
}  // namespace postern::test
