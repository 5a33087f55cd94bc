// Seeded NTRU keys, and the tests of their preimages' distribution as functions that return a
// score. Right samplers must stay under oracle::kScoreLimit, and wrong ones must exceed it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "ntru/sampler.hpp"

namespace postern::test {

inline constexpr std::int64_t kLargestNtruPrime = (std::int64_t{1} << 40) - 87;

using MakeNtruSampler = decltype(&detail::make_ntru_slot_sampler);
struct NtruMethods {
  MakeNtruSampler slots = detail::make_ntru_slot_sampler;
  MakeNtruSampler tree = detail::make_ntru_tree_sampler;
};

// By the name of the fault, or "unchanged". plant_ntru_faults.py writes this function.
std::map<std::string, NtruMethods> planted_ntru_copies();

struct NtruCase {
  std::unique_ptr<const detail::NtruSampler> sampler(MakeNtruSampler make) const {
    return make(ring, key.basis, stddev, precision);
  }
  std::string name() const;

  Ring ring;
  detail::NtruKey key;
  Stddev stddev;
  bool is_good;
  Precision precision = Precision::high;
};

// At the least width, gamma eta0 sqrt(q).
NtruCase good_ntru_case(std::size_t degree, std::int64_t modulus, double gamma);
// Drawn as Falcon's are, with its width. Such a key suits the tree alone.
NtruCase gaussian_ntru_case(std::size_t degree, std::int64_t modulus);

enum class Targets : std::uint8_t { uniform, repeated };

// In standard errors. These functions fail the running test if a preimage misses its target.
struct NtruScores {
  double worst() const;

  double coefficients = 0;  // Whether each has the right distribution.
  double covariance = 0;    // Entry by entry, up to the degree 16.
  double slots = 0;
};
NtruScores ntru_scores(const NtruCase& ntru, MakeNtruSampler make, Targets targets,
                       std::size_t count);
// Whether each point of one coset has its weight. In: the degree is 2.
double ntru_coset_score(const NtruCase& ntru, MakeNtruSampler make);

}  // namespace postern::test
