#include <algorithm>
#include <map>
#include <utility>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/console.hpp"
#include "postern/sweep/detail/row_layout.hpp"
#include "rows/csv.hpp"
#include "rows/row_form.hpp"

namespace postern::detail {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool has_only(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == kNowhere;
}

// In 1,234 and 1.234 the mark may part thousands.
bool may_part_thousands(std::string_view number, std::size_t mark) {
  return mark >= 1 && mark <= 3 && number.front() != '0' && number.size() == mark + 4 &&
         has_only(number.substr(mark + 1), "0123456789");
}

// Whether a reader would take it for a number with a decimal mark, or with thousands parted.
bool looks_marked(std::string_view cell) {
  return cell.find_first_of("., ") != kNowhere && has_only(cell, "0123456789.,eE+- ");
}

class CsvForm final : public RowForm {
 public:
  CsvForm(const RowLayout& layout, std::string name)
      : layout_(layout), name_(std::move(name)), status_(column_named("status")) {
    for (const RowColumn& column : layout.columns) columns_.push_back(&column);
  }

  std::string heading() const override { return join(layout_.names(), ",") + line_end(); }

  std::string line(const Record& row) override {
    require_one_form();
    const std::string header = add_missing_columns();
    std::vector<std::string> cells;
    cells.reserve(columns_.size());
    for (const RowColumn* column : columns_)
      cells.push_back(column == nullptr ? "" : cell_text(*column, row.field(column->name)));
    return header + join(cells, {&separator_, 1}) + line_end();
  }

  Reading read(std::string_view text) override {
    Reading reading;
    while (reading.kept < text.size()) {
      constexpr std::string_view kMark = "\ufeff";  // Joined files keep theirs.
      if (text.substr(reading.kept).starts_with(kMark)) {
        reading.kept += kMark.size();
        continue;
      }
      std::string_view rest = text.substr(reading.kept);
      const CsvRecord record = read_csv_record(rest, separator_);
      std::size_t size = has_status(record) ? 0 : adopt_header(rest);
      if (size == 0 && !has_header_) {
        // A title, whose separator is not known yet.
        std::string_view after = rest;
        take_line(after);
        size = rest.size() - after.size();
      } else if (size == 0) {
        if (is_cut_row(record)) break;
        read_row(record, reading);
        size = record.size;
      }
      reading.kept += size;
      for (rest = rest.substr(0, size); !rest.empty(); ++line_) take_line(rest);
    }
    if (!has_header_)
      throw FormatError(concat(name_, " has no CSV header with the columns point and status; give ",
                               "the --format that it was written in, or another --out"));
    return reading;
  }

  void require_one_form() const override {
    if (marks().size() > 1)
      throw FormatError(concat(name_, " has a decimal point in line ", marks().at('.'),
                               " and a decimal comma in line ", marks().at(','),
                               "; change one to the other, so that new rows can follow"));
  }

 private:
  // The first line on which each decimal mark stands.
  using Marks = std::map<char, std::size_t>;

  const Marks& marks() const {
    for (const Marks* found : {&sure_marks_, &earlier_sure_marks_, &likely_marks_})
      if (!found->empty()) return *found;
    return earlier_likely_marks_;
  }

  // Rows under a new header may show no mark, and then the one above them still holds.
  void carry_marks_over(bool same_separator) {
    const auto carry = [&](Marks& last, Marks& earlier) {
      if (!last.empty()) earlier = std::exchange(last, {});
      if (!same_separator || earlier.size() > 1) earlier.clear();
    };
    carry(sure_marks_, earlier_sure_marks_);
    carry(likely_marks_, earlier_likely_marks_);
  }

  // Null for a column of the user's own.
  const RowColumn* column_named(std::string_view heading) const {
    std::string name = canonical_name(heading);
    std::ranges::replace(name, ' ', '-');
    const auto found = std::ranges::find_if(layout_.columns, [&](const RowColumn& column) {
      return column.name.size() == name.size() && canonical_name(column.name) == name;
    });
    return found == layout_.columns.end() ? nullptr : &*found;
  }

  // Whether we write such a cell in this column, or, unless it is `whole`, one that begins so.
  bool could_be_ours(const RowColumn* column, std::string_view cell, bool whole) const {
    if (column == nullptr) return cell.empty();
    if (cell.empty()) return !whole || !column->never_empty;

    const auto fits = [&](std::string_view word) {
      return whole ? word == cell : word.starts_with(cell);
    };
    const auto fits_label = [&](const std::string& scheme) {
      const std::string word = label_word(scheme);
      return cell.starts_with(word + " ") ? !whole || cell.find("threads=") != kNowhere
                                          : !whole && word.starts_with(cell);
    };
    if (column->name == "scheme") return std::ranges::any_of(layout_.schemes, fits);
    if (column->name == "point") return std::ranges::any_of(layout_.schemes, fits_label);
    if (column->name == "status") return fits(kMeasured) || fits(kImpossible);
    if (column->kind == RowColumn::Kind::integer) return has_only(cell, "0123456789x'-");
    if (column->kind == RowColumn::Kind::real) return has_only(cell, "0123456789.,e+-");
    return first_line_end(cell).empty();
  }

  // A scheme's name, or the start of one that runs into the next file's first heading.
  bool is_cell_of_a_row(std::string_view cell) const {
    constexpr std::string_view kHeading = "scheme";
    if (column_named(cell) != nullptr) return false;  // A sweep may be named after its column.
    const bool cut = cell.ends_with(kHeading);
    if (cut) cell.remove_suffix(kHeading.size());
    return !cell.empty() && could_be_ours(column_named(kHeading), cell, !cut);
  }

  // A column may be missing because the sweep has gained it since, or the header is another
  // sweep's. Returns the longer header that new rows then need, or else nothing.
  std::string add_missing_columns() {
    std::vector<std::string> missing;
    for (const RowColumn& column : layout_.columns)
      if (column.essential && std::ranges::count(columns_, &column) == 0)
        missing.push_back(column.name);
    if (missing.empty()) return "";
    // Only rows of ours, and none of another sweep, show that the user deleted the columns.
    if (layout_.fixed && has_own_rows_ && !has_foreign_rows_) {
      if (!std::exchange(told_of_deleted_, true))
        report(concat(name_, " has no column ", join(missing, ", "),
                      ", so new rows leave that out; add it to the header to record it"));
      return "";
    }
    for (const std::string& name : missing) columns_.push_back(column_named(name));
    report(concat(name_, " has no column ", join(missing, ", "),
                  ", so new rows go under a longer header"));
    std::vector<std::string> cells;
    for (const std::string& heading : headings_) {
      const bool plain = heading.find_first_of(",;|\t\"\r\n") == kNowhere;
      cells.push_back(is_cell_of_a_row(heading) ? "" : plain ? heading : csv_quoted(heading));
    }
    cells.insert(cells.end(), missing.begin(), missing.end());
    return join(cells, {&separator_, 1}) + line_end();
  }

  std::string cell_text(const RowColumn& column, const Record::Field& field) const {
    std::string cell = printable(field.text);
    if (field.numeric) {
      if (marks().contains(',')) std::ranges::replace(cell, '.', ',');
      return cell.find(separator_) == kNowhere ? cell : csv_quoted(cell);
    }
    // A spreadsheet would take these for formulas, and we for numbers with the file's decimal mark.
    if (trim(cell).find_first_of("=+-@") == 0 ||
        (column.kind == RowColumn::Kind::any && looks_marked(trim(cell))))
      cell = concat("'", cell);
    return cell.find_first_of(",;|\"") == kNowhere ? cell : csv_quoted(cell);
  }

  // Such a record is no header, which spares trying each separator on it.
  bool has_status(const CsvRecord& record) const {
    const auto at =
        static_cast<std::size_t>(std::ranges::find(columns_, status_) - columns_.begin());
    return has_header_ && at < record.cells.size() &&
           (record.cells[at] == kMeasured || record.cells[at] == kImpossible);
  }

  // Returns the size of the header with which `text` begins, or 0. In files that were joined, each
  // header governs the rows under it.
  std::size_t adopt_header(std::string_view text) {
    for (const char separator : {',', ';', '\t', '|'}) {
      const CsvRecord record = read_csv_record(text, separator);
      std::vector<const RowColumn*> columns(record.cells.size());
      std::ranges::transform(record.cells, columns.begin(),
                             [&](const std::string& cell) { return column_named(cell); });
      const auto count = [&](std::string_view name) {
        return std::ranges::count(columns, column_named(name));
      };
      if (record.quotes != CsvRecord::Quotes::paired || count("status") == 0 || count("point") == 0)
        continue;
      if (count("status") > 1 || count("point") > 1)
        throw FormatError(concat(name_, ", line ", line_, " has two columns named ",
                                 count("point") > 1 ? "point" : "status", "; rename your own"));
      const auto of_a_row = [&](const std::string& cell) { return is_cell_of_a_row(cell); };
      if (has_header_ && std::ranges::any_of(record.cells, of_a_row))
        throw FormatError(concat(name_, ", line ", line_,
                                 " holds a row and then a header, as when ",
                                 "a cut file is joined to another; break the line between them"));
      // Of two columns with one name, the second is the user's own.
      for (auto column = columns.begin(); column != columns.end(); ++column)
        if (std::find(columns.begin(), column, *column) != column) *column = nullptr;
      columns_ = std::move(columns);
      headings_ = record.cells;
      has_own_rows_ = has_foreign_rows_ = false;
      carry_marks_over(separator == separator_);
      separator_ = separator;
      adopt_line_end(record.line_end);
      has_header_ = true;
      return record.size;
    }
    return 0;
  }

  // Whether the file ends, with no line end, in what can only be the start of one of our rows.
  bool is_cut_row(const CsvRecord& record) const {
    if (!record.line_end.empty() || record.cells.size() > columns_.size()) return false;
    const std::size_t last = record.cells.size() - 1;
    bool named = false;  // Free text and numbers alone may be anybody's.
    bool unfinished = record.quotes == CsvRecord::Quotes::open ||
                      !could_be_ours(columns_[last], record.cells[last], true);
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      const std::string name = columns_[at] == nullptr ? "" : columns_[at]->name;
      if (at > last) {
        unfinished |= !name.empty() && name != "reason";  // Some programs omit empty last cells.
      } else if (could_be_ours(columns_[at], record.cells[at], at < last)) {
        named |= !record.cells[at].empty() &&
                 (name == "scheme" || name == "point" || (name == "status" && at < last));
      } else {
        return false;
      }
    }
    return named && unfinished;
  }

  void read_row(const CsvRecord& record, Reading& reading) {
    if (record.quotes != CsvRecord::Quotes::paired)
      throw FormatError(concat(name_, ", line ", line_, " opens a quote that does not close at ",
                               "the end of a cell; close it, or delete it"));
    const std::size_t count = std::min(record.cells.size(), columns_.size());
    Reading::Row row;
    std::vector<std::string_view> reals;
    for (std::size_t at = 0; at < count; ++at) {
      if (columns_[at] == nullptr) continue;
      if (columns_[at]->name == "point") row.label = trim(record.cells[at]);
      if (columns_[at]->name == "status") row.status = record.cells[at];
      const RowColumn::Kind kind = columns_[at]->kind;
      if (kind == RowColumn::Kind::real || kind == RowColumn::Kind::any)
        reals.push_back(trim(record.cells[at]));
    }
    if (row.label.empty()) return;
    if (layout_.fixed) note_owner(row);
    reading.rows.push_back(std::move(row));
    for (const std::string_view number : reals) note_decimal_mark(number);
  }

  void note_owner(const Reading::Row& row) {
    const std::vector<std::string> words = label_words(canonical_name(row.label));
    if (words.empty()) return;
    const auto names_our_axis = [&](std::string_view word) {
      const std::size_t equals = word.find('=');
      return equals == kNowhere || column_named(word.substr(0, equals)) != nullptr;
    };
    if (std::ranges::count(layout_.schemes, words.front()) != 0 &&
        std::ranges::all_of(words, names_our_axis)) {
      has_own_rows_ = true;
    } else if (row.status == kMeasured || words.back().starts_with("threads=")) {
      has_foreign_rows_ = true;  // Anything else is a user's note.
    }
  }

  void note_decimal_mark(std::string_view number) {
    if (!looks_marked(number) || number.find(' ') != kNowhere) return;
    const std::size_t at = number.find_last_of(".,");
    const char mark = number[at];
    if (number.find(mark) != at) return;  // As in 1,234,567.
    if (!may_part_thousands(number, at)) {
      sure_marks_.emplace(mark, line_);
    } else if (mark != separator_) {
      likely_marks_.emplace(mark, line_);
    }
  }

  const RowLayout& layout_;
  std::string name_;
  const RowColumn* status_;
  std::size_t line_ = 1;
  bool has_header_ = false;
  bool told_of_deleted_ = false;
  char separator_ = ',';
  Marks earlier_sure_marks_, earlier_likely_marks_;  // From above the last header.
  // These describe the last header, and the rows under it.
  std::vector<std::string> headings_;
  std::vector<const RowColumn*> columns_;
  // They matter only to a fixed layout, whose names are canonical.
  bool has_own_rows_ = false, has_foreign_rows_ = false;
  Marks sure_marks_, likely_marks_;
};

}  // namespace

std::unique_ptr<RowForm> csv_form(const RowLayout& layout, std::string name) {
  return std::make_unique<CsvForm>(layout, std::move(name));
}

}  // namespace postern::detail
