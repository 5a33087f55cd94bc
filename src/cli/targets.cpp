#include "targets.hpp"

#include <algorithm>
#include <cmath>

#include "io.hpp"
#include "json.hpp"
#include "text.hpp"

namespace postern::cli {
namespace {

Integer coefficient_of(const Json& value) {
  if (value.kind != Json::Kind::scalar)
    throw FormatError("a coefficient is an array or an object; give an integer");
  std::string_view digits = trim(value.text);
  // Arrays of floats print 5 as 5.0. Past 15 digits they may have rounded it.
  const std::size_t point = digits.find('.');
  if (point <= 15 && digits.find_first_not_of('0', point + 1) == std::string_view::npos)
    digits = digits.substr(0, point);
  return Integer::parse(digits);
}

ShortMatrix target_of(const Json& value, std::size_t degree, std::size_t rank) {
  const Json* u = value.kind == Json::Kind::object ? value.member("u") : &value;
  if (u == nullptr || u->kind != Json::Kind::array)
    throw FormatError("it is not an array; write a target like [[1, 2, 3, 4]]");
  std::vector<Integer> coefficients;
  const auto add = [&](const Json& list, std::size_t count) {
    if (list.items.size() != count)
      throw FormatError(concat("an array has ", list.items.size(), " entries in place of ", count,
                               "; give a target of ", rank, " x ", degree, " integers"));
    for (const Json& item : list.items) coefficients.push_back(coefficient_of(item));
  };
  if (u->items.size() == rank && u->items.front().kind == Json::Kind::array) {
    for (const Json& polynomial : u->items) add(polynomial, degree);
  } else if (!u->items.empty() && u->items.front().kind == Json::Kind::array) {
    throw FormatError(concat("it has ", u->items.size(), " polynomials; give ", rank,
                             ", one for each row of the matrix, and one target a line"));
  } else {
    add(*u, rank * degree);
  }
  return {degree, rank, 1, coefficients};
}

}  // namespace

Matrix<> read_targets(const std::string& path, const Ring& ring, std::size_t rank) {
  const std::string text = read_text(path);
  std::vector<Matrix<>> columns;
  std::size_t number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    if (is_blank_or_comment(line)) continue;
    try {
      const std::optional<Json> value = parse_json_line(line);
      if (!value)
        throw FormatError(concat(quote(line), " is not one whole JSON value; give one array a line",
                                 line.size() > 308 ? ", and quote integers past 10^308" : ""));
      if (value->member("public") != nullptr) continue;  // The header of a transcript.
      columns.emplace_back(ring, target_of(*value, ring.degree(), rank));
    } catch (const Error& error) {
      throw FormatError(concat(input_name(path), ", line ", number, ": ", error.what()));
    }
  }
  if (columns.empty())
    throw FormatError(concat(input_name(path), " holds no target; give one JSON array a line"));
  Matrix<> targets(ring, rank, columns.size());
  for (std::size_t col = 0; col < columns.size(); ++col) targets.set_block(0, col, columns[col]);
  return targets;
}

}  // namespace postern::cli
