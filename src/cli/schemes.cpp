#include "schemes.hpp"

#include <array>
#include <cmath>

#include "io/streams.hpp"
#include "io/text.hpp"

namespace postern::cli {
namespace {

TrapdoorSpec with_chosen_widths(TrapdoorSpec spec, const Arguments& arguments) {
  spec.elliptic = chose_elliptic(arguments);
  if (arguments.has("--bottom-stddev"))
    spec.bottom_stddev = arguments.stddev("--bottom-stddev", Stddev::smoothing());
  // A binary tag's largest singular value is at most its weight.
  if (spec.elliptic && spec.dropped_digits != 0 && arguments.has("--tag-weight"))
    spec.tag_bound = static_cast<double>(arguments.count("--tag-weight", 1, 1, spec.degree));
  return spec;
}

TrapdoorSpec chosen_spec(const Arguments& arguments) {
  TrapdoorSpec spec;
  spec.degree = arguments.count("--n", 0, 1, kMaxDegree);
  spec.modulus_bits = arguments.count("--bits", 0, 2, kMaxModulusBits);
  spec.prime_count = arguments.count("--primes", spec.prime_count, 1, kMaxModuli);
  if (arguments.has("--modulus")) spec.moduli = parse_moduli(arguments.text("--modulus"));
  spec.base = arguments.integer("--base", spec.base);
  spec.rank = arguments.count("--rank", spec.rank, 1, kMaxRank);
  spec.dropped_digits = arguments.count("--drop", 0, 0);
  spec.construction = arguments.choice<Construction>(
      "--construction",
      {{"computational", Construction::computational}, {"statistical", Construction::statistical}});
  if (arguments.has("--trapdoor-stddev"))
    spec.trapdoor_stddev = arguments.stddev("--trapdoor-stddev", Stddev::smoothing());
  spec.family = chosen_family(arguments);
  return with_chosen_widths(std::move(spec), arguments);
}

std::optional<TrapdoorFamily> family_of_set(const std::string& name) {
  if (std::ranges::count(TrapdoorParams::names(), name) == 0) return std::nullopt;
  return TrapdoorParams::named(name).family();
}

template <class... Families>
std::vector<std::string> names_of(TypeList<Families...> /*families*/) {
  std::vector<std::string> all;
  for (const auto& names : {Families::names()...})
    all.insert(all.end(), names.begin(), names.end());
  return all;
}

}  // namespace

std::vector<std::string> Gpv::names() {
  std::vector<std::string> names = TrapdoorParams::names();
  names.emplace_back(kCustomScheme);
  return names;
}

TrapdoorParams Gpv::params(const std::string& name, const Arguments& arguments) {
  if (name == kCustomScheme) return TrapdoorParams(chosen_spec(arguments));
  if (!chose_elliptic(arguments)) return TrapdoorParams::named(name);
  const TrapdoorParams set = TrapdoorParams::named(name);
  detail::require_gadget(set, "preimages of two widths");
  return TrapdoorParams(with_chosen_widths({.degree = set.ring().degree(),
                                            .moduli = set.ring().moduli(),
                                            .base = set.gadget().base(),
                                            .dropped_digits = set.dropped_digits(),
                                            .trapdoor_stddev = set.trapdoor_stddev(),
                                            .trapdoor_cap = set.trapdoor_cap()},
                                           arguments));
}

std::vector<std::string> FiatShamir::names() { return Params::names(); }

Record describe(const Ring& ring) {
  return Record()
      .set("n", ring.degree())
      .set("bits", (std::ranges::max(ring.moduli()) - 1).bit_length())
      .set("primes", ring.moduli().size())
      .set("modulus", moduli_text(ring.moduli()))
      .set("modulus_bits", (ring.modulus() - 1).bit_length());
}

Record describe(const SecurityEstimate& security) {
  Record facts = Record()
                     .set_real("key_recovery_bits", rounded_bits(security.key_recovery_bits))
                     .set_real("forgery_bits", rounded_bits(security.forgery_bits));
  if (security.direct_forgery_bits)
    facts.set_real("direct_forgery_bits", rounded_bits(*security.direct_forgery_bits));
  return facts.set_real("security_bits", rounded_bits(security.bits()));
}

Record describe(const TrapdoorParams& params) {
  Record facts = describe(params.ring());
  facts.set("family", family_name(params.family()));
  if (detail::is_ntru(params)) {
    facts.set("rank", params.rank());
  } else {
    facts.set("base", params.gadget().base())
        .set("digits", params.gadget().digits())
        .set("rank", params.rank())
        .set("drop", params.dropped_digits())
        .set("construction",
             std::string(params.construction() == Construction::statistical ? "statistical"
                                                                            : "computational"))
        .set("trapdoor_rows", params.trapdoor_rows());
  }
  facts.set_real("trapdoor_stddev", params.trapdoor_stddev().value())
      .set_real("stddev", params.stddev().value());
  if (params.is_elliptic()) facts.set_real("bottom_stddev", params.bottom_stddev().value());
  if (detail::is_truncated(params)) facts.set_real("tag_bound", params.tag_bound());
  return facts.set_real("norm_bound", params.norm_bound())
      .set_all(describe(estimate_security(params)));
}

Record describe(const FiatShamirParams& params) {
  return describe(Ring({.degree = params.degree(), .moduli = {params.modulus()}}))
      .set_real("security_bits", params.security_bits());
}

double security_bits(const TrapdoorParams& params) { return estimate_security(params).bits(); }

void require_secure(std::string_view key, double bits, const Arguments& arguments) {
  if (bits >= kLeastBits || arguments.has("--insecure")) return;
  throw UsageError(concat(key, " is insecure, at about ", std::floor(bits), " bits; use a key of ",
                          kLeastBits, " bits or more, or add --insecure for an experiment"));
}

// Every set gets a warning, since none is standardised and each family has its own weakness.
void warn_if_insecure(const FiatShamirParams& params) {
  constexpr std::array kWeaknesses = {
      "anyone can turn one of its signatures into another for the same message",
      "published side-channel attacks have recovered BLISS keys from several implementations",
      "Ring-TESLA's security proof is flawed"};
  report(concat("warning: ", params.name(),
                params.security_bits() < kLeastBits ? " is insecure, at" : " has", " about ",
                params.security_bits(), " bits, and ",
                kWeaknesses.at(static_cast<std::size_t>(params.family())),
                "; use it for research and comparison only"));
}

void warn_if_insecure(const TrapdoorParams& params) {
  const SecurityEstimate security = estimate_security(params);
  if (security.bits() < kLeastBits)
    report(concat("warning: these parameters are insecure, at about ", std::floor(security.bits()),
                  " bits; use them for experiments only, or see postern params --security 128"));
  for (const std::string& caveat : security.caveats) report(concat("warning: ", caveat));
}

std::vector<std::string> scheme_names() { return names_of(SignatureSchemes{}); }

Flags ring_flags() {
  return {
      {"--n", "N", "Degree of the ring, a power of two"},
      {"--bits", "K", "The modulus is the largest prime under 2^K that is 1 modulo 2n"},
      {"--primes", "L", "With --bits, a product of L such primes (default: 1)"},
      {"--modulus", "Q", "In place of --bits: 12289, 2^24, or a product such as 257x12289"},
      {"--base", "B", "Base of the gadget, such as 8 or 2^60 (default: 2)"},
      {"--rank", "D", "Rows of the public matrix (default: 1)"},
      {"--drop", "L", "Low digits of the gadget to leave out (default: 0)"},
      {"--construction", "NAME", "computational (default) or statistical"},
      {"--trapdoor-stddev", "T", "Width of the trapdoor's coefficients (default: 1.826)"},
  };
}

Flags kind_flags() {
  return {
      {"--family", "NAME", "The trapdoor: gadget (default) or ntru"},
      {"--elliptic", "", "Two widths, for smaller preimages. With --drop, a truncated gadget"},
      {"--bottom-stddev", "S", "The same, with this width for the bottom"},
  };
}

std::vector<std::string> family_names() { return {"gadget", "ntru"}; }

TrapdoorFamily chosen_family(const Arguments& arguments) {
  return static_cast<TrapdoorFamily>(arguments.position_among("--family", family_names()));
}

// The points of a sweep may say "no".
bool chose_elliptic(const Arguments& arguments) {
  return arguments.has("--bottom-stddev") || arguments.text("--elliptic", "no") != "no";
}

void refuse_bottom_in_search(const Arguments& arguments) {
  arguments.refuse("--bottom-stddev", "needs a ring; give --n and --bits, or --elliptic to search");
}

void require_complete_ring(const Arguments& arguments) {
  if (!arguments.has("--n"))
    throw UsageError("a ring needs its degree; give --n N, or a named set with --scheme");
  if (arguments.has("--modulus")) {
    for (const char* flag : {"--bits", "--primes"})
      arguments.refuse(flag, "and --modulus both choose the modulus; give only one of them");
  } else if (!arguments.has("--bits")) {
    throw UsageError("a ring needs its modulus; give --bits K or --modulus Q");
  }
}

TrapdoorParams chosen_ring(const Arguments& arguments) {
  require_complete_ring(arguments);
  return TrapdoorParams(chosen_spec(arguments));
}

Flag scheme_flag(const std::vector<std::string>& names) {
  return {"--scheme", "NAME",
          concat(join(names, ", "), " (default: ", names.front(), ", or ", kCustomScheme,
                 " with --n)")};
}

std::string chosen_scheme(const Arguments& arguments, const std::vector<std::string>& names) {
  const Flags flags = ring_flags();
  const auto given =
      std::ranges::find_if(flags, [&](const Flag& flag) { return arguments.has(flag.name); });
  std::string name = names[arguments.position_among("--scheme", names)];
  const TrapdoorFamily family = chosen_family(arguments);
  if (!arguments.has("--scheme"))
    name = given != flags.end() ? kCustomScheme : *std::ranges::find(names, family, family_of_set);
  if (name == kCustomScheme) {
    require_complete_ring(arguments);
    return name;
  }
  const std::string reason = concat("cannot change the named set ", name,
                                    "; leave it out, or choose --scheme ", kCustomScheme);
  if (given != flags.end()) arguments.refuse(given->name, reason);
  if (family_of_set(name) != family) arguments.refuse("--family", reason);
  if (!family_of_set(name))
    for (const Flag& flag : kind_flags()) arguments.refuse(flag.name, reason);
  return name;
}

std::vector<Integer> parse_moduli(std::string_view text) {
  std::string product(text);
  std::ranges::replace_if(product, [](char letter) { return letter == 'X' || letter == '*'; }, 'x');
  if (product.starts_with("0x"))
    throw UsageError(concat("--modulus ", quote(text), " is hexadecimal; write it in decimal"));
  std::vector<Integer> moduli;
  for (const std::string_view factor : split(product, "x"))
    moduli.push_back(parse_integer("--modulus", factor));
  return moduli;
}

std::string moduli_text(const std::vector<Integer>& moduli) {
  std::vector<std::string> factors(moduli.size());
  std::ranges::transform(moduli, factors.begin(), &Integer::to_string);
  return join(factors, "x");
}

}  // namespace postern::cli
