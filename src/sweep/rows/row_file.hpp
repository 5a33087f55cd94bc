#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "postern/sweep/detail/arguments.hpp"
#include "postern/sweep/detail/points.hpp"
#include "postern/sweep/detail/record.hpp"
#include "rows/encoding.hpp"
#include "rows/locked_file.hpp"
#include "rows/row_form.hpp"
#include "shard.hpp"

namespace postern::detail {

// Where the rows of a sweep go: it follows --out, --format, --resume and --force.
//
// A file stays its user's. It is opened by name and locked for each row, so that editors and other
// sweeps may change it between two, and nothing is removed from it but a row of ours that was cut.
class RowFile {
 public:
  // The layout must outlive it.
  RowFile(const RowLayout& layout, const Arguments& arguments, const Shard& shard,
          const Record& machine);

  const std::string& name() const noexcept { return name_; }
  // Whether the file had the point, as measured or as impossible, when it was last read.
  bool lists(const SweepPoint& point) const;
  // Whether the file now lacks times for the point. Throws if it could not take them.
  bool needs(const SweepPoint& point);
  // Writes the row at once, unless the file says as much already.
  void add(const SweepPoint& point, const Record& row);
  void close();

 private:
  // What has been read of the file.
  struct Contents {
    std::unique_ptr<RowForm> form;
    Encoding encoding{};
    std::size_t size = 0;
    std::string last_bytes{};  // While these stay in place, the file has only been added to.
    std::map<PointKey, std::set<std::string>> statuses{};
  };

  bool has(const SweepPoint& point, std::string_view status) const;
  void write_to_stream(std::string_view lines) const;
  void refresh();
  void catch_up(const LockedFile& file);
  void write_heading(const LockedFile& file);
  void read_new_lines(const LockedFile& file);
  void append(const LockedFile& file, const std::string& lines);

  const RowLayout& layout_;
  std::string path_;
  std::string name_;
  std::function<std::unique_ptr<RowForm>()> new_form_;
  std::optional<OpenFile> stream_;  // In place of a file, where nothing can be read back.
  Contents contents_;
  std::vector<Record> added_;  // For when an editor saves a copy from before they came.
};

}  // namespace postern::detail
