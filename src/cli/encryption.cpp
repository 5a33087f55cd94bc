#include "encryption.hpp"

#include <cmath>
#include <map>

#include "io/key_pair.hpp"
#include "io/streams.hpp"
#include "io/text.hpp"
#include "postern/support/detail/links.hpp"
#include "postern/sweep/detail/axes.hpp"
#include "schemes.hpp"
#include "sweep_tools.hpp"

namespace postern::cli {
namespace {

using detail::FoundSet;

std::string flag_of(const SchemeOption& option) { return detail::flag_of_column(option.name); }

bool is_open_in(const FoundSet& found, const SchemeOption& option) {
  return !found.is_whole() && !found.set->options.contains(option.name);
}

double tenths(double value) { return std::round(10 * value) / 10; }

std::string kind_text(const TrapdoorParams& trapdoor) {
  if (detail::is_ntru(trapdoor)) return "NTRU";
  return concat("base ", trapdoor.gadget().base(), trapdoor.is_elliptic() ? ", elliptic" : "");
}

// --family may repeat what a named set has.
EncryptionParams named_params(const std::string& name, const Arguments& arguments) {
  const EncryptionParams params = EncryptionParams::named(name);
  const auto& trapdoor = params.trapdoor_params();
  for (const Flag& flag : task_flags() + trapdoor_flags())
    if (flag.name != "--family" || !trapdoor || trapdoor->family() != chosen_family(arguments))
      arguments.refuse(flag.name, concat("cannot change the named set ", name,
                                         "; leave it out, or choose another --scheme"));
  return params;
}

void report_choice(const EncryptionParams& params) {
  const double bits = params.security_bits();
  if (!set_named(params.name()).is_whole())
    report(concat(params.name(), ": n = ", params.ring().degree(), ", q of ",
                  params.ring().modulus().bit_length(), " bits, ",
                  kind_text(params.trapdoor_params().value()), ", estimated security ",
                  tenths(bits), " bits, failure probability under 2^",
                  std::ceil(params.log2_failure())));
  if (bits < kLeastBits)
    report(concat("warning: these parameters are insecure, at an estimated ", tenths(bits),
                  " bits; use them for experiments only"));
}

void report_spaced_names(const EncryptionParams& params) {
  for (const std::string& name : params.attributes())
    if (name.find(' ') != name.npos || printable(name) != name)
      report(concat("note: ", quote(name), " is one attribute; if you meant several, put commas ",
                    "between them and run keygen again"));
}

Record facts_of(const Label& label) {
  if (label.kind() == Label::Kind::none) return {};
  return Record().set(to_string(label.kind()), label.to_string());
}

}  // namespace

FoundSet set_named(std::string_view name) { return detail::find_set(name).value(); }

const SchemeOption* open_option(const FoundSet& found, std::string_view flag) {
  const SchemeOption* option = found.entry->option(detail::column_of_flag(flag));
  return option != nullptr && is_open_in(found, *option) ? option : nullptr;
}

std::vector<std::string> encryption_names(const SetFilter& suits) {
  std::vector<std::string> names;
  for (const FoundSet& found : detail::all_sets())
    if (!suits || suits(found)) names.push_back(found.set->name);
  return names;
}

std::vector<std::string> all_scheme_names() {
  std::vector<std::string> names = scheme_names();
  std::ranges::copy(encryption_names(), std::back_inserter(names));
  return names;
}

std::string names_where(const SetFilter& suits, std::string_view separator) {
  return join(encryption_names(suits), separator);
}
bool has_attributes(const FoundSet& found) { return found.entry->has_attributes(); }
bool has_store(const FoundSet& found) { return found.entry->facts.keys == KeySource::store; }
bool delegates(const FoundSet& found) {
  const auto depth = found.set->options.find(detail::kDepthOption);
  return found.entry->facts.delegates && (depth == found.set->options.end() || depth->second > 1);
}

// Options of one name share a flag.
Flags option_flags() {
  std::map<std::string, std::vector<std::string>> meanings;
  for (const FoundSet& found : detail::all_sets())
    for (const SchemeOption& option : found.entry->facts.options)
      if (is_open_in(found, option))
        meanings[flag_of(option)].push_back(
            concat(found.set->name, ": ", option.meaning, " (default: ", option.usual, ")"));
  Flags flags;
  for (const auto& [flag, texts] : meanings) flags.push_back({flag, "N", join(texts, "; ")});
  return flags;
}

Flags task_flags() {
  return Flags{{"--attributes", "A,B,...",
                names_where(has_attributes) + ": all the attributes there will ever be"}} +
         option_flags() +
         Flags{{"--security", "BITS",
                names_where(std::not_fn(&FoundSet::is_whole)) + ": the level (default: 128)"}};
}

EncryptionParams chosen_encryption_params(const std::string& name, const Arguments& arguments) {
  const FoundSet found = set_named(name);
  if (found.is_whole()) return named_params(name, arguments);
  EncryptionSpec spec{.scheme = found.entry->id,
                      .attributes = split_attributes(arguments.text("--attributes")),
                      .options = found.set->options};
  if (has_attributes(found) && spec.attributes.empty())
    throw UsageError(concat(name, " needs all its attributes now; give --attributes A,B,..."));
  for (const Flag& flag : option_flags()) {
    const SchemeOption* option = open_option(found, flag.name);
    const auto takes_it = [&](const FoundSet& other) {
      return open_option(other, flag.name) != nullptr;
    };
    if (option == nullptr) {
      arguments.refuse(flag.name, concat("is not for ", name, "; leave it out, or choose --scheme ",
                                         names_where(takes_it, " or ")));
    } else if (arguments.has(flag.name)) {
      spec.options[option->name] = arguments.count(flag.name, 0, option->least, option->most);
    }
  }
  if (std::ranges::any_of(ring_flags(),
                          [&](const Flag& flag) { return arguments.has(flag.name); })) {
    spec.trapdoor_params = chosen_ring(arguments);
    spec.security_bits = 0;  // Without --security, the rule of kLeastBits is the only one.
  } else {
    refuse_bottom_in_search(arguments);
    spec.family = chosen_family(arguments);
    spec.elliptic = chose_elliptic(arguments);
  }
  spec.security_bits = arguments.count("--security", spec.security_bits, 0, 1024);
  return EncryptionParams(spec);
}

std::string store_path(const std::string& master_key) {
  std::error_code ignored;
  std::filesystem::path path(master_key);
  if (std::filesystem::is_symlink(path, ignored) && !std::filesystem::is_other(path, ignored))
    path = std::filesystem::weakly_canonical(detail::follow_links(path), ignored);
  return path.replace_extension(".issued");
}

void write_encryption_keys(const std::string& scheme, const Arguments& arguments) {
  std::optional<ProgressBar> bar(std::in_place, 0, 2, "choosing parameters");
  const EncryptionParams params = chosen_encryption_params(scheme, arguments);
  if (arguments.count("--security", kLeastBits, 0) >= kLeastBits)
    require_secure(concat("this ", scheme, " key"), params.security_bits(), arguments);
  bar.emplace(1, 2, "making the keys");
  if (params.facts().keys == KeySource::receiver) {
    write_key_pair<DecryptionKey>(params, arguments);
  } else if (params.facts().keys == KeySource::store) {
    const std::string stem = arguments.text("--out");
    const std::string master_key = stem + ".key";
    if (const auto target = detail::follow_links(master_key);
        target.extension() != ".key" && !detail::descriptor_named_by(target))
      throw UsageError(
          concat(quote(master_key), " leads to ", quote(target.native()),
                 ", whose store could be another key's; link to a name that ends in .key"));
    Rng rng = arguments.rng();
    IdentityAuthority::create(params, {master_key, stem + ".pub", store_path(master_key)}, rng,
                              {chosen_form(arguments, "--format", master_key), arguments.force()});
  } else {
    write_key_pair<MasterKey>(params, arguments);
  }
  bar.reset();
  report_choice(params);
  report_spaced_names(params);
}

Flags label_flags() {
  const auto takers = [](Label::Kind kind) {
    const auto of = [&](Label::Kind SchemeFacts::* object) {
      return names_where([&](const FoundSet& found) { return found.entry->facts.*object == kind; },
                         " or ");
    };
    return concat("a ", of(&SchemeFacts::key_label), " key or a ",
                  of(&SchemeFacts::ciphertext_label), " ciphertext");
  };
  return {{"--identity", "NAME",
           concat("Exact UTF-8 bytes. In ", names_where(delegates), ", / parts the levels")},
          {"--attributes", "A,B,...", "Those held by " + takers(Label::Kind::attributes)},
          {"--policy", "TEXT",
           concat("Of ", takers(Label::Kind::policy), ": 'a and 2 of (b, not c, grade >= 4)'")}};
}

Label chosen_label(const Arguments& arguments, const EncryptionParams& params, Labelled object) {
  const bool for_key = object == Labelled::key;
  const Label::Kind kind = for_key ? params.facts().key_label : params.facts().ciphertext_label;
  const std::string wanted = kind == Label::Kind::none ? "" : concat("--", to_string(kind));
  const std::string subject = concat(for_key ? "a key of " : "a ciphertext of ", params.name());
  for (const Flag& flag : label_flags())
    if (flag.name != wanted)
      arguments.refuse(flag.name, concat("is not for ", subject, "; ",
                                         wanted.empty() ? "leave it out" : "give " + wanted));
  if (wanted.empty()) return {};
  if (!arguments.has(wanted))
    throw UsageError(concat(subject, " needs its ", wanted.substr(2), "; give ", wanted));

  const std::string text = arguments.text(wanted);
  if (wanted == "--attributes") return Label::attributes(split_attributes(text));
  if (wanted == "--policy") return Label::policy(text);
  if (params.depth() < 2) return Label::identity(text);
  const std::vector<std::string_view> levels = split(text, "/");
  return Label::path({levels.begin(), levels.end()});
}

Record describe(const EncryptionParams& params) {
  Record facts = describe(params.ring());
  if (const auto& trapdoor = params.trapdoor_params()) {
    facts.set("family", family_name(trapdoor->family()));
    if (detail::is_ntru(*trapdoor)) {
      facts.set_real("key_recovery_bits", tenths(estimate_security(*trapdoor).key_recovery_bits));
    } else {
      facts.set("base", trapdoor->gadget().base()).set("digits", trapdoor->gadget().digits());
    }
    if (trapdoor->rank() != 1) facts.set("rank", trapdoor->rank());
    if (trapdoor->dropped_digits() != 0) facts.set("drop", trapdoor->dropped_digits());
    if (trapdoor->is_elliptic()) facts.set_real("bottom_stddev", trapdoor->bottom_stddev().value());
  }
  if (!params.attributes().empty()) facts.set("all_attributes", join(params.attributes(), ", "));
  for (const auto& [name, value] : params.options()) facts.set(name, value);
  return facts.set_real("security_bits", tenths(params.security_bits()))
      .set_real("log2_noise", tenths(std::log2(params.noise_stddev())))
      .set_real("log2_failure", tenths(params.log2_failure()))
      .set("ciphertext_bytes", params.ciphertext_bytes());
}

Record describe(const DecryptionKey& key) {
  if (key.can_delegate()) key.trapdoor(detail::kInternal);  // Loading leaves it unchecked.
  Record facts = describe(key.params()).set_all(facts_of(key.label()));
  if (key.params().facts().delegates) facts.set("delegates", key.can_delegate() ? 1 : 0);
  return facts;
}

Record describe(const Ciphertext& ciphertext) {
  return describe(ciphertext.params())
      .set("fingerprint", to_hex(ciphertext.key_fingerprint()))
      .set_all(facts_of(ciphertext.label()));
}

}  // namespace postern::cli
