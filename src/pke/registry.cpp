#include "postern/pke/detail/registry.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <set>

#include "carrier.hpp"
#include "postern/support/detail/fork_safety.hpp"
#include "postern/support/detail/once.hpp"
#include "postern/support/detail/text.hpp"

namespace postern {
namespace detail {
namespace {

using Index = std::underlying_type_t<EncryptionScheme>;

// Entries are only ever added, at the first free place, so readers need no lock.
using Table = std::array<std::atomic<const SchemeEntry*>, std::numeric_limits<Index>::max()>;

void place(Table& table, std::size_t index, std::unique_ptr<SchemeEntry> entry) {
  entry->id = static_cast<EncryptionScheme>(index);
  table[index] = entry.release();
}

Table& table() {
  return *once([] {
    auto built = std::make_unique<Table>();
    std::size_t count = 0;
    for (auto& scheme : built_in_schemes())
      place(*built, count++, std::make_unique<SchemeEntry>(std::move(scheme), true));
    return built;
  });
}

void require_option(const SchemeOption& option, const auto& require) {
  const std::string& name = option.name;
  require(!name.empty() && name.size() <= kMaxLabelBytes &&
              name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos,
          concat("has the option ", quote(name),
                 "; name it with lower-case letters, digits and underscores"));
  require(name != "security" && name != "degree",
          concat("has the option ", name, ", which every scheme has already; rename it"));
  require(option.least <= option.usual && option.usual <= option.most,
          concat("has the usual ", name, " ", option.usual, "; put it from `least` to `most`"));
}

void require_consistent(const SchemeEntry& entry) {
  const SchemeFacts& facts = entry.facts;
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) throw ParameterError(concat("the scheme ", quote(facts.name), " ", fault));
  };
  require(facts.keys >= KeySource::receiver && facts.keys <= KeySource::store,
          "does not say where its keys come from; give `keys` in its facts");
  require(facts.most_parts != 0, "allows no part in a ciphertext; raise `most_parts`");
  require(facts.keys != KeySource::receiver || facts.key_label == Label::Kind::none,
          "has no authority to give its keys labels; set `key_label` to Label::Kind::none");
  require(facts.keys == KeySource::authority || !facts.delegates,
          "cannot delegate unless its keys come from KeySource::authority; change one of the two");
  require(facts.keys != KeySource::store || facts.key_label != Label::Kind::policy,
          "cannot keep one key for each policy, since a policy has many spellings; use fields");
  require(!facts.ring || (facts.keys == KeySource::receiver && facts.options.empty() &&
                          !entry.has_attributes()),
          "has one ring, and so no authority, options or attributes; leave out `ring`");
  require(
      !facts.trapdoor ||
          (facts.keys != KeySource::receiver && facts.options.empty() && !entry.has_attributes()),
      "has one trapdoor, and so an authority but no options or attributes; leave out `trapdoor`");
  require(
      !facts.carrier_bits || (*facts.carrier_bits >= 1 && *facts.carrier_bits <= kMostCarrierBits),
      concat("cannot round its carrier to ", facts.carrier_bits.value_or(0),
             " bits; give `carrier_bits` from 1 to ", kMostCarrierBits));
  // Under that, the rounding alone is wider than q / 64.
  require(facts.trapdoor || facts.carrier_bits.value_or(kMostCarrierBits) >= 5,
          "cannot bear the noise of so coarse a carrier; give `carrier_bits` of 5 or more");
  require(facts.code == MessageCode::plain ||
              (facts.code == MessageCode::hadamard && facts.carrier_bits),
          "cannot send its code; choose one of MessageCode, and give `carrier_bits`");
  std::set<std::string_view> names;
  for (const SchemeOption& option : facts.options) {
    require_option(option, require);
    require(names.insert(option.name).second, "lists an option twice; list it once");
  }
  names.clear();
  for (const NamedSet& set : facts.sets) {
    require(is_label(set.name) && !set.name.ends_with('-'),
            concat("cannot use the name ", quote(set.name),
                   "; give 1 to 35 lower-case letters, digits and hyphens"));
    require(names.insert(set.name).second, "has two sets of one name; rename one");
    require(!(entry.has_one_set() && set.trapdoor), "has one ring; give its sets no trapdoor");
    for (const auto& [name, value] : set.options)
      require(entry.option(name) != nullptr,
              concat("has a set with the unknown option ", quote(name), "; list it in `options`"));
  }
}

}  // namespace

SchemeEntry::SchemeEntry(std::unique_ptr<const CpaScheme> algorithms, bool is_built_in)
    : scheme(std::move(algorithms)), facts(scheme->facts()), built_in(is_built_in) {
  if (!has_one_set() || facts.sets.empty()) facts.sets.push_back({facts.name});
  if (!built_in) {
    facts.name.insert(0, "user-");
    for (NamedSet& set : facts.sets) set.name.insert(0, "user-");
  }
  require_consistent(*this);
  if (facts.ring) ring.emplace(*facts.ring);
  if (facts.trapdoor) trapdoor.emplace(*facts.trapdoor);
  trapdoors_ = std::vector<Lazy<TrapdoorParams>>(facts.sets.size());
}

bool SchemeEntry::has_attributes() const {
  return std::ranges::any_of(std::array{facts.key_label, facts.ciphertext_label}, [](auto kind) {
    return kind == Label::Kind::attributes || kind == Label::Kind::policy;
  });
}

const SchemeOption* SchemeEntry::option(std::string_view name) const {
  const auto found = std::ranges::find(facts.options, name, &SchemeOption::name);
  return found == facts.options.end() ? nullptr : &*found;
}

const TrapdoorParams& SchemeEntry::trapdoor_of(const NamedSet& set) const {
  return trapdoors_.begin()[&set - facts.sets.data()].get(
      [&] { return TrapdoorParams(set.trapdoor.value()); });
}

const SchemeEntry& entry_of(EncryptionScheme scheme) {
  const auto index = static_cast<std::size_t>(scheme);
  const SchemeEntry* entry = index < table().size() ? table()[index].load() : nullptr;
  if (entry == nullptr)
    throw ParameterError("there is no such encryption scheme; choose one of EncryptionScheme");
  return *entry;
}

std::vector<FoundSet> all_sets() {
  std::vector<FoundSet> sets;
  for (const SchemeEntry* entry : table()) {
    if (entry == nullptr) break;
    for (const NamedSet& set : entry->facts.sets) sets.push_back({entry, &set});
  }
  return sets;
}

std::optional<FoundSet> find_set(std::string_view name) {
  for (const FoundSet& found : all_sets())
    if (found.set->name == name) return found;
  return std::nullopt;
}

}  // namespace detail

EncryptionScheme define_scheme(std::unique_ptr<const CpaScheme> scheme) {
  using detail::concat;
  if (!scheme) throw ParameterError("a null pointer is no scheme; give define_scheme an object");
  auto entry = std::make_unique<detail::SchemeEntry>(std::move(scheme), false);
  detail::Table& table = detail::table();

  const detail::ForkPause pause;
  // The scheme's own name is its hash domain, even where no set has it.
  for (const auto& [other, set] : detail::all_sets())
    if (other->facts.name == entry->facts.name ||
        std::ranges::count(entry->facts.sets, set->name, &NamedSet::name) != 0)
      throw ParameterError(concat("the scheme ", entry->facts.name, " shares a name with ",
                                  other->facts.name, "; define each scheme once, under its own"));
  const auto index = static_cast<std::size_t>(
      std::ranges::count_if(table, [](const auto& place) { return place != nullptr; }));
  if (index == table.size())
    throw ParameterError(concat("a process can have ", index, " schemes; define fewer"));
  detail::place(table, index, std::move(entry));
  return table[index].load()->id;
}

}  // namespace postern
