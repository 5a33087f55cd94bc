// CSV as RFC 4180 has it, with any separator and any line end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace postern::detail {

struct CsvRecord {
  enum class Quotes : std::uint8_t {
    paired,
    open,   // The text ends inside quotes.
    stray,  // Quotes span lines and close in mid-cell, so the first may have swallowed records.
  };

  std::vector<std::string> cells;
  Quotes quotes = Quotes::paired;
  std::string_view line_end;  // Empty at the end of the text.
  std::size_t size = 0;       // In bytes, with the line end.
};

// The first record of `text`. As in spreadsheets, a quote in mid-cell is an ordinary letter.
CsvRecord read_csv_record(std::string_view text, char separator);

std::string csv_quoted(std::string_view cell);

// The LF, CRLF or CR that ends the first line, if there is one.
std::string_view first_line_end(std::string_view text);

}  // namespace postern::detail
