#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "postern/lattice/grid.hpp"
#include "postern/lattice/ring.hpp"
#include "postern/support/lazy.hpp"

namespace postern::detail {

enum class Sign : std::uint8_t { plus, minus };

// A matrix over R_q in coefficient form, which keeps its transforms for repeated products.
// Timing: follows shapes and bounds alone.
class RingMultiplier {
 public:
  RingMultiplier(const Ring& ring, Grid left);

  const Grid& left() const noexcept { return left_; }

  // Adds or subtracts left right, into the columns of `sum` from `first_col` on.
  void accumulate(Grid& sum, Sign sign, const IntegerRows& right, std::size_t first_col = 0) const;

 private:
  Ring ring_;
  Grid left_;
  // For each factor, and each prime that it has multiplied over so far.
  std::vector<std::vector<Lazy<Buffer<std::byte>>>> transforms_;
};

}  // namespace postern::detail
