#include "postern/sweep/detail/row_layout.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "postern/sweep/detail/cell_text.hpp"
#include "postern/sweep/detail/record.hpp"

namespace postern::detail {
namespace {

constexpr std::size_t kMeasurementWidth = 10;  // As of -1.234e+05.

RowColumn axis_column(const std::string& name, const std::vector<SchemeAxes>& schemes) {
  std::set<std::string> exact, rounded;
  for (const SchemeAxes& scheme : schemes)
    for (const ListedAxis& axis : scheme.axes)
      for (const Record::Field& value : axis.values)
        if (value.name == name) {
          exact.insert(value.text);
          rounded.insert(value.shown(true));
        }
  // Rounding must not make two points look alike.
  RowColumn column{.name = name,
                   .kind = RowColumn::Kind::any,
                   .rounded = rounded.size() == exact.size(),
                   .essential = true};
  for (const std::string& text : column.rounded ? rounded : exact)
    column.table_width = std::max(column.table_width, character_count(text));
  return column;
}

}  // namespace

std::vector<std::string> RowLayout::names() const {
  std::vector<std::string> all(columns.size());
  std::ranges::transform(columns, all.begin(), &RowColumn::name);
  return all;
}

std::vector<RowColumn> closing_columns() {
  return {{.name = "cpu", .never_empty = true},
          {.name = "instruction_set", .never_empty = true},
          {.name = "version", .never_empty = true},
          {.name = "point", .never_empty = true},
          {.name = "reason"},
          {.name = "status", .never_empty = true}};
}

RowLayout layout_of(const std::vector<SchemeAxes>& schemes, const std::vector<std::string>& axes,
                    const std::vector<std::string>& measurements) {
  using enum RowColumn::Kind;
  RowLayout layout;
  std::size_t scheme_width = 0;
  for (const SchemeAxes& scheme : schemes) {
    layout.schemes.push_back(scheme.scheme);
    scheme_width = std::max(scheme_width, character_count(scheme.scheme));
  }
  std::vector<RowColumn>& columns = layout.columns;
  columns.push_back({.name = "scheme", .table_width = scheme_width, .never_empty = true});
  for (const std::string& axis : axes) columns.push_back(axis_column(axis, schemes));
  columns.push_back({.name = "threads", .kind = integer, .table_width = 1, .never_empty = true});
  for (const std::string& name : measurements) {
    if (const auto axis = std::ranges::find(columns, name, &RowColumn::name);
        axis != columns.end()) {
      axis->table_width = std::max(axis->table_width, kMeasurementWidth);
    } else {
      columns.push_back({.name = name,
                         .kind = any,
                         .table_width = kMeasurementWidth,
                         .rounded = true,
                         .essential = true});
    }
  }
  std::ranges::move(closing_columns(), std::back_inserter(columns));
  return layout;
}

}  // namespace postern::detail
