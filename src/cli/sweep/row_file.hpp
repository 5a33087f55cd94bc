#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "record.hpp"
#include "sweep/grid.hpp"

namespace postern::cli {

/// The values of the column "status". It comes last, so a row that has one is whole.
inline constexpr std::string_view kMeasured = "ok";
inline constexpr std::string_view kImpossible = "impossible";

/// Where the rows of a sweep go: it follows --out, --format, --resume and --force.
class RowFile {
 public:
  /// A table gives the facts of `machine` once, above its rows.
  RowFile(const Arguments& arguments, const Shard& shard, const Record& machine);
  RowFile(const RowFile&) = delete;
  RowFile& operator=(const RowFile&) = delete;
  ~RowFile();

  const std::string& name() const noexcept { return name_; }
  /// Whether an earlier run finished the point with this label.
  bool has(std::string_view label) const;
  /// Writes the row at once.
  void add(const Record& row) const;

 private:
  enum class Format : std::uint8_t { table, csv, jsonl };

  std::string heading(const Record& machine) const;
  // These note the finished points, and return the text without a row that a kill has cut.
  std::string resume(const std::string& text, const std::string& heading);
  std::string_view resume_csv(std::string_view text);
  std::string_view resume_jsonl(std::string_view text);
  bool note_row(std::string_view label, std::string_view status);

  std::string name_ = "standard output";
  int descriptor_;
  Format format_ = Format::table;
  std::set<std::string_view> in_table_;
  // New rows follow a file that a spreadsheet has saved again.
  std::vector<std::string> columns_;
  char separator_ = ',';
  std::string_view line_end_ = "\n";
  std::set<std::string> finished_;
};

}  // namespace postern::cli
