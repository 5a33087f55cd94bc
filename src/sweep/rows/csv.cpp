#include "rows/csv.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

// Moves what follows an opening quote from `rest` to `cell`. Returns whether the quote is closed.
bool take_quoted(std::string_view& rest, std::string& cell) {
  while (true) {
    const std::size_t end = rest.find('"');
    cell += rest.substr(0, end);
    if (end == std::string_view::npos) {
      rest = {};
      return false;
    }
    rest.remove_prefix(end + 1);
    if (!rest.starts_with('"')) return true;
    cell += '"';
    rest.remove_prefix(1);
  }
}

}  // namespace

CsvRecord read_csv_record(std::string_view text, char separator) {
  const std::string cell_ends = {separator, '\r', '\n'};
  CsvRecord record;
  std::string_view rest = text;
  while (true) {
    std::string& cell = record.cells.emplace_back();
    const std::size_t start = rest.find_first_not_of(' ');
    if (start != std::string_view::npos && rest[start] == '"') {
      rest.remove_prefix(start + 1);
      if (!take_quoted(rest, cell)) record.quotes = CsvRecord::Quotes::open;
    }
    const std::string_view plain = rest.substr(0, rest.find_first_of(cell_ends));
    if (!trim(plain).empty() && !first_line_end(cell).empty())
      record.quotes = CsvRecord::Quotes::stray;
    cell += plain;
    rest.remove_prefix(plain.size());
    if (!rest.starts_with(separator)) break;
    rest.remove_prefix(1);
  }
  record.line_end = first_line_end(rest);
  record.size = text.size() - rest.size() + record.line_end.size();
  return record;
}

std::string csv_quoted(std::string_view cell) {
  std::ostringstream text;
  text << std::quoted(cell, '"', '"');
  return text.str();
}

std::string_view first_line_end(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  return text.substr(0, text.starts_with("\r\n") ? 2 : 1);
}

}  // namespace postern::detail
