// The constants of Keccak-f[1600]. Word x + 5 y of a state is the standard's A[x, y].
#pragma once

#include <array>
#include <cstdint>
#include <utility>

namespace postern::detail {

// Bit 2^j - 1 of each is the next output of the register x^8 + x^6 + x^5 + x^4 + 1.
inline constexpr auto kRoundConstants = [] {
  std::array<std::uint64_t, 24> constants{};
  std::uint64_t shifted = 1;
  for (std::uint64_t& constant : constants) {
    for (int j = 0; j < 7; ++j, shifted = (shifted << 1) ^ (shifted >> 7) * 0x171)
      constant |= (shifted & 1) << ((1 << j) - 1);
  }
  return constants;
}();

// The triangular numbers, along the walk from (1, 0) that takes (x, y) to (y, 2 x + 3 y).
constexpr int rotation_of(int word) {
  for (int step = 1, x = 1, y = 0; word != 0; ++step, x = std::exchange(y, (2 * x + 3 * y) % 5))
    if (x + 5 * y == word) return step * (step + 1) / 2 % 64;
  return 0;
}

}  // namespace postern::detail
