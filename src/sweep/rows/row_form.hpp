// How rows look as text: a table, CSV or JSON Lines.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "postern/sweep/detail/record.hpp"
#include "postern/sweep/detail/row_layout.hpp"

namespace postern::detail {

// What a stretch of a file holds.
struct Reading {
  struct Row {
    std::string label, status;
  };

  std::vector<Row> rows;
  std::size_t kept = 0;  // The bytes before a last row of ours that was cut short, or else all.
};

// It starts as our own form, and takes on that of the file which it reads.
class RowForm {
 public:
  virtual ~RowForm() = default;

  // The lines with which a new file begins.
  virtual std::string heading() const { return ""; }
  // With its line end, and under a new heading if the last one does not suit it.
  virtual std::string line(const Record& row) = 0;
  // `text` goes on from the line at which the last call stopped. Throws FormatError.
  virtual Reading read(std::string_view text) { return {{}, text.size()}; }
  // Throws FormatError if the rows so far leave in doubt how to write another.
  virtual void require_one_form() const {}

  const std::string& line_end() const noexcept { return line_end_; }

 protected:
  void adopt_line_end(std::string_view line_end) {
    if (!line_end.empty()) line_end_ = line_end;
  }

 private:
  std::string line_end_ = "\n";
};

// It gives the facts of `machine` once, above its rows, and reads none back.
std::unique_ptr<RowForm> table_form(const RowLayout& layout, const Record& machine);
// Errors call the file `name`. The layout must outlive the form.
std::unique_ptr<RowForm> csv_form(const RowLayout& layout, std::string name);
std::unique_ptr<RowForm> json_form(const RowLayout& layout, std::string name);

}  // namespace postern::detail
