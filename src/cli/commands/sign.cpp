#include "commands/commands.hpp"
#include "io/message.hpp"
#include "io/streams.hpp"
#include "samplers.hpp"
#include "schemes.hpp"

namespace postern::cli {
namespace {

int sign(const Arguments& arguments) {
  arguments.refuse("--seed", "is not for signing, which needs fresh randomness; leave it out");
  const std::string path = signature_path(arguments, "--out");
  require_other_file(path, arguments);
  const FileForm form = chosen_form(arguments, "--format", path);

  const StoredObject stored = read_stored(arguments.text("--key"));
  visit_scheme(stored.info().scheme, [&]<class Family>(Family) {
    const auto key = with_chosen_sampler(stored.as<typename Family::SigningKey>(), arguments);
    Output output(path, {.replace = arguments.force()});
    Rng rng = Rng::from_os();
    output.write(to_bytes(key.sign(read_message(key, arguments, MessageUse::signing), rng), form));
    output.commit();
  });
  return kSuccess;
}

}  // namespace

Command sign_command() {
  return {.name = "sign",
          .summary = "Sign a file of any length",
          .examples = {"postern sign --key alice.key report.pdf",
                       "cat report.pdf | postern sign --key alice.key --format text -"},
          .flags = Flags{{"FILE", "", "The file to sign", true},
                         {"--key", "FILE", "The secret key", true},
                         {"--out", "FILE", "The signature (default: FILE.sig, or - if FILE is -)"},
                         {"--format", "FORM", "binary (default), text or json"},
                         context_flag()} +
                   sampler_flags(),
          .run = sign,
          .notes = "A Falcon key signs at most 256 MiB from a pipe, which it must keep in memory."};
}

}  // namespace postern::cli
