// The values that a flag's list stands for.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "postern/sweep/detail/record.hpp"

namespace postern::detail {

// Throws UsageError past the limit of 100,000.
void require_points(std::size_t count);

// "--min-time" and "min_time".
std::string column_of_flag(std::string_view flag);
std::string flag_of_column(std::string_view column);

// Each value is in its one spelling, and is named after the axis's column.
using AxisValues = std::vector<Record::Field>;

// "7", "24..30", "24..60:4" or "2..512:x4". `default_step` is written like "1" or "x2".
AxisValues range_values(const std::string& flag, std::string_view item,
                        std::string_view default_step = "1");
// A range, an integer, a real, or else text.
AxisValues any_values(const std::string& flag, std::string_view item);
// The values of all the items between a list's commas.
AxisValues list_values(std::string_view list,
                       const std::function<AxisValues(std::string_view item)>& values_of);

struct ListedAxis {
  AxisValues values;
  std::string unlabelled{};  // A default that labels leave out, so that naming it changes nothing.
};

// A scheme's points are the product of its axes and of --threads.
struct SchemeAxes {
  std::string scheme;
  std::vector<ListedAxis> axes{};
};

}  // namespace postern::detail
