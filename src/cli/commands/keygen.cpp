#include "commands/commands.hpp"
#include "encryption.hpp"
#include "io/key_pair.hpp"
#include "io/streams.hpp"
#include "io/text.hpp"
#include "schemes.hpp"

namespace postern::cli {
namespace {

template <class Family>
void write_signature_keys(const std::string& scheme, const Arguments& arguments) {
  const auto params = Family::params(scheme, arguments);
  require_secure(concat("this ", scheme, " key"), security_bits(params), arguments);
  Family::require_storable(params);
  write_key_pair<typename Family::SigningKey>(params, arguments);
  warn_if_insecure(params);
}

int keygen(const Arguments& arguments) {
  const std::string stem = arguments.text("--out");
  if (stem == kStandardStream || !std::filesystem::path(stem).has_filename())
    throw UsageError(concat("--out ", quote(stem), " cannot name two key files; give a name such ",
                            "as alice, for alice.key and alice.pub"));
  const std::vector<std::string> names = all_scheme_names();
  if (const std::size_t at = arguments.position_among("--scheme", names);
      at >= scheme_names().size()) {
    write_encryption_keys(names[at], arguments);
    return kSuccess;
  }
  for (const Flag& flag : task_flags())
    arguments.refuse(flag.name, "is for encryption; leave it out, or choose another --scheme");
  const std::string scheme = chosen_scheme(arguments, scheme_names());
  visit_scheme(scheme,
               [&]<class Family>(Family) { write_signature_keys<Family>(scheme, arguments); });
  return kSuccess;
}

}  // namespace

Command keygen_command() {
  return {
      .name = "keygen",
      .summary = "Make a secret key and its public key",
      .examples = {"postern keygen --scheme gpv-128 --out alice",
                   "postern keygen --scheme ntru-128 --out small",
                   "postern keygen --scheme gpv --n 512 --bits 24 --base 2 --insecure --out toy",
                   concat("postern keygen --scheme ", encryption_names().front(), " --out bob"),
                   concat("postern keygen --scheme ", encryption_names(has_attributes).front(),
                          " --attributes staff,legal,intern --out authority")},
      .flags = Flags{{"--out", "NAME", "Write NAME.key, with mode 0600, and NAME.pub", true},
                     {"--format", "FORM", "binary (default), text or json"},
                     scheme_flag(all_scheme_names())} +
               task_flags() + trapdoor_flags(),
      .run = keygen,
      .notes = names_where(has_store) +
               " also write NAME.issued, the store of issued keys.\n"
               "Back up and move it together with NAME.key."};
}

}  // namespace postern::cli
