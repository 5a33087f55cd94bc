#pragma once

#include <cstdint>
#include <vector>

#include "fiat_shamir/pair_code.hpp"
#include "fiat_shamir/sets.hpp"

namespace postern::detail {

// The tables of a set's PairCode. They are built from integers alone, and every step of that is
// part of the file format. Only the speed of decoding follows `index_bits`.
class HuffmanTables {
 public:
  explicit HuffmanTables(const BlissSet& set, unsigned index_bits = 11);
  PairCode code() const noexcept {
    return {raw_bits_, least_high_, hints_, words_, first_match_, next_match_};
  }

 private:
  std::int32_t raw_bits_, least_high_, hints_;
  std::vector<std::uint32_t> words_;
  std::vector<std::uint16_t> first_match_, next_match_;
};

}  // namespace postern::detail
