#include "names.hpp"

#include <algorithm>
#include <map>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/row_layout.hpp"

namespace postern::detail {
namespace {

bool is_heading(std::string_view name) {
  const auto fits = [](char letter) {
    return is_ascii_letter(letter) || is_ascii_digit(letter) || letter == '_';
  };
  return !name.empty() && is_ascii_letter(name.front()) && std::ranges::all_of(name, fits);
}

// A cut row is known by its name, so CSV must have no cause to alter that.
bool is_scheme_name(std::string_view name) {
  return !name.empty() && printable(name) == name && trim(name) == name &&
         name.find_first_of("=+-@") != 0;
}

}  // namespace

void require_usable_names(const Sweep& sweep, const std::vector<Flag>& taken_flags) {
  if (!is_scheme_name(sweep.name))
    throw UsageError(concat("a sweep cannot be named ", quote(sweep.name),
                            "; give it a printable name that begins with a letter"));

  // Who has each name. A file's headings are read in any letter case.
  std::map<std::string, std::string> owners;
  for (const std::string& name : layout_of({}, {}, {}).names())
    owners[canonical_name(name)] = concat("the column ", name, " that every row has");
  const auto claim = [&](std::string_view role, const std::string& name) {
    const std::string owner = concat("the ", role, " ", quote(name));
    if (!is_heading(name))
      throw UsageError(concat(owner, " cannot be a heading; begin its name with a letter, and use ",
                              "only letters, digits and underscores"));
    if (const auto [earlier, is_new] = owners.emplace(canonical_name(name), owner); !is_new)
      throw UsageError(
          concat(owner, " clashes with ", earlier->second, "; rename it by more than letter case"));
  };
  for (const SweepAxis& axis : sweep.axes) {
    claim("axis", axis.name);
    const std::string flag = flag_of_column(axis.name);
    if (std::ranges::count(taken_flags, flag, &Flag::name) > 0)
      throw UsageError(concat("the axis ", quote(axis.name), " clashes with the flag ", flag,
                              " that every sweep has; rename it"));
  }
  for (const std::string& column : sweep.columns) claim("column", column);
}

}  // namespace postern::detail
