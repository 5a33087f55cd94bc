// Which part of a sweep this process takes.
#pragma once

#include <cstddef>

#include "postern/sweep/detail/arguments.hpp"

namespace postern::detail {

struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
  bool automatic = false;  // All shards then have the same command line.
};

// From --shard.
Shard chosen_shard(const Arguments& arguments);

}  // namespace postern::detail
