// The signature schemes, and the flags that choose their parameters.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "postern/postern.hpp"
#include "sweep_tools.hpp"

namespace postern::cli {

/// The scheme whose parameters come from the ring's flags. All others are named sets.
inline constexpr std::string_view kCustomScheme = "gpv";

/// keygen, encrypt and verify take a key with fewer bits of security only when asked to.
inline constexpr int kLeastBits = 100;

/// What the commands need to know of a family of schemes.
struct Gpv : postern::Gpv {
  /// What --scheme takes and files record.
  static std::vector<std::string> names();
  /// The argument of SigningKey::generate, for one of those names. A named set may be made
  /// elliptic.
  static TrapdoorParams params(const std::string& name, const Arguments& arguments);
  /// Throws ParameterError if the keys could be made, but not written.
  static void require_storable(const Params& params) { detail::require_storable_keys(params); }
};

struct FiatShamir : postern::FiatShamir {
  static std::vector<std::string> names();
  static Params params(const std::string& name, const Arguments& /*arguments*/) {
    return Params::named(name);
  }
  static void require_storable(const Params& /*params*/) {}
};

/// The facts that `inspect` prints and `sweep` records. Each family's parameters have an overload.
Record describe(const TrapdoorParams& params);
Record describe(const FiatShamirParams& params);
Record describe(const Ring& ring);
Record describe(const SecurityEstimate& security);
/// Each family's parameters have an overload.
double security_bits(const TrapdoorParams& params);
double security_bits(const auto& params) { return params.security_bits(); }
/// Throws UsageError under kLeastBits, unless --insecure was given.
void require_secure(std::string_view key, double bits, const Arguments& arguments);
/// On standard error. Each family's parameters have an overload.
void warn_if_insecure(const TrapdoorParams& params);
void warn_if_insecure(const FiatShamirParams& params);

template <class... Types>
struct TypeList {};

/// The table of families. The first name of the first is the default scheme.
using SignatureSchemes = TypeList<Gpv, FiatShamir>;

template <class First>
auto visit_family(TypeList<First> /*families*/, std::string_view /*name*/, const auto& visit) {
  return visit(First{});
}

/// Calls `visit(Family{})` for the family that has this name. For any other name it takes the first
/// family, whose loader then says that the file is of the wrong kind.
template <class First, class Next, class... Rest>
auto visit_family(TypeList<First, Next, Rest...> /*families*/, std::string_view name,
                  const auto& visit) {
  if (std::ranges::count(Next::names(), name) > 0) return visit(Next{});
  return visit_family(TypeList<First, Rest...>{}, name, visit);
}

auto visit_scheme(std::string_view name, const auto& visit) {
  return visit_family(SignatureSchemes{}, name, visit);
}

std::vector<std::string> scheme_names();

/// --n, --bits and the rest, which choose the parameters of kCustomScheme.
Flags ring_flags();
/// --family, --elliptic and --bottom-stddev, which choose the kind of trapdoor.
Flags kind_flags();
inline Flags trapdoor_flags() { return ring_flags() + kind_flags(); }
/// In the order of the enumeration.
std::vector<std::string> family_names();
inline std::string family_name(TrapdoorFamily family) {
  return family_names()[static_cast<std::size_t>(family)];
}
TrapdoorFamily chosen_family(const Arguments& arguments);
bool chose_elliptic(const Arguments& arguments);
/// Throws UsageError if --bottom-stddev was given, since a search takes the default.
void refuse_bottom_in_search(const Arguments& arguments);
/// Throws UsageError unless the ring's flags give a degree and a modulus.
void require_complete_ring(const Arguments& arguments);
/// From the trapdoor's flags, after that check.
TrapdoorParams chosen_ring(const Arguments& arguments);
Flag scheme_flag(const std::vector<std::string>& names);
/// One of `names`: --scheme, or else kCustomScheme if a ring's flag was given, or else the first
/// of --family. Throws UsageError unless the trapdoor's flags suit it.
std::string chosen_scheme(const Arguments& arguments, const std::vector<std::string>& names);

/// "12289", "2^24" or "257x12289".
std::vector<Integer> parse_moduli(std::string_view text);
std::string moduli_text(const std::vector<Integer>& moduli);

}  // namespace postern::cli
