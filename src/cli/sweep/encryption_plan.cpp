#include <algorithm>
#include <set>

#include "encryption.hpp"
#include "io/text.hpp"
#include "schemes.hpp"
#include "sweep/plans.hpp"
#include "sweep/ring_axes.hpp"

namespace postern::cli {
namespace {

constexpr std::string_view kDefaultSecurity = "128";
constexpr std::string_view kDefaultAttributeCount = "4";

bool takes_flag(const std::string& scheme, std::string_view flag) {
  if (flag == "--attribute-count") return has_attributes(set_named(scheme));
  if (std::ranges::count(option_flags(), flag, &Flag::name) != 0)
    return open_option(set_named(scheme), flag) != nullptr;
  return !set_named(scheme).is_whole();
}

// A point's flags as keygen takes them, which is with the attributes' names.
EncryptionParams params_of(Arguments point) {
  if (point.has("--attribute-count")) {
    std::vector<std::string> names(point.count("--attribute-count", 0, 1, kMaxAttributes));
    for (std::size_t at = 0; at < names.size(); ++at) names[at] = concat("a", at + 1);
    point.set("--attributes", join(names, ","));
  }
  return chosen_encryption_params(point.text("--scheme"), point);
}

// Labels spell out these defaults, so that a point is the same whether or not its flag names them.
// In: the scheme is no named set, and the arguments have one family.
detail::SchemeAxes axes_of(const std::string& scheme, const Arguments& arguments) {
  const bool own_ring =
      std::ranges::any_of(ring_flags(), [&](const Flag& flag) { return arguments.has(flag.name); });
  const auto default_of = [&](std::string_view flag) {
    if (const SchemeOption* option = open_option(set_named(scheme), flag))
      return concat(option->usual);
    if (flag == "--security") return std::string(own_ring ? "0" : kDefaultSecurity);
    return std::string(kDefaultAttributeCount);
  };
  detail::SchemeAxes result{scheme};
  for (const Flag& flag : encryption_axis_flags()) {
    if (!takes_flag(scheme, flag.name)) continue;
    const auto values_of = [&](std::string_view item) {
      return detail::range_values(flag.name, item);
    };
    const std::string list =
        arguments.has(flag.name) ? arguments.text(flag.name) : default_of(flag.name);
    result.axes.push_back({detail::list_values(list, values_of)});
  }
  if (own_ring) {
    require_complete_ring(arguments);
    std::ranges::move(ring_axes(arguments), std::back_inserter(result.axes));
  } else {
    refuse_bottom_in_search(arguments);
  }
  std::ranges::move(kind_axes(arguments), std::back_inserter(result.axes));
  return result;
}

std::vector<std::string> takers(std::vector<std::string> schemes, std::string_view flag) {
  std::erase_if(schemes, [&](const std::string& scheme) { return !takes_flag(scheme, flag); });
  return schemes;
}

// The schemes that can use the flag. Only those that hash their targets can use every kind.
std::vector<std::string> servers_of(const std::string& flag) {
  const bool is_kind = std::ranges::count(kind_flags(), flag, &Flag::name) != 0;
  const auto serves = [&](const auto& set) { return !is_kind || set.entry->facts.hashed_targets; };
  return takers(encryption_names(serves), flag);
}

// Only these get columns, so that a sweep without them can resume a file that has none.
Flags given_kind_flags(const Arguments& arguments) {
  Flags flags = kind_flags();
  std::erase_if(flags, [&](const Flag& flag) { return !arguments.has(flag.name); });
  return flags;
}

// As in keygen, --family may repeat what named sets have. In: the schemes are named sets.
bool repeats_their_families(const std::vector<std::string>& schemes, const Arguments& arguments) {
  std::set<std::optional<TrapdoorFamily>> given, theirs;
  for (const Arguments& of_family : for_each_family(arguments))
    given.insert(chosen_family(of_family));
  for (const std::string& scheme : schemes) {
    const std::optional<TrapdoorParams> trapdoor =
        EncryptionParams::named(scheme).trapdoor_params();
    theirs.insert(trapdoor ? std::optional(trapdoor->family()) : std::nullopt);
  }
  return given == theirs;
}

void measure_point(SweepRow& row) {
  const detail::SweepPoint& point = row.state(detail::kInternal).point;
  const EncryptionParams params = params_of(point.arguments);
  if (const auto& trapdoor = params.trapdoor_params())
    row.state(detail::kInternal).cells.set("family", family_name(trapdoor->family()));
  const ThreadLimit threads = claim_threads(point);
  detail::measure_encryption(params, row);
}

}  // namespace

Flags encryption_axis_flags() {
  Flags flags = {
      {"--security", "BITS", concat("the level (default: ", kDefaultSecurity, ", or 0 with --n)")},
      {"--attribute-count", "N",
       concat("attributes a1 to aN (default: ", kDefaultAttributeCount, ")")}};
  for (Flag& flag : flags)
    flag.help = concat(join(takers(encryption_names(), flag.name), ", "), ": ", flag.help);
  return Flags{flags.front()} + option_flags() + Flags{flags.back()};
}

detail::SweepPlan encryption_plan(const std::vector<std::string>& schemes,
                                  const Arguments& arguments) {
  std::vector<std::string> axis_names;
  for (const Flag& flag : encryption_axis_flags() + ring_flags() + given_kind_flags(arguments)) {
    if (takers(schemes, flag.name).empty() &&
        !(flag.name == "--family" && repeats_their_families(schemes, arguments)))
      arguments.refuse(flag.name, concat("is not for ", join(schemes, " or "),
                                         "; leave it out, or choose one of ",
                                         join(servers_of(flag.name), ", ")));
    axis_names.push_back(detail::column_of_flag(flag.name));
  }
  const std::vector<Arguments> families = for_each_family(arguments);
  if (std::ranges::count(families, TrapdoorFamily::gadget, chosen_family) == 0)
    refuse_gadget_flags(arguments);
  std::vector<detail::SchemeAxes> axes;
  for (const std::string& scheme : schemes) {
    if (set_named(scheme).is_whole()) {
      axes.push_back({scheme});
    } else {
      for (const Arguments& of_family : families) axes.push_back(axes_of(scheme, of_family));
    }
  }

  detail::RowLayout layout = layout_of(axes, axis_names, detail::encryption_columns());
  layout.schemes = encryption_names();
  layout.key_of = key_without_defaults;
  return {std::move(axes), std::move(layout), detail::encryption_columns(), measure_point};
}

}  // namespace postern::cli
