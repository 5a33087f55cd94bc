// The encryption schemes, and the flags that choose their parameters and labels.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "command.hpp"
#include "postern/pke/detail/registry.hpp"
#include "postern/pke/files.hpp"
#include "sweep_tools.hpp"

namespace postern::cli {

using SetFilter = std::function<bool(const detail::FoundSet&)>;
/// What --scheme takes and files record.
std::vector<std::string> encryption_names(const SetFilter& suits = {});
/// The signatures, and then those.
std::vector<std::string> all_scheme_names();
/// Some of the encryption names, for a help text.
std::string names_where(const SetFilter& suits, std::string_view separator = ", ");
bool has_attributes(const detail::FoundSet& found);
bool has_store(const detail::FoundSet& found);
bool delegates(const detail::FoundSet& found);
/// In: one of those names.
detail::FoundSet set_named(std::string_view name);
/// Null unless the flag sets an option that the set leaves open.
const SchemeOption* open_option(const detail::FoundSet& found, std::string_view flag);
/// One for each name among the schemes' options, such as --depth.
Flags option_flags();
/// Those, --attributes and --security, which describe the task.
Flags task_flags();
/// From those flags and the trapdoor's, for one of those names.
EncryptionParams chosen_encryption_params(const std::string& name, const Arguments& arguments);
/// Writes the files of `keygen` for one of those names.
void write_encryption_keys(const std::string& scheme, const Arguments& arguments);
/// Where the keys that a master key has issued are kept: beside the key itself, not a link to it.
std::string store_path(const std::string& master_key);

/// --identity, --attributes and --policy.
Flags label_flags();
enum class Labelled : std::uint8_t { key, ciphertext };
/// From the one of those flags that the scheme takes. Throws UsageError for the others.
Label chosen_label(const Arguments& arguments, const EncryptionParams& params, Labelled object);

Record describe(const EncryptionParams& params);
Record describe(const DecryptionKey& key);
Record describe(const Ciphertext& ciphertext);

}  // namespace postern::cli
