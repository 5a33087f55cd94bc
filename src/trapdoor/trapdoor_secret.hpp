#pragma once

#include "postern/lattice/short_multiplier.hpp"
#include "postern/trapdoor/public_matrix.hpp"

namespace postern::detail {

// What every sampler of one trapdoor shares.
struct TrapdoorSecret {
  PublicMatrix matrix;
  ShortMatrix trapdoor;        // T.
  ShortMultiplier multiplier;  // By T.
  SlotMatrix gram;             // T T*.
};

}  // namespace postern::detail
