#include "postern/pke/params.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "carrier.hpp"
#include "kit.hpp"
#include "policies/attributes.hpp"
#include "postern/lattice/files.hpp"
#include "postern/pke/search.hpp"
#include "postern/support/detail/text.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::kDepthOption;
using detail::kHybridMargin;
using detail::kInternal;
using detail::residue_bits;
using detail::scheme_of;
using detail::Task;

constexpr std::size_t kTagDigestBits = 256;
constexpr double kMostLog2Failure = -128;

std::string name_of(const Task& task, const std::optional<TrapdoorParams>& trapdoor) {
  const detail::SchemeEntry& entry = *task.entry;
  return std::ranges::find_if(entry.facts.sets,
                              [&](const NamedSet& set) {
                                return std::ranges::includes(task.options, set.options) &&
                                       (!set.trapdoor || trapdoor == entry.trapdoor_of(set));
                              })
      ->name;
}

// Such as "; leave that out, or choose a or b".
std::string remedy_among(const auto& suits) {
  std::vector<std::string> names;
  for (const auto& [entry, set] : detail::all_sets())
    if (set == &entry->facts.sets.back() && suits(*entry)) names.push_back(set->name);
  return concat("; leave that out", names.empty() ? "" : ", or choose ",
                detail::join(names, " or "));
}

std::string options_of(const detail::SchemeEntry& entry) {
  std::vector<std::string> names;
  names.reserve(entry.facts.options.size());
  for (const SchemeOption& option : entry.facts.options) names.push_back(option.name);
  return detail::join(names, ", ");
}

void require_task(const Task& task) {
  const auto name = [&] { return name_of(task, std::nullopt); };
  if (task.entry->has_attributes()) {
    detail::require_attribute_names(task.attributes);
  } else if (!task.attributes.empty()) {
    throw ParameterError(concat(name(), " has no attributes",
                                remedy_among(std::mem_fn(&detail::SchemeEntry::has_attributes))));
  }
  for (const auto& given : task.options) {
    const SchemeOption* option = task.entry->option(given.first);
    if (option != nullptr && given.second >= option->least && given.second <= option->most)
      continue;
    const auto has_it = [&](const auto& entry) { return entry.option(given.first) != nullptr; };
    throw ParameterError(
        concat(name(), " cannot have the ", detail::printable(given.first), " ", given.second,
               option != nullptr ? concat("; choose ", option->least, " to ", option->most)
               : task.entry->facts.options.empty()
                   ? remedy_among(has_it)
                   : concat("; choose among its options: ", options_of(*task.entry))));
  }
}

Task with_usual_options(Task task) {
  for (const SchemeOption& option : task.entry->facts.options)
    task.options.emplace(option.name, option.usual);
  return task;
}

// What no ring can raise. Two names with one digest share their tags, and so their keys.
std::size_t most_bits(const SchemeFacts& facts) {
  return facts.tags ? kTagDigestBits / 2 : detail::kSeedBits;
}

double lattice_bits(const EncryptionSetting& setting) {
  return detail::lwe_and_key_bits(scheme_of(setting).lwe(setting), setting.trapdoor(kInternal));
}

std::size_t ciphertext_bytes_of(const EncryptionSetting& setting) {
  return detail::part_bytes(setting, scheme_of(setting).widest_row(setting));
}

EncryptionSetting searched(const Task& task, const EncryptionSpec& spec) {
  const CpaScheme& scheme = *task.entry->scheme;
  std::optional<EncryptionSetting> last;  // Tags take a while to set up.
  const auto on = [&](const TrapdoorParams& params) -> const EncryptionSetting& {
    return last && last->trapdoor() == params ? *last : last.emplace(task, params);
  };
  try {
    return on(
        search_params({.security_bits = spec.security_bits,
                       .degree = spec.degree,
                       .tags = task.entry->facts.tags,
                       .noise = [&](const auto& params) { return scheme.noise(on(params)); },
                       .lwe = [&](const auto& params) { return scheme.lwe(on(params)); },
                       .size = [&](const auto& params) { return ciphertext_bytes_of(on(params)); },
                       .family = spec.family,
                       .elliptic = spec.elliptic}));
  } catch (const ParameterError& error) {
    throw ParameterError(concat("for ", name_of(task, std::nullopt), ", ", error.what()));
  }
}

// Where there is no search, `family` and `elliptic` may only repeat what holds.
void require_agreement(const EncryptionSpec& spec, const EncryptionSetting& setting) {
  const std::optional<TrapdoorParams>& trapdoor = setting.trapdoor(kInternal);
  if ((spec.family != TrapdoorFamily::gadget && !(trapdoor && trapdoor->family() == spec.family)) ||
      (spec.elliptic && !(trapdoor && trapdoor->is_elliptic())))
    throw ParameterError(
        concat("`family` and `elliptic` guide a search, and cannot change ",
               spec.trapdoor_params ? "`trapdoor_params`" : detail::entry_of(setting).facts.name,
               "; leave them out"));
}

EncryptionSetting choose(const EncryptionSpec& spec) {
  const Task task = detail::task_of(spec);
  const std::string name = name_of(task, std::nullopt);
  if (const std::size_t most = most_bits(task.entry->facts); spec.security_bits > most)
    throw ParameterError(concat(name, " cannot reach ", spec.security_bits,
                                " bits of security, since its seeds and digests allow only ", most,
                                "; choose that many or fewer"));
  if (task.entry->ring && (spec.trapdoor_params || spec.degree))
    throw ParameterError(concat(name, " has no trapdoor, and only one ring; leave that out"));
  if (spec.trapdoor_params && spec.degree)
    throw ParameterError("`trapdoor_params` and `degree` both choose the ring; give only one");
  if (task.entry->trapdoor && spec.degree)
    throw ParameterError(concat(name, " has one trapdoor, and so one degree; leave that out"));
  if (!task.entry->has_one_set() && !spec.trapdoor_params) return searched(task, spec);
  EncryptionSetting setting(task, spec.trapdoor_params);
  require_agreement(spec, setting);
  return setting;
}

// A public key is short, but whoever uses it expands these.
void require_room_for_blocks(const EncryptionSetting& setting) {
  const std::size_t blocks = scheme_of(setting).blocks(setting);
  if (blocks == 0) return;
  const Integer bytes = Integer(blocks) * setting.rank() * setting.block_cols() *
                        setting.ring().degree() * residue_bits(setting.ring()) / 8;
  if (bytes > kMaxCiphertextBytes)
    throw ParameterError(concat(blocks, " uniform blocks of rank ", setting.rank(), " would take ",
                                bytes >> 20, " MiB, past the limit of ", kMaxCiphertextBytes >> 20,
                                "; choose a higher degree and a lower rank, or a smaller task"));
}

// A scheme of one trapdoor may have a code, and a bound of its own that needs less room.
bool decrypts(const EncryptionSetting& setting, double noise) {
  return setting.tolerates(noise) || (detail::entry_of(setting).trapdoor &&
                                      scheme_of(setting).log2_failure(setting) <= kMostLog2Failure);
}

// The failure bound rests on `noise`. The rounding is uniform over one step.
void require_rounding_in(double noise, const EncryptionSetting& setting) {
  const SchemeFacts& facts = detail::entry_of(setting).facts;
  if (!facts.carrier_bits) return;
  const double step =
      std::ldexp(setting.ring().modulus().to_double(), -static_cast<int>(*facts.carrier_bits));
  if (12 * noise * noise < step * step)
    throw ParameterError(concat("the `noise` of ", facts.name, " leaves out the rounding of its ",
                                "carrier; add (q / 2^", *facts.carrier_bits,
                                ")^2 / 12 to its variance"));
}

EncryptionSetting usable(EncryptionSetting setting) {
  const Task& task = setting.task(kInternal);
  const auto& trapdoor = setting.trapdoor(kInternal);
  if (trapdoor) {
    if (trapdoor->construction() != Construction::computational)
      throw ParameterError(
          "encryption cannot use this trapdoor; choose the computational construction");
    if (detail::is_approximate(*trapdoor) && !task.entry->facts.hashed_targets)
      throw ParameterError(concat(name_of(task, trapdoor), " cannot drop digits, since its ",
                                  "targets are not hashes; choose an exact trapdoor"));
  }
  const double noise = scheme_of(setting).noise(setting);
  require_rounding_in(noise, setting);
  if (!decrypts(setting, noise))
    throw ParameterError(
        concat("a modulus of ", setting.ring().modulus().bit_length(),
               " bits is too small for decryption noise of width 2^", std::log2(noise),
               "; make q 64 times that",
               trapdoor && !detail::is_ntru(*trapdoor) ? ", or the base smaller" : ""));
  if (const std::size_t bytes = ciphertext_bytes_of(setting); bytes > kMaxCiphertextBytes)
    throw ParameterError(concat("a ciphertext would take ", bytes >> 20, " MiB, past the limit of ",
                                kMaxCiphertextBytes >> 20,
                                "; choose fewer attributes, or a smaller task"));
  require_room_for_blocks(setting);
  return setting;
}

}  // namespace

namespace detail {

Task task_of(const EncryptionSpec& spec) {
  Task task{&entry_of(spec.scheme), spec.attributes, spec.options};
  if (spec.depth && (*spec.depth != 0 || task.entry->option(kDepthOption) != nullptr) &&
      task.options.emplace(kDepthOption, *spec.depth).first->second != *spec.depth)
    throw ParameterError("`depth` and `options` give two depths; give only one");
  task = with_usual_options(std::move(task));
  require_task(task);
  return task;
}

std::size_t part_bytes(const EncryptionSetting& setting, std::size_t row_columns) {
  const Ring& ring = setting.ring();
  return ceil_div(row_columns * ring.degree() * residue_bits(ring) + stored_carrier_bits(setting),
                  8);
}

Xof add_task(Xof xof, const EncryptionParams& params) {
  xof.add(params.depth(), setting_of(params).block_noise().code(kInternal));
  xof = add_label(std::move(xof), Label::attributes(params.attributes()));
  for (const auto& [name, value] : params.options())
    if (name != kDepthOption) xof.add(name, value);
  return xof;
}

EncryptionParams stored_params(const Task& task, const std::optional<TrapdoorParams>& trapdoor,
                               std::optional<SeededNoise> block_noise) {
  require_task(task);
  return {kInternal, EncryptionSetting(task, trapdoor, block_noise)};
}

}  // namespace detail

// Only what is made anew is held to a level: a stored key opens whatever its strength.
EncryptionParams::EncryptionParams(const EncryptionSpec& spec)
    : EncryptionParams(kInternal, choose(spec)) {
  const bool one_set = detail::entry_of(*setting_).has_one_set();
  if (!spec.trapdoor_params && !one_set) return;
  const double needed = kHybridMargin * static_cast<double>(spec.security_bits);
  const double bits = lattice_bits(*setting_);
  if (bits >= needed) return;
  if (one_set)
    throw ParameterError(concat("no ring gives ", name(), " ", spec.security_bits, " bits of ",
                                "security: it has one ring, which leaves LWE only ", bits, " of ",
                                needed, " bits; ask for less security"));
  throw ParameterError(concat("this ring gives ", name(), " an estimated ", bits,
                              " bits of security, where the level ", spec.security_bits, " needs ",
                              needed, "; raise the degree, leave out trapdoor_params, ",
                              "or lower security_bits, to 0 for a toy"));
}

EncryptionParams::EncryptionParams(detail::Internal, EncryptionSetting setting)
    : setting_(detail::Handle<EncryptionSetting>::make(usable(std::move(setting)))) {}

EncryptionParams EncryptionParams::named(std::string_view name) {
  const auto found = detail::find_set(detail::canonical_name(name));
  if (!found || !found->is_whole())
    throw ParameterError(concat("there is no parameter set ", detail::quote(name),
                                " for encryption; choose ", detail::join(names(), " or ")));
  const auto& [entry, set] = *found;
  return detail::stored_params(
      with_usual_options({entry, {}, set->options}),
      set->trapdoor ? std::optional(entry->trapdoor_of(*set)) : std::nullopt, std::nullopt);
}

std::vector<std::string> EncryptionParams::names() {
  std::vector<std::string> whole;
  for (const detail::FoundSet& found : detail::all_sets())
    if (found.is_whole()) whole.push_back(found.set->name);
  return whole;
}

std::string EncryptionParams::name() const {
  return name_of(setting_->task(kInternal), trapdoor_params());
}
EncryptionScheme EncryptionParams::scheme() const noexcept {
  return detail::entry_of(*setting_).id;
}
const SchemeFacts& EncryptionParams::facts() const noexcept {
  return detail::entry_of(*setting_).facts;
}
const Ring& EncryptionParams::ring() const noexcept { return setting_->ring(); }
const std::optional<TrapdoorParams>& EncryptionParams::trapdoor_params() const noexcept {
  return setting_->trapdoor(kInternal);
}
const std::vector<std::string>& EncryptionParams::attributes() const noexcept {
  return setting_->attributes();
}
const OptionValues& EncryptionParams::options() const noexcept {
  return setting_->task(kInternal).options;
}
std::size_t EncryptionParams::depth() const noexcept {
  const auto found = options().find(kDepthOption);
  return found == options().end() ? 0 : found->second;
}
double EncryptionParams::noise_stddev() const { return scheme_of(*this).noise(*setting_); }
double EncryptionParams::log2_failure() const { return scheme_of(*this).log2_failure(*setting_); }
double EncryptionParams::security_bits() const {
  return std::min(lattice_bits(*setting_), static_cast<double>(most_bits(facts())));
}
std::size_t EncryptionParams::ciphertext_bytes() const { return ciphertext_bytes_of(*setting_); }

bool operator==(const EncryptionParams& a, const EncryptionParams& b) {
  return a.setting_ == b.setting_ || (a.setting_->task(kInternal) == b.setting_->task(kInternal) &&
                                      a.trapdoor_params() == b.trapdoor_params() &&
                                      a.setting_->block_noise() == b.setting_->block_noise());
}

}  // namespace postern
