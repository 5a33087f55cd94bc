// The fifteen parameter sets. The comments give the letters that formulas use.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>

namespace postern::detail {

struct GlpSet {
  static constexpr std::size_t kWeight = 32;
  constexpr std::int32_t response_bound() const noexcept {  // K
    return mask_bound - static_cast<std::int32_t>(kWeight);
  }

  std::int32_t mask_bound;    // k
  std::int32_t most_escapes;  // E
};

struct BlissSet {
  std::int32_t ones, twos;    // d1, d2
  std::int32_t stddev;        // sigma
  std::int32_t dropped_bits;  // d
  std::int32_t norm_bound;    // B2
  std::int32_t entry_bound;   // Binf
  std::int32_t raw_bits;      // The low bits of z1 that are too even to be worth coding.
  std::int32_t shift_bound;   // P
  bool greedy;                // BLISS-B

  constexpr std::int32_t hint_bound() const noexcept { return entry_bound >> dropped_bits; }
};

struct RingTeslaSet {
  constexpr std::int32_t response_bound() const noexcept { return mask_bound - secret_bound; }

  std::int32_t stddev;        // sigma
  std::int32_t dropped_bits;  // d
  std::int32_t mask_bound;    // B
  std::int32_t secret_bound;  // U
  std::int32_t error_bound;   // L
};

struct ParameterSet {
  std::string_view name;
  std::string_view label;        // In every hash that a verifier computes.
  std::size_t degree;            // n
  std::int32_t modulus;          // q
  std::size_t weight;            // Nonzero entries of a challenge.
  std::size_t commitment_bytes;  // For each coefficient, as it is hashed.
  int security_bits;             // Of a lattice attack, or of guessing a challenge if that is less.
  std::variant<GlpSet, BlissSet, RingTeslaSet> family;
};

inline constexpr std::size_t kMostDegree = 1024;

// clang-format off
inline constexpr std::array<ParameterSet, 15> kParameterSets = {{
  {"glp-1",     "glp-1",    512,  8383489, 32, 2,  41, GlpSet{16384, 5}},
  {"glp-2",     "glp-2",   1024, 16760833, 32, 2, 107, GlpSet{32768, 11}},
  {"bliss-0",   "bliss-0",  256,  7681, 12, 2, 39, BlissSet{141, 39, 100,  5,  2492,  530, 5,  40095, false}},
  {"bliss-1",   "bliss-1",  512, 12289, 23, 1, 79, BlissSet{154,  0, 215, 10, 12872, 2100, 6,  46478, false}},
  {"bliss-2",   "bliss-2",  512, 12289, 23, 1, 79, BlissSet{154,  0, 107, 10, 11074, 1563, 5,  46478, false}},
  {"bliss-3",   "bliss-3",  512, 12289, 30, 1, 85, BlissSet{216, 16, 250,  9, 10206, 1760, 6, 128625, false}},
  {"bliss-4",   "bliss-4",  512, 12289, 39, 1, 88, BlissSet{231, 31, 271,  8,  9901, 1613, 7, 244668, false}},
  {"bliss-b-0", "bliss-0",  256,  7681, 12, 2, 39, BlissSet{141, 39, 100,  5,  2492,  530, 5,  17928, true}},
  {"bliss-b-1", "bliss-1",  512, 12289, 23, 1, 79, BlissSet{154,  0, 215, 10, 12872, 2100, 6,  17825, true}},
  {"bliss-b-2", "bliss-2",  512, 12289, 23, 1, 79, BlissSet{154,  0, 107, 10, 11074, 1563, 5,  17825, true}},
  {"bliss-b-3", "bliss-3",  512, 12289, 30, 1, 85, BlissSet{216, 16, 250,  9, 10206, 1760, 6,  42270, true}},
  {"bliss-b-4", "bliss-4",  512, 12289, 39, 1, 88, BlissSet{231, 31, 271,  8,  9901, 1613, 7,  69576, true}},
  {"ring-tesla-1",      "ring-tesla-1",       512,  8399873, 11, 1,  84, RingTeslaSet{30, 21, 2097151,  993,  814}},
  {"ring-tesla-2",      "ring-tesla-2",       512, 51750913, 19, 1,  78, RingTeslaSet{52, 23, 4194303, 3173, 2766}},
  {"ring-tesla-chopra", "ring-tesla-chopra", 1024,  5767169, 16, 1, 131, RingTeslaSet{ 2, 19,  509644,  113,  109}},
}};
// clang-format on

}  // namespace postern::detail
