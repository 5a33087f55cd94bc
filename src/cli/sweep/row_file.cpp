#include "sweep/row_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <iomanip>
#include <sstream>

#include "io.hpp"
#include "json.hpp"
#include "schemes.hpp"
#include "text.hpp"

namespace postern::cli {
namespace {

namespace fs = std::filesystem;

struct Column {
  std::string_view name;
  int table_width = 0;         // 0 leaves it out of tables.
  const char* flag = nullptr;  // If there is one, a table has the column only when it is given.
};

constexpr std::array<Column, 31> kColumns = {{
    {"scheme", 17},
    {"n", 5},
    {"bits", 4},
    {"primes", 6},
    {"modulus"},
    {"modulus_bits"},
    {"base", 6},
    {"digits"},
    {"rank", 4},
    {"drop", 4, "--drop"},
    {"construction", 13, "--construction"},
    {"trapdoor_stddev", 15, "--trapdoor-stddev"},
    {"threads", 7},
    {"keygen_ms", 9},
    {"sign_ms", 8},
    {"online_ms", 9},
    {"batch_sign_ms", 13},
    {"verify_ms", 9},
    {"stddev", 9},
    {"key_recovery_bits"},
    {"forgery_bits"},
    {"security_bits", 13},
    {"public_key_bytes", 16},
    {"secret_key_bytes"},
    {"signature_bytes", 15},
    {"cpu"},
    {"instruction_set"},
    {"version"},
    {"point"},
    {"reason"},
    {"status"},
}};

std::string table_line(const Record& row, const std::set<std::string_view>& shown) {
  std::string line;
  for (const auto& [name, width, flag] : kColumns) {
    if (!shown.contains(name)) continue;
    auto [ignored, text, numeric] = row.field(name);
    if (numeric && name.ends_with("stddev")) text = rounded_text(std::stod(text));
    line += (line.empty() ? align_left : align_right)(text.empty() ? "-" : text, width) + " ";
  }
  return std::string(trim(line + printable(row.field("reason").text)));
}

std::string csv_line(const Record& row, char separator) {
  std::vector<std::string> cells;
  for (const Record::Field& field : row.fields()) {
    std::string cell = printable(field.text);
    // A spreadsheet would take these for formulas.
    if (!field.numeric && trim(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
    if (cell.find_first_of(",;|\"") != std::string::npos)
      cell = (std::ostringstream() << std::quoted(cell, '"', '"')).str();
    cells.push_back(std::move(cell));
  }
  return join(cells, {&separator, 1});
}

// Drops all quotes, which no cell that matters here contains.
std::vector<std::string> csv_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool in_quotes = false;
  for (const char letter : line) {
    if (letter == '"') {
      in_quotes = !in_quotes;
    } else if (letter == separator && !in_quotes) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

std::string column_name(std::string_view heading) {
  std::string name = canonical_name(heading);
  std::ranges::replace_if(name, [](char letter) { return letter == '-' || letter == ' '; }, '_');
  return name;
}

// Editors and spreadsheets exchange one kind of blank for another.
std::string without_blanks(std::string_view label) {
  std::string kept(label);
  std::erase_if(kept, [](unsigned char letter) { return std::isgraph(letter) == 0; });
  return kept;
}

std::string_view text_before(std::string_view text, std::string_view line) {
  return text.substr(0, static_cast<std::size_t>(line.data() - text.data()));
}

// Shards that share a command line cannot share a file: rows.csv becomes rows.0.csv, and so on.
std::string shard_path(fs::path path, const Shard& shard) {
  if (!shard.automatic) return path;
  const std::string extension = path.extension();
  return path.replace_extension(concat(".", shard.index, extension));
}

int open_to_append(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
  if (descriptor < 0) {
    const std::string cause = std::generic_category().message(errno);
    throw SystemError(concat("cannot write ", quote(path), ": ", cause, "; check its permissions"));
  }
  // Where the file system has no locks, the sweep goes on without one.
  if (fs::is_regular_file(path) && flock(descriptor, LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK) {
    close(descriptor);
    throw SystemError(
        concat("another sweep is writing ", quote(path), "; wait for it, or choose another --out"));
  }
  return descriptor;
}

}  // namespace

RowFile::RowFile(const Arguments& arguments, const Shard& shard, const Record& machine)
    : descriptor_(STDOUT_FILENO) {
  for (const auto& [name, width, flag] : kColumns) {
    columns_.emplace_back(name);
    if (width != 0 && (flag == nullptr || arguments.has(flag))) in_table_.insert(name);
  }
  std::string path = arguments.text("--out", kStandardStream);
  format_ = arguments.choice<Format>(
      "--format", {{"table", Format::table}, {"csv", Format::csv}, {"jsonl", Format::jsonl}});
  if (path == kStandardStream) {
    arguments.refuse("--resume", "needs the file to go on with; give --out FILE");
    // A launcher joins the output of its shards.
    if (!shard.automatic || shard.index == 0) print(heading(machine));
    return;
  }

  if (!arguments.has("--format")) {
    const bool json = canonical_name(fs::path(path).extension().native()).find("json") != path.npos;
    format_ = json ? Format::jsonl : Format::csv;
  }
  if (format_ == Format::table)
    arguments.refuse("--resume", "cannot read a table back; choose --format csv or jsonl");
  path = shard_path(path, shard);
  name_ = quote(path);
  std::error_code missing;
  const bool exists = fs::is_regular_file(path, missing);
  const bool resuming = exists && arguments.has("--resume");
  if (exists && !resuming && !arguments.force())
    throw UsageError(
        concat(name_, " already exists; add to it with --resume, or replace it with --force"));
  if (exists) close(open_to_append(path));  // Refuses a file that is in use.

  const std::string old = resuming ? read_text(path) : "";
  const std::string start = resuming ? resume(old, heading(machine)) : heading(machine);
  const bool intact = resuming && start == old && old.size() == fs::file_size(path);
  // A file starts over in one step, so that a kill at any time loses no finished row.
  const bool device = fs::is_other(path, missing);
  if (!intact && !device) {
    Output output(path, {.replace = exists});
    output.write(start);
    output.commit();
  }
  descriptor_ = open_to_append(path);
  if (device) write_all(descriptor_, start, name_);
}

RowFile::~RowFile() {
  if (descriptor_ != STDOUT_FILENO) close(descriptor_);
}

std::string RowFile::heading(const Record& machine) const {
  if (format_ == Format::jsonl) return "";
  Record names;
  for (const std::string& column : columns_) names.set(column, column);
  if (format_ == Format::csv) return csv_line(names, separator_) + "\n";
  return concat("# postern ", machine.field("version").text, ", ",
                machine.field("instruction_set").text, ", ", machine.field("cpu").text, "\n",
                table_line(names.set("reason", ""), in_table_), "\n");
}

bool RowFile::has(std::string_view label) const {
  return finished_.contains(without_blanks(label));
}

void RowFile::add(const Record& row) const {
  const Record cells = row.select(columns_);
  std::string line(format_ == Format::table ? table_line(cells, in_table_)
                   : format_ == Format::csv ? csv_line(cells, separator_)
                                            : std::string(trim(cells.to_json())));
  write_all(descriptor_, line += line_end_, name_);
}

bool RowFile::note_row(std::string_view label, std::string_view status) {
  if (canonical_name(status) != kMeasured && canonical_name(status) != kImpossible) return false;
  finished_.insert(without_blanks(label));
  return true;
}

std::string RowFile::resume(const std::string& text, const std::string& heading) {
  if (heading.starts_with(trim(text))) return heading;
  if (text.find('\r') != std::string::npos)
    line_end_ = text.find('\n') == std::string::npos ? "\r" : "\r\n";
  std::string kept(format_ == Format::csv ? resume_csv(text) : resume_jsonl(text));
  if (kept.ends_with('\x1a')) kept.pop_back();
  if (!kept.empty() && !kept.ends_with('\n') && !kept.ends_with('\r')) kept += line_end_;
  return kept;
}

std::string_view RowFile::resume_csv(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(text);
  const auto position = [&](std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(columns_, name) - columns_.begin());
  };
  const auto adopt_header = [&](std::string_view line) {
    return std::ranges::any_of(std::string_view(",;\t|"), [&](char separator) {
      separator_ = separator;
      columns_ = csv_cells(line, separator);
      std::ranges::transform(columns_, columns_.begin(), column_name);
      return std::max(position("point"), position("status")) < columns_.size();
    });
  };
  const auto header = std::ranges::find_if(lines, adopt_header);
  if (header == lines.end())
    throw FormatError(concat(name_, " has no CSV header with the columns point and status; give ",
                             "the --format that it was written in, or another --out"));

  std::string_view kept = text;
  for (auto line = header + 1; line != lines.end(); ++line) {
    std::vector<std::string> cells = csv_cells(*line, separator_);
    if (std::ranges::all_of(cells, &std::string::empty)) continue;
    cells.resize(columns_.size() + 1);
    const bool whole = note_row(cells[position("point")], cells[position("status")]);
    // A last line that begins unlike a row is somebody's note.
    const std::string& scheme = cells[position("scheme")];
    const bool cut = !whole && !scheme.empty() &&
                     std::ranges::any_of(scheme_names(), [&](const std::string& known) {
                       return known.starts_with(scheme);
                     });
    kept = cut ? text_before(text, *line) : text;
  }
  return kept;
}

std::string_view RowFile::resume_jsonl(std::string_view text) {
  constexpr std::string_view kRowStart = "{\"scheme\": ";
  std::string_view kept = text;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string_view content = trim(line);
    if (is_blank_or_comment(content)) continue;
    const std::optional<JsonTree> row = parse_json_line(content);
    const auto label = row ? row->root().member("point") : std::nullopt;
    const auto status = row ? row->root().member("status") : std::nullopt;
    if (label && status) {
      note_row(label->text(), status->text());
    } else if (!row && !content.ends_with('}') && content.end() == trim(text).end() &&
               kRowStart.starts_with(content.substr(0, kRowStart.size()))) {
      kept = text_before(text, line);
    } else {
      throw FormatError(concat(name_, ", line ", number, " is not a row of a sweep in JSON Lines; ",
                               "mend it, or give the file's own --format or another --out"));
    }
  }
  return kept;
}

}  // namespace postern::cli
