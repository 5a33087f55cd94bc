#include "rows/row_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <thread>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/console.hpp"
#include "postern/sweep/detail/row_layout.hpp"

namespace postern::detail {
namespace {

namespace fs = std::filesystem;

enum class Format : std::uint8_t { table, csv, jsonl };

Format chosen_format(const Arguments& arguments, const fs::path& path) {
  if (arguments.has("--format") || path == kStandardStream)
    return arguments.choice<Format>(
        "--format", {{"table", Format::table}, {"csv", Format::csv}, {"jsonl", Format::jsonl}});
  const bool json = canonical_name(path.extension().native()).find("json") != std::string::npos;
  return json ? Format::jsonl : Format::csv;
}

// Shards that share a command line each get a file, since not every cluster's disk has locks that
// hold between machines: rows.csv becomes rows.0.csv, and so on.
std::string shard_path(fs::path path, const Shard& shard) {
  if (!shard.automatic) return path;
  const std::string extension = path.extension();
  return path.replace_extension(concat(".", shard.index, extension));
}

// Editors take no lock, and one may be in the middle of saving.
void wait_until_still(const LockedFile& file) {
  std::size_t size = 0;
  do {
    size = file.size();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  } while (file.size() != size);
}

std::string missing_line_end(std::string_view text, const std::string& line_end) {
  if (text.empty() || text.ends_with('\n')) return "";
  if (!text.ends_with('\r')) return line_end;
  return line_end == "\r\n" ? "\n" : "";
}

}  // namespace

RowFile::RowFile(const RowLayout& layout, const Arguments& arguments, const Shard& shard,
                 const Record& machine)
    : layout_(layout), path_(arguments.text("--out", kStandardStream)) {
  const Format format = chosen_format(arguments, path_);
  const bool resuming = arguments.has("--resume");
  if (path_ == kStandardStream)
    arguments.refuse("--resume", "needs the file to go on with; give --out FILE");
  if (format == Format::table)
    arguments.refuse("--resume", "cannot read a table back; choose --format csv or jsonl");

  std::error_code missing;
  const fs::file_status status = fs::status(path_, missing);
  const std::optional<int> stream =
      resuming ? std::nullopt : descriptor_behind(path_, STDOUT_FILENO);
  const bool device = fs::is_character_file(status) || fs::is_fifo(status);
  if (!stream && !device) path_ = shard_path(path_, shard);
  name_ = path_ == kStandardStream ? "standard output" : quote(path_);
  new_form_ = [&layout, format, machine, name = name_] {
    if (format == Format::table) return table_form(layout, machine);
    return format == Format::csv ? csv_form(layout, name) : json_form(layout, name);
  };
  contents_.form = new_form_();

  if (stream || device) {
    stream ? stream_.emplace(*stream, name_) : stream_.emplace(path_, O_WRONLY);
    // A launcher joins the output of its shards.
    if (!shard.automatic || shard.index == 0) write_to_stream(contents_.form->heading());
    return;
  }
  LockedFile file(path_, !resuming && !arguments.force() && !fs::is_directory(path_, missing));
  if (!resuming && arguments.force()) file.truncate(0);
  catch_up(file);
  file.close();
}

bool RowFile::lists(const SweepPoint& point) const {
  return has(point, kMeasured) || has(point, kImpossible);
}

// An impossible point is tried again, since it may only have lacked memory or threads. One whose
// parameters are at fault fails at once.
bool RowFile::needs(const SweepPoint& point) {
  if (stream_) return true;
  if (!has(point, kMeasured)) refresh();
  if (!lists(point)) contents_.form->require_one_form();
  return !has(point, kMeasured);
}

void RowFile::add(const SweepPoint& point, const Record& row) {
  if (stream_) return write_to_stream(contents_.form->line(row));
  LockedFile file(path_);
  catch_up(file);
  if (!has(point, kMeasured) && !has(point, row.field("status").text)) {
    append(file, contents_.form->line(row));
    if (lists(point)) added_.push_back(row);  // A table lists nothing.
  }
  file.close();
}

void RowFile::close() { stream_ ? stream_->close() : refresh(); }

bool RowFile::has(const SweepPoint& point, std::string_view status) const {
  const PointKey key = layout_.key_of(point.label);
  for (auto row = contents_.statuses.lower_bound({key.parameters, ""});
       row != contents_.statuses.end() && row->first.parameters == key.parameters; ++row)
    if ((point.any_threads || row->first == key) && row->second.contains(std::string(status)))
      return true;
  return false;
}

void RowFile::write_to_stream(std::string_view lines) const {
  flush_standard_output();
  stream_->write(lines);
}

void RowFile::refresh() {
  LockedFile file(path_);
  catch_up(file);
  file.close();
}

// Reads only what is new, unless the file was saved anew. Then it also puts back our lost rows.
void RowFile::catch_up(const LockedFile& file) {
  const std::string& last_bytes = contents_.last_bytes;
  const bool saved_anew =
      !file.read_from(contents_.size - last_bytes.size()).starts_with(last_bytes);
  if (saved_anew) {
    wait_until_still(file);
    contents_ = {new_form_()};
  }
  if (contents_.size == 0) write_heading(file);
  read_new_lines(file);
  if (!saved_anew) return;
  std::string lost;
  for (const Record& row : added_) {
    std::set<std::string> statuses = contents_.statuses[layout_.key_of(row.field("point").text)];
    if (row.field("status").text == kMeasured) statuses.erase(std::string(kImpossible));
    if (statuses.empty()) lost += contents_.form->line(row);
  }
  append(file, lost);
}

// Passes the byte-order mark, and gives the heading to a file that is blank or has only its start.
void RowFile::write_heading(const LockedFile& file) {
  const std::string bytes = file.read_from(0);
  const Encoding& encoding = contents_.encoding = Encoding(bytes, name_);
  contents_.last_bytes = encoding.mark();
  contents_.size = encoding.mark().size();
  const std::string text = encoding.decode(std::string_view(bytes).substr(contents_.size), name_);
  const std::string heading = contents_.form->heading();
  if (!heading.starts_with(text) && !trim(text).empty()) return;
  const std::size_t whole_letters = contents_.size + encoding.encode(text).size();
  if (whole_letters < bytes.size()) file.truncate(whole_letters);
  file.append(encoding.encode(heading.substr(heading.starts_with(text) ? text.size() : 0)));
}

// Leaves the file at the end of a line, so that a row can follow.
void RowFile::read_new_lines(const LockedFile& file) {
  const Encoding& encoding = contents_.encoding;
  std::string bytes = file.read_from(contents_.size);
  const std::string text = encoding.decode(bytes, name_);
  const Reading reading = contents_.form->read(text);
  for (const auto& [label, status] : reading.rows)
    contents_.statuses[layout_.key_of(label)].insert(canonical_name(status));

  const std::string_view kept = std::string_view(text).substr(0, reading.kept);
  if (const std::size_t size = encoding.encode(kept).size(); size < bytes.size()) {
    bytes.resize(size);
    file.truncate(contents_.size + size);
  }
  const std::string line_end = encoding.encode(missing_line_end(kept, contents_.form->line_end()));
  file.append(line_end);
  bytes += line_end;

  constexpr std::size_t kRemembered = 4096;  // Some fifteen rows.
  contents_.size += bytes.size();
  bytes.insert(0, contents_.last_bytes);
  contents_.last_bytes = bytes.substr(bytes.size() - std::min(bytes.size(), kRemembered));
}

void RowFile::append(const LockedFile& file, const std::string& lines) {
  file.append(contents_.encoding.encode(lines));
  read_new_lines(file);
}

}  // namespace postern::detail
