#include "command_line.hpp"

#include <algorithm>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/cell_text.hpp"

namespace postern::detail {

Arguments read_flags(const std::vector<Flag>& flags, const std::vector<std::string>& words) {
  Arguments arguments;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    const std::string name = *word == "-h" ? "--help" : word->substr(0, equals);
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if (flag == flags.end())
      throw UsageError(concat("this sweep does not take ", quote(*word), "; see --help"));
    if (flag->value.empty()) {
      if (equals != std::string::npos)
        throw UsageError(concat(name, " takes no value; give it alone"));
      arguments.set(name, "");
      continue;
    }
    arguments.refuse(name, "is given twice; give it once");
    if (equals != std::string::npos) {
      arguments.set(name, word->substr(equals + 1));
    } else if (++word != words.end() && !word->starts_with("--")) {
      arguments.set(name, *word);
    } else {
      throw UsageError(concat(name, " needs a value; write it like ", name, "=", flag->value));
    }
  }
  return arguments;
}

std::string flag_help(const std::vector<Flag>& flags) {
  const auto usage = [](const Flag& flag) { return concat(flag.name, " ", flag.value); };
  std::size_t width = 0;
  for (const Flag& flag : flags) width = std::max(width, usage(flag).size());
  std::string lines;
  for (const Flag& flag : flags)
    lines += concat("  ", align_left(usage(flag), width + 2), printable(flag.help), "\n");
  return lines;
}

}  // namespace postern::detail
