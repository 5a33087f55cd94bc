#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "postern/support/detail/declassify.hpp"
#include "randombytes.hpp"

namespace postern::detail {

// No result of randombytes can be relied on, so a source that failed is known by the zeros that it
// left. A working one gives 16 in either half with a chance of 2^-127.
inline bool draw_entropy(std::span<std::byte, 32> seed) {
  std::ranges::fill(seed, std::byte{0});
  randombytes(reinterpret_cast<unsigned char*>(seed.data()), seed.size());
  std::array<unsigned, 2> halves{};
  for (std::size_t i = 0; i < seed.size(); ++i)
    halves[i / 16] |= std::to_integer<unsigned>(seed[i]);
  return declassified(halves[0] * halves[1] != 0);  // The same for every working source.
}

}  // namespace postern::detail
