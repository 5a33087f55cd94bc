// The schemes that this process knows: those of the table, and then those of define_scheme.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "postern/pke/scheme.hpp"

namespace postern::detail {

// Never freed, so that a scheme outlives the destructors of a host's globals.
struct SchemeEntry {
  // Throws ParameterError if the scheme's facts do not agree.
  SchemeEntry(std::unique_ptr<const CpaScheme> algorithms, bool is_built_in);

  bool has_attributes() const;
  // It has one ring or one trapdoor, so the files of its parameters have no fields.
  bool has_one_set() const { return facts.ring || facts.trapdoor; }
  const SchemeOption* option(std::string_view name) const;  // Null if it has none such.
  // In: one of its sets, which has a trapdoor.
  const TrapdoorParams& trapdoor_of(const NamedSet& set) const;

  std::unique_ptr<const CpaScheme> scheme;
  SchemeFacts facts;  // With "user-" in place, and a last set that all parameters match.
  bool built_in;
  EncryptionScheme id{};
  std::optional<Ring> ring;
  std::optional<TrapdoorParams> trapdoor;

 private:
  std::vector<Lazy<TrapdoorParams>> trapdoors_;
};

inline constexpr std::string_view kDepthOption = "depth";

// The build writes this from scheme_table.hpp.
std::vector<std::unique_ptr<const CpaScheme>> built_in_schemes();
const SchemeEntry& entry_of(EncryptionScheme scheme);

// What a name in a file or on a command line stands for.
struct FoundSet {
  const SchemeEntry* entry;
  const NamedSet* set;

  // It leaves nothing to choose.
  bool is_whole() const { return entry->has_one_set() || set->trapdoor; }
};
std::vector<FoundSet> all_sets();
std::optional<FoundSet> find_set(std::string_view name);

inline const SchemeEntry& entry_of(const EncryptionSetting& setting) {
  return *setting.task(kInternal).entry;
}
inline const CpaScheme& scheme_of(const EncryptionSetting& setting) {
  return *entry_of(setting).scheme;
}
inline const CpaScheme& scheme_of(const EncryptionParams& params) {
  return scheme_of(setting_of(params));
}

}  // namespace postern::detail
