// First attempts that meet a rare event, for the secret and the message named here. The program
// find_edges prints the numbers, and the tests confirm each with the model before they use it.
#pragma once

#include <array>
#include <cstddef>

#include "model.hpp"

namespace fpga {

inline constexpr const char* kEdgeSecret = "edges";
inline constexpr const char* kEdgeMessage = "on the edge";

// Whether that limit alone decides the attempt, and has that margin: 0 keeps it, and -1 rejects it.
template <Limit Which, int Margin>
bool decided_by(const Attempt& attempt) {
  return attempt.margin(Which) == Margin && attempt.broken_limits() == (Margin < 0 ? 1 : 0);
}

inline bool skips_a_code(const Attempt& attempt) {
  return attempt.skipped_codes != 0 && attempt.broken_limits() == 0;
}

template <std::size_t Size>
bool packs_into(const Attempt& attempt) {
  return attempt.broken_limits() == 0 && attempt.signature.packed().size() == Size;
}

inline bool has_both_end_terms(const Attempt& attempt) {
  const auto& terms = attempt.signature.c;
  return attempt.broken_limits() == 0 && terms.front().position == 0 &&
         terms.back().position == kDegree - 1;
}

struct Edge {
  const char* name;
  bool (*meets)(const Attempt&);
  std::size_t number;  // For numbered_fresh_bytes.
};

inline constexpr std::array<Edge, 14> kEdges = {{
    {"z = -(B - U)", decided_by<Limit::least_z, 0>, 5965},
    {"z = -(B - U) - 1", decided_by<Limit::least_z, -1>, 84297},
    {"z = B - U", decided_by<Limit::most_z, 0>, 10155},
    {"z = B - U + 1", decided_by<Limit::most_z, -1>, 29226},
    {"w mod 2^d = L", decided_by<Limit::least_low_w, 0>, 17659},
    {"w mod 2^d = L - 1", decided_by<Limit::least_low_w, -1>, 2055},
    {"w mod 2^d = 2^d - L - 1", decided_by<Limit::most_low_w, 0>, 29570},
    {"w mod 2^d = 2^d - L", decided_by<Limit::most_low_w, -1>, 14706},
    {"w = q - L - 1", decided_by<Limit::most_w, 0>, 130623},
    {"w = q - L", decided_by<Limit::most_w, -1>, 35909},
    {"a code of the mask is all ones", skips_a_code, 148659},
    {"terms at 0 and 511", has_both_end_terms, 364},
    {"1,488 bytes", packs_into<1488>, 935},
    {"1,490 bytes", packs_into<1490>, 12},
}};

}  // namespace fpga
