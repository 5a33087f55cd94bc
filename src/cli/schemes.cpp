#include "schemes.hpp"

#include <array>
#include <cmath>

#include "io/streams.hpp"
#include "io/text.hpp"

namespace postern::cli {
namespace {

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
  return spec;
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
  return name == kCustomScheme ? TrapdoorParams(chosen_spec(arguments))
                               : TrapdoorParams::named(name);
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
  return Record()
      .set_real("key_recovery_bits", rounded_bits(security.key_recovery_bits))
      .set_real("forgery_bits", rounded_bits(security.forgery_bits))
      .set_real("security_bits", rounded_bits(security.bits()));
}

Record describe(const TrapdoorParams& params) {
  return describe(params.ring())
      .set("base", params.gadget().base())
      .set("digits", params.gadget().digits())
      .set("rank", params.rank())
      .set("drop", params.dropped_digits())
      .set("construction",
           std::string(params.construction() == Construction::statistical ? "statistical"
                                                                          : "computational"))
      .set("trapdoor_rows", params.trapdoor_rows())
      .set_real("trapdoor_stddev", params.trapdoor_stddev().value())
      .set_real("stddev", params.stddev().value())
      .set_real("norm_bound", params.norm_bound())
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
      {"--drop", "L", "Low digits that an approximate trapdoor leaves out (default: 0)"},
      {"--construction", "NAME", "computational (default) or statistical"},
      {"--trapdoor-stddev", "T", "Width of the trapdoor's coefficients (default: 1.826)"},
  };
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
  if (!arguments.has("--scheme") && given != flags.end()) name = kCustomScheme;
  if (name == kCustomScheme) {
    require_complete_ring(arguments);
  } else if (given != flags.end()) {
    throw UsageError(concat(given->name, " cannot change the named set ", name,
                            "; leave it out, or choose --scheme ", kCustomScheme));
  }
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
