#pragma once

#include "postern/support/error.hpp"

namespace postern::detail {

// Exact products and Gaussians round their doubles by adding 1.5 2^52, which any other mode would
// silently spoil. The sums are tried, since fegetround may not see the vector unit's mode.
inline void require_rounding_to_nearest() {
  const volatile double rounder = 0x1.8p52;
  if ((rounder + 0.75) - (rounder + 0.25) != 1)
    throw StateError(
        "this thread does not round to nearest; call fesetround(FE_TONEAREST) before postern");
}

}  // namespace postern::detail
