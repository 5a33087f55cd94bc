#include "io/json.hpp"

#include "io/text.hpp"

namespace postern::cli {

JsonTree parse_json(std::string_view text, std::string_view name, std::size_t first_line) {
  try {
    return JsonTree(text, first_line);
  } catch (const JsonError& error) {
    throw FormatError(concat(name, " ", error.what(), "; write one whole JSON value there"));
  }
}

}  // namespace postern::cli
