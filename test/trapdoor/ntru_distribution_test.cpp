// The distribution of NTRU preimages. Each fault that plant_ntru_faults.py puts into the samplers
// leaves A x = u true, and must fail on a case that the real samplers pass.
#include <gtest/gtest.h>

#include <cstdio>
#include <string>

#include "oracle/statistics.hpp"
#include "trapdoor/ntru_scores.hpp"

namespace postern::test {
namespace {

using oracle::kScoreLimit;

constexpr std::size_t kToyCount = 20'000;
constexpr std::size_t kFullCount = 1'000;

NtruCase good_toy() { return good_ntru_case(16, 97, 1.33); }
NtruCase gaussian_toy() { return gaussian_ntru_case(16, 12289); }

NtruScores printed_scores(const std::string& label, const NtruCase& ntru, MakeNtruSampler make,
                          Targets targets = Targets::uniform) {
  const NtruScores scores =
      ntru_scores(ntru, make, targets, ntru.ring.degree() <= 16 ? kToyCount : kFullCount);
  std::printf("%-26s coefficients %6.1f  covariance %6.1f  slots %8.1f  %s\n", label.c_str(),
              scores.coefficients, scores.covariance, scores.slots, ntru.name().c_str());
  return scores;
}

void expect_spherical(const NtruCase& ntru, MakeNtruSampler make) {
  EXPECT_LT(printed_scores("uniform targets", ntru, make).worst(), kScoreLimit);
  EXPECT_LT(printed_scores("one target", ntru, make, Targets::repeated).worst(), kScoreLimit);
}

void expect_caught(const std::string& fault, const NtruCase& ntru,
                   MakeNtruSampler NtruMethods::* method) {
  EXPECT_GT(printed_scores(fault, ntru, planted_ntru_copies().at(fault).*method).slots,
            2 * kScoreLimit)
      << fault;
}

class NtruPreimages : public testing::TestWithParam<std::string> {
 protected:
  static MakeNtruSampler NtruMethods::* method() {
    return GetParam() == "slots" ? &NtruMethods::slots : &NtruMethods::tree;
  }
  static MakeNtruSampler real() { return NtruMethods().*method(); }
};

INSTANTIATE_TEST_SUITE_P(Methods, NtruPreimages, testing::Values("slots", "tree"),
                         [](const auto& test) { return test.param; });

TEST_P(NtruPreimages, GiveEachPointOfACosetItsWeight) {
  EXPECT_LT(ntru_coset_score(good_ntru_case(2, 11, 1.35), real()), kScoreLimit);
}

TEST_P(NtruPreimages, AreSphericalAtToySizes) {
  expect_spherical(good_toy(), real());
  NtruCase ntru = good_ntru_case(4, 19, 1.37);
  ntru.precision = Precision::standard;
  expect_spherical(ntru, real());
}

TEST_P(NtruPreimages, AreSphericalAtFullSize) {
  expect_spherical(good_ntru_case(512, 12289, 1.14), real());
  expect_spherical(good_ntru_case(1024, 1720321, 1.05), real());
}

TEST_P(NtruPreimages, AreSphericalAtTheLargestModulusAndWidth) {
  NtruCase ntru = good_ntru_case(64, kLargestNtruPrime, 1.05);
  expect_spherical(ntru, real());
  ntru.stddev = Stddev(detail::widest_ntru_stddev(ntru.ring));
  expect_spherical(ntru, real());
}

TEST_P(NtruPreimages, AreSphericalUnderAGaussianKeyAtAWidthThatSuitsItsSlots) {
  NtruCase ntru = gaussian_toy();
  ntru.stddev = Stddev(4 * ntru.stddev.value());
  expect_spherical(ntru, real());
}

TEST_P(NtruPreimages, ShowEachFaultOfTheTwoSteps) {
  const NtruCase ntru = good_toy();
  const MakeNtruSampler unchanged = planted_ntru_copies().at("unchanged").*method();
  EXPECT_LT(printed_scores("unchanged", ntru, unchanged).worst(), kScoreLimit);
  for (const char* fault :
       {"q_for_d", "variances_swapped", "l_left_out", "l_conjugated", "rounding_not_taken_off"})
    expect_caught(fault, ntru, method());
}

TEST(NtruTree, IsSphericalUnderAGaussianKey) {
  expect_spherical(gaussian_toy(), detail::make_ntru_tree_sampler);
  expect_spherical(gaussian_ntru_case(512, 12289), detail::make_ntru_tree_sampler);
}

TEST(NtruTree, ShowsAMissingAdjointUnderEitherKey) {
  expect_caught("f1_without_adjoint", good_toy(), &NtruMethods::tree);
  expect_caught("f1_without_adjoint", gaussian_toy(), &NtruMethods::tree);
}

TEST(NtruSlots, WouldShowAGaussianKeyIfTheyTookOne) {
  const NtruCase ntru = gaussian_ntru_case(512, 12289);
  EXPECT_EQ(ntru.sampler(detail::make_ntru_slot_sampler), nullptr);
  expect_caught("negative_variance_as_zero", ntru, &NtruMethods::slots);
}

}  // namespace
}  // namespace postern::test
