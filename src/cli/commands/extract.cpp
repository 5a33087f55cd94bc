#include "commands/commands.hpp"
#include "encryption.hpp"
#include "io/streams.hpp"
#include "io/text.hpp"
#include "postern/pke/authority.hpp"
#include "sweep_tools.hpp"

namespace postern::cli {
namespace {

DecryptionKey extract_identity(const MasterKey& master, const Label& identity,
                               const Arguments& arguments) {
  const std::string key = arguments.text("--key");
  if (key == kStandardStream && !arguments.has("--store"))
    throw UsageError("a master key from standard input has no store beside it; give --store FILE");
  const std::string store = arguments.text("--store", store_path(key));
  if (store == kStandardStream)
    throw UsageError("the store is read and written, so it cannot be '-'; give --store FILE");
  require_other_file(arguments.text("--out"), store);
  return IdentityAuthority(master, store).extract(identity);
}

DecryptionKey make_key(const StoredObject& stored, const Arguments& arguments) {
  const auto label_for = [&](const EncryptionParams& params) {
    if (params.facts().keys != KeySource::store)
      arguments.refuse("--store", concat("is not for ", params.name(), "; leave it out"));
    if (!params.facts().delegates)
      arguments.refuse("--no-delegate", concat("is not for ", params.name(), "; leave it out"));
    return chosen_label(arguments, params, Labelled::key);
  };
  const ExtractOptions options{.may_delegate = !arguments.has("--no-delegate")};
  Rng rng = Rng::from_os();
  if (const auto found = detail::find_set(stored.info().scheme);
      stored.is<DecryptionKey>() && found && delegates(*found)) {
    const auto parent = stored.as<DecryptionKey>();
    return parent.delegate(label_for(parent.params()), rng, options);
  }
  const auto master = stored.as<MasterKey>();
  const Label label = label_for(master.params());
  return master.params().facts().keys == KeySource::store
             ? extract_identity(master, label, arguments)
             : master.extract(label, rng, options);
}

// The library's remedy for a key that is too large names its own option.
DecryptionKey make_key_or_name_flag(const StoredObject& stored, const Arguments& arguments) {
  try {
    return make_key(stored, arguments);
  } catch (const detail::DelegationTooLarge& error) {
    const std::string_view message = error.what();
    throw ParameterError(concat(message.substr(0, message.rfind("; ")),
                                "; add --no-delegate, for a key without a trapdoor of its own"));
  }
}

int extract(const Arguments& arguments) {
  arguments.refuse("--seed", "is not for extracting, which picks its own randomness; leave it out");
  const std::string path = arguments.text("--out");
  require_other_file(path, arguments);
  const FileForm form = chosen_form(arguments, "--format", path);
  const StoredObject stored = read_stored(arguments.text("--key"));
  Output output(path, {.replace = arguments.force(), .secret = true});

  std::optional<ProgressBar> bar(std::in_place, 0, 1, "sampling the key");
  const DecryptionKey key = make_key_or_name_flag(stored, arguments);
  bar.reset();
  output.write(to_bytes(key, form));
  output.commit();
  return kSuccess;
}

}  // namespace

Command extract_command() {
  return {
      .name = "extract",
      .summary = "Make a user's key from an authority's",
      .examples =
          {"postern extract --key authority.key --identity carol@example.org --out carol.key",
           "postern extract --key authority.key --attributes staff,legal --out dave.key",
           "postern extract --key sales.key --identity sales/erin --out erin.key"},
      .flags =
          Flags{
              {"--key", "FILE", "The master key, or in a hierarchy a key higher up the path", true},
              {"--out", "FILE", "The new key, with mode 0600", true},
              {"--format", "FORM", "binary (default), text or json"}} +
          label_flags() +
          Flags{{"--no-delegate", "",
                 names_where(delegates) +
                     ": only saves space; the key still opens all paths below it"},
                {"--store", "FILE",
                 names_where(has_store) + ": the issued keys (default: NAME.issued, by NAME.key)"}},
      .run = extract,
      .notes =
          "A scheme that takes --store records each key in the store that keygen made, and\n"
          "refuses to work without it. Back up and move the master key and the store together."};
}

}  // namespace postern::cli
