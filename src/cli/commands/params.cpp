#include <cmath>

#include "commands/commands.hpp"
#include "encryption.hpp"
#include "io/streams.hpp"
#include "io/text.hpp"
#include "schemes.hpp"

namespace postern::cli {
namespace {

constexpr std::string_view kModel =
    "classical core-SVP: BKZ-beta costs 2^(0.292 beta), geometric series assumption";
constexpr std::string_view kOmissions =
    "hybrid and quantum attacks, ring structure, many keys, side channels, loss in proofs";
constexpr std::size_t kLargestCount = std::size_t{1} << 48;

using Names = std::vector<std::string>;

Names all_schemes() {
  Names names = Gpv::names();
  std::ranges::copy(encryption_names(), std::back_inserter(names));
  return names;
}

Flags all_flags() {
  Flags task = task_flags();
  std::erase_if(task, [](const Flag& flag) { return flag.name == "--security"; });
  return Flags{{"--security", "BITS",
                "The level of an encryption --scheme, or of the smallest signature to find"},
               {"--approximate", "", "With --security, allow dropped digits"},
               scheme_flag(all_schemes())} +
         task + trapdoor_flags() +
         Flags{{"--lwe", "", "Estimate LWE: --dimension, --modulus, --stddev, --samples"},
               {"--sis", "", "Estimate SIS: --dimension, --modulus, --columns, --bound"},
               {"--dimension", "N", "Integers in the LWE secret, or rows of the SIS matrix"},
               {"--stddev", "T", "Width of the LWE error"},
               {"--secret", "NAME",
                "The LWE secret: gaussian like the error (default), ternary or binary"},
               {"--samples", "M", "LWE samples"},
               {"--columns", "M", "Columns of the SIS matrix"},
               {"--bound", "B", "Bound on the norm of a SIS solution"},
               {"--norm", "NAME", "That norm: euclidean (default) or infinity"},
               {"--json", "", "Print one JSON object"}};
}

// `form` is the flag that chose what to do.
void require_flags(const Arguments& arguments, const std::string& form, const Names& needed,
                   const Names& optional = {}) {
  for (const Flag& flag : all_flags())
    if (flag.name != form && flag.name != "--json" && std::ranges::count(needed, flag.name) == 0 &&
        std::ranges::count(optional, flag.name) == 0)
      arguments.refuse(flag.name, concat("does not go with ", form, "; leave one of them out"));
  for (const std::string& name : needed)
    if (!arguments.has(name))
      throw UsageError(concat(form, " needs ", name, "; give all of ", join(needed, ", ")));
}

Integer whole_modulus(const Arguments& arguments) {
  Integer product = 1;
  for (const Integer& factor : parse_moduli(arguments.text("--modulus"))) {
    if (factor < 2)
      throw ParameterError(concat("--modulus ", factor, " is too small; choose 2 or more"));
    product *= factor;
  }
  return product;
}

// JSON has no infinity, so that is given as text.
Record bits_of(std::string_view attack, double bits) {
  return std::isinf(bits) ? Record().set(attack, std::string("inf"))
                          : Record().set_real(attack, rounded_bits(bits));
}

// A script reads them beside the figures, and a person as warnings.
Record reported(const Names& caveats) {
  for (const std::string& caveat : caveats) report(concat("warning: ", caveat));
  return Record().set("caveats", join(caveats, "; "));
}

Record attack_facts(const LweEstimate& estimate) {
  return bits_of("usvp", estimate.usvp).set_all(bits_of("dual", estimate.dual));
}

Record lwe_facts(const Arguments& arguments) {
  require_flags(arguments, "--lwe", {"--dimension", "--modulus", "--stddev", "--samples"},
                {"--secret"});
  const auto secret = arguments.choice<LweSecret>("--secret", {{"gaussian", LweSecret::gaussian},
                                                               {"ternary", LweSecret::ternary},
                                                               {"binary", LweSecret::binary}});
  const LweProblem problem{.dimension = arguments.count("--dimension", 0, 1, kLargestCount),
                           .modulus = whole_modulus(arguments),
                           .stddev = arguments.stddev("--stddev", Stddev::smoothing()),
                           .samples = arguments.count("--samples", 0, 1, kLargestCount),
                           .secret = secret};
  const LweEstimate estimate = estimate_lwe(problem);
  return attack_facts(estimate).set_all(reported(estimate.caveats));
}

Record sis_facts(const Arguments& arguments) {
  require_flags(arguments, "--sis", {"--dimension", "--modulus", "--columns", "--bound"},
                {"--norm"});
  const auto norm = arguments.choice<SisNorm>(
      "--norm", {{"euclidean", SisNorm::euclidean}, {"infinity", SisNorm::infinity}});
  const SisProblem problem{.dimension = arguments.count("--dimension", 0, 1, kLargestCount),
                           .modulus = whole_modulus(arguments),
                           .cols = arguments.count("--columns", 0, 1, kLargestCount),
                           .bound = arguments.real("--bound", 0),
                           .norm = norm};
  const auto caveat = sis_caveat(problem);
  return bits_of("sis", estimate_sis(problem)).set_all(reported(caveat ? Names{*caveat} : Names()));
}

// What keygen, sample and sweep take to get these parameters.
std::string choosing_flags(const TrapdoorParams& params) {
  std::string flags = concat("--scheme ", params.name());
  if (params.name() != kCustomScheme) return flags;
  flags +=
      concat(" --n ", params.ring().degree(), " --modulus ", moduli_text(params.ring().moduli()));
  if (detail::is_ntru(params)) return flags + " --family ntru";
  flags += concat(" --base ", params.gadget().base(), " --trapdoor-stddev ",
                  exact_text(params.trapdoor_stddev().value()));
  if (params.rank() != 1) flags += concat(" --rank ", params.rank());
  if (params.dropped_digits() != 0) flags += concat(" --drop ", params.dropped_digits());
  return params.is_elliptic() ? flags + " --elliptic" : flags;
}

Record set_facts(const TrapdoorParams& params) {
  const SecurityEstimate security = estimate_security(params);
  const SizeEstimate sizes = estimate_sizes(params);
  Record facts = Record().set("scheme", params.name()).set_all(describe(params));
  const bool ntru = detail::is_ntru(params);
  if (security.lwe)
    facts.set_all(ntru ? bits_of("usvp", security.lwe->usvp) : attack_facts(*security.lwe));
  facts.set_all(bits_of("sis", security.sis)).set_real("trapdoor_cap", params.trapdoor_cap());
  if (!ntru)
    facts.set_real("gadget_stddev", params.gadget().stddev().value())
        .set_real("error_stddev", params.error_stddev());
  return facts.set("public_key_bytes", sizes.public_key_bytes)
      .set("secret_key_bytes", sizes.secret_key_bytes)
      .set("signature_bytes", sizes.signature_bytes)
      .set("max_signature_bytes", sizes.max_signature_bytes)
      .set_all(reported(security.caveats));
}

Record chosen_facts(const Arguments& arguments) {
  require_flags(arguments, "--security", {}, {"--approximate", "--rank", "--elliptic", "--family"});
  const TrapdoorParams params = choose_params({.bits = arguments.count("--security", 0),
                                               .rank = arguments.count("--rank", 1, 1, kMaxRank),
                                               .approximate = arguments.has("--approximate"),
                                               .elliptic = chose_elliptic(arguments),
                                               .family = chosen_family(arguments)});
  return set_facts(params).set("flags", choosing_flags(params));
}

Record encryption_facts(const std::string& scheme, const Arguments& arguments) {
  arguments.refuse("--approximate", "guides the search for a signature; leave it out");
  const EncryptionParams params = chosen_encryption_params(scheme, arguments);
  return Record().set("scheme", params.name()).set_all(describe(params));
}

Record facts_asked_for(const Arguments& arguments) {
  if (arguments.has("--lwe")) return lwe_facts(arguments);
  if (arguments.has("--sis")) return sis_facts(arguments);
  for (const char* flag :
       {"--dimension", "--stddev", "--secret", "--samples", "--columns", "--bound", "--norm"})
    arguments.refuse(flag, "describes a problem, not a set; add --lwe or --sis");
  const Names schemes = all_schemes();
  if (const std::size_t at = arguments.position_among("--scheme", schemes);
      at >= Gpv::names().size())
    return encryption_facts(schemes[at], arguments);
  for (const Flag& flag : task_flags())
    if (flag.name != "--security")
      arguments.refuse(flag.name, "is for encryption; leave it out, or choose another --scheme");
  if (arguments.has("--security")) return chosen_facts(arguments);
  arguments.refuse("--approximate", "guides the search; add --security BITS, or give --drop");
  return set_facts(Gpv::params(chosen_scheme(arguments, Gpv::names()), arguments));
}

int params(const Arguments& arguments) {
  const Record facts = facts_asked_for(arguments)
                           .set("model", std::string(kModel))
                           .set("left_out", std::string(kOmissions));
  print(arguments.has("--json") ? facts.to_json() : facts.to_lines());
  return kSuccess;
}

}  // namespace

Command params_command() {
  return {
      .name = "params",
      .summary = "Estimate security and sizes, or choose parameters for a level",
      .examples =
          {"postern params --security 128 --json",
           "postern params --security 128 --elliptic --approximate",
           "postern params --n 1024 --bits 27 --base 2",
           concat("postern params --scheme ", encryption_names(has_attributes).front(),
                  " --attributes staff,legal,intern"),
           "postern params --lwe --dimension 1024 --modulus 12289 --stddev 2 --samples 1024",
           "postern params --sis --dimension 512 --modulus 2^24 --columns 3072 --bound 1e5"},
      .flags = all_flags(),
      .run = params,
      .notes =
          "Bits are classical core-SVP, not gate counts, and carry no margin. The search asks 4%\n"
          "more of key recovery, against hybrid attacks. Sizes leave out the file's envelope, but\n"
          "for max_signature_bytes, which no signature's binary file exceeds."};
}

}  // namespace postern::cli
