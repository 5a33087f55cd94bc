#include <algorithm>
#include <utility>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/cell_text.hpp"
#include "rows/row_form.hpp"

namespace postern::detail {
namespace {

class TableForm final : public RowForm {
 public:
  TableForm(const RowLayout& layout, const Record& machine)
      : title_(concat("# postern ", machine.field("version").text, ", ",
                      machine.field("instruction_set").text, ", ", machine.field("cpu").text)),
        fixed_(layout.fixed) {
    for (const RowColumn& column : layout.columns) {
      if (column.table_width == 0) continue;
      columns_.push_back(column);
      columns_.back().table_width = std::max(column.table_width, column.name.size());
      names_.push_back(column.name);
    }
  }

  // Unless the widths are fixed, the names wait for those of the first row.
  std::string heading() const override {
    return title_ + line_end() + (fixed_ ? aligned(names_, "") : "");
  }

  std::string line(const Record& row) override {
    std::vector<std::string> cells;
    cells.reserve(columns_.size());
    for (const RowColumn& column : columns_) {
      const std::string text = row.field(column.name).shown(column.rounded);
      cells.push_back(text.empty() ? "-" : text);
    }
    // Rows that are out cannot move, so a wider cell starts the table anew.
    const bool anew = !fixed_ && widen_for(cells);
    return (anew ? aligned(names_, "") : "") + aligned(cells, row.field("reason").text);
  }

 private:
  // Returns whether the widths are other than those of the last row.
  bool widen_for(const std::vector<std::string>& cells) {
    bool changed = !std::exchange(has_rows_, true);
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::size_t width = character_count(cells[at]);
      if (width <= columns_[at].table_width) continue;
      columns_[at].table_width = width;
      changed = true;
    }
    return changed;
  }

  std::string aligned(const std::vector<std::string>& cells, std::string_view reason) const {
    std::string text;
    for (std::size_t at = 0; at < cells.size(); ++at)
      text += (at == 0 ? align_left : align_right)(cells[at], columns_[at].table_width) + " ";
    return concat(trim(text + printable(reason)), line_end());
  }

  std::string title_;
  bool fixed_;
  bool has_rows_ = false;
  std::vector<RowColumn> columns_;
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<RowForm> table_form(const RowLayout& layout, const Record& machine) {
  return std::make_unique<TableForm>(layout, machine);
}

}  // namespace postern::detail
