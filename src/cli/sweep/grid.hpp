// Which points a sweep measures.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "record.hpp"

namespace postern::cli {

struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
  bool automatic = false;  // All shards then have the same command line.
};

/// From --shard.
Shard chosen_shard(const Arguments& arguments);

struct Point {
  Arguments arguments;  // One value for each flag, as `keygen` takes them.
  Record cells;         // The same, for its row.
  /// The same however the values were spelled, and text that no spreadsheet rounds.
  std::string label;
};

/// This shard's part of the product of all lists and ranges.
std::vector<Point> grid_points(const Arguments& arguments, const Shard& shard);

}  // namespace postern::cli
