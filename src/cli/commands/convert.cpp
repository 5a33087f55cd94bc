#include "commands/commands.hpp"
#include "io.hpp"
#include "stored.hpp"

namespace postern::cli {
namespace {

int convert(const Arguments& arguments) {
  const std::string path = arguments.text("--out", kStandardStream);
  const FileForm form = chosen_form(arguments, "--to", path);
  visit_stored(read_stored(arguments.text("FILE")), [&](const auto& object) {
    if (path != kStandardStream) return save(path, object, {form, arguments.force()});
    Output(path, {}).write(to_bytes(object, form));
  });
  return kSuccess;
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .summary = "Write a stored object in another form",
          .examples = {"postern convert alice.pub --to text --out alice.txt"},
          .flags = {{"FILE", "", "A key, signature or other stored object, in any form", true},
                    {"--to", "FORM", "binary, text or json", true},
                    {"--out", "FILE", "The new file (default: standard output)"}},
          .run = convert};
}

}  // namespace postern::cli
