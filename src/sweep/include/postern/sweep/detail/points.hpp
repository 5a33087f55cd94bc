// The points of a sweep, and the labels by which its rows name them.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "postern/sweep/detail/arguments.hpp"
#include "postern/sweep/detail/axes.hpp"
#include "postern/sweep/detail/record.hpp"

namespace postern::detail {

struct SweepPoint {
  Arguments arguments;  // --scheme, and one value for the flag of each axis.
  Record cells;         // The same, for its row.
  // The same however the values were spelled, and text that no spreadsheet rounds.
  std::string label;
  // Without --threads the count follows the allocation, so a row with any count stands for it.
  bool any_threads = false;
};

// The product of the axes and of --threads. It may have a point twice.
std::vector<SweepPoint> points_of(const SchemeAxes& scheme, const Arguments& arguments);

// Text as part of a label: one word of ASCII, with %NN for each byte that could be misread.
std::string label_word(std::string_view text);
std::vector<std::string> label_words(std::string_view label);

// What all labels of one point share.
struct PointKey {
  std::string parameters, threads;

  bool operator==(const PointKey&) const = default;
  bool operator<(const PointKey& other) const {
    return std::tie(parameters, threads) < std::tie(other.parameters, other.threads);
  }
};

// Only the order of the axes does not count.
PointKey exact_key(std::string_view label);

}  // namespace postern::detail
