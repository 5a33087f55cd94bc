// Prices instructions by the timings of the Cortex-M4 Technical Reference Manual, for memory
// without wait states. docs/ports.md has the table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace postern::m4 {

struct Cost {
  Cost& operator+=(const Cost& other) {
    instructions += other.instructions;
    estimate += other.estimate;
    ceiling += other.ceiling;
    divisions += other.divisions;
    return *this;
  }

  std::uint64_t instructions = 0;
  std::uint64_t estimate = 0, ceiling = 0;  // In cycles.
  std::uint64_t divisions = 0;
};

// A run of instructions, of which only the last may branch.
struct BlockCost {
  Cost straight;
  Cost if_taken;  // On top of that.
};

BlockCost price_block(std::span<const unsigned char> code);

}  // namespace postern::m4
