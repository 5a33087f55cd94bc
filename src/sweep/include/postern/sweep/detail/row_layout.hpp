// The columns of a sweep's rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "postern/sweep/detail/axes.hpp"
#include "postern/sweep/detail/points.hpp"

namespace postern::detail {

// The values of the column "status".
inline constexpr std::string_view kMeasured = "ok";
inline constexpr std::string_view kImpossible = "impossible";

struct RowColumn {
  enum class Kind : std::uint8_t { text, integer, real, any };

  std::string name;
  Kind kind = Kind::text;
  std::size_t table_width = 0;  // 0 leaves it out of tables.
  bool rounded = false;         // Whether a table rounds its reals.
  bool never_empty = false;
  bool essential = false;  // Whether it is an axis or a measurement.
};

struct RowLayout {
  std::vector<RowColumn> columns;
  std::vector<std::string> schemes;  // All that the column "scheme" may hold.
  PointKey (*key_of)(std::string_view label) = exact_key;
  // Whether the columns have never changed. Then a header that lacks one has had it deleted, and
  // the widths in a table are known.
  bool fixed = false;

  std::vector<std::string> names() const;
};

// The columns with which every row ends, from "cpu" to "status".
std::vector<RowColumn> closing_columns();

// "scheme", the axes, "threads", the measurements that are no axes, and the closing columns. A
// table has the measurements, and the axes that one of `schemes` has values for.
RowLayout layout_of(const std::vector<SchemeAxes>& schemes, const std::vector<std::string>& axes,
                    const std::vector<std::string>& measurements);

}  // namespace postern::detail
