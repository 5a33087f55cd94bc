#include <algorithm>
#include <iterator>
#include <set>

#include "samplers.hpp"
#include "schemes.hpp"
#include "sweep/measure_signature.hpp"
#include "sweep/plans.hpp"
#include "sweep/ring_axes.hpp"

namespace postern::cli {
namespace {

detail::RowLayout signature_layout(const Arguments& arguments) {
  using enum detail::RowColumn::Kind;
  const auto if_given = [&](std::string_view flag, std::size_t width) {
    return arguments.has(flag) ? width : 0;
  };
  std::vector<detail::RowColumn> columns = {
      {"scheme", text, 17},
      {"family", text, 6},
      {"n", integer, 5},
      {"bits", integer, 4},
      {"primes", integer, 6},
      {"modulus", integer},
      {"modulus_bits", integer},
      {"base", integer, 6},
      {"digits", integer},
      {"rank", integer, 4},
      {"drop", integer, if_given("--drop", 4)},
      {"construction", text, if_given("--construction", 13)},
      {"trapdoor_stddev", real, if_given("--trapdoor-stddev", 15)},
      {"elliptic", text, 8},
      {"bottom_stddev", real, 13},
      {"g_sampler", text, 17},
      {"precision", text, 9},
      {"threads", integer, 7},
      {"keygen_ms", real, 9},
      {"sign_ms", real, 8},
      {"online_ms", real, 9},
      {"batch_sign_ms", real, 13},
      {"verify_ms", real, 9},
      {"stddev", real, 9},
      {"key_recovery_bits", real},
      {"forgery_bits", real},
      {"security_bits", real, 13},
      {"public_key_bytes", integer, 16},
      {"secret_key_bytes", integer},
      {"signature_bytes", integer, 15},
  };
  // These have a column only where they are swept, so files of other sweeps keep their columns.
  bool usual = true;
  for (const Flag& flag : sampler_flags() + kind_flags()) {
    usual &= !arguments.has(flag.name);
    std::erase_if(columns, [&](const detail::RowColumn& column) {
      return column.name == detail::column_of_flag(flag.name) && !arguments.has(flag.name);
    });
  }
  for (detail::RowColumn& column : columns) {
    column.rounded = column.name.ends_with("stddev");
    column.never_empty = column.name == "scheme" || column.name == "n" || column.name == "threads";
    column.essential = true;
  }
  std::ranges::move(detail::closing_columns(), std::back_inserter(columns));
  return {.columns = std::move(columns),
          .schemes = scheme_names(),
          .key_of = key_without_defaults,
          .fixed = usual};
}

void measure_point(detail::RowState& row, const Arguments& arguments) {
  const std::string scheme = row.point.arguments.text("--scheme");
  visit_scheme(scheme, [&]<class Family>(Family) {
    const auto params = Family::params(scheme, row.point.arguments);
    row.cells.set_all(describe(params));
    Family::require_storable(params);
    const ThreadLimit threads = claim_threads(row.point);
    Rng rng = arguments.rng();
    row.cells.set_all(measure_signature<Family>(params, row.point.arguments, row.effort, rng));
  });
}

// In: the arguments name the scheme's family, or leave it to the default.
detail::SchemeAxes axes_of(const std::string& scheme, const Arguments& arguments, bool takes_kind) {
  detail::SchemeAxes result{scheme};
  const auto add = [&](std::vector<detail::ListedAxis> axes) {
    std::ranges::move(axes, std::back_inserter(result.axes));
  };
  if (scheme == kCustomScheme) add(ring_axes(arguments));
  if (takes_kind) add(kind_axes(arguments));
  // A named set has one family, so that is no part of its label.
  if (scheme != kCustomScheme)
    std::erase_if(result.axes, [](const auto& axis) { return axis.values[0].name == "family"; });
  add(sampler_axes(scheme, arguments));
  return result;
}

// The arguments under each family that the scheme is to be measured with.
std::vector<Arguments> families_of(const std::string& scheme, Arguments arguments) {
  if (scheme == kCustomScheme) return for_each_family(arguments);
  arguments.set("--family", family_name(TrapdoorParams::named(scheme).family()));
  return {arguments};
}

}  // namespace

detail::SweepPlan signature_plan(const std::vector<std::string>& schemes,
                                 const Arguments& arguments) {
  for (const Flag& flag : encryption_axis_flags())
    arguments.refuse(flag.name, "is for encryption; leave it out, or choose another --scheme");
  // Beside the custom scheme, the trapdoor's flags are not meant for the named sets.
  const bool custom = std::ranges::count(schemes, kCustomScheme) > 0;
  detail::SweepPlan plan{
      .schemes = {}, .layout = signature_layout(arguments), .measure = [arguments](SweepRow& row) {
        measure_point(row.state(detail::kInternal), arguments);
      }};
  std::set<TrapdoorFamily> flagged;  // The families of the schemes that they are meant for.
  bool any_gadget = false;
  for (const std::string& scheme : schemes) {
    if (std::ranges::count(Gpv::names(), scheme) == 0) {
      plan.schemes.push_back({scheme});
      continue;
    }
    const bool takes_flags = !custom || scheme == kCustomScheme;
    for (Arguments single : families_of(scheme, arguments)) {
      single.set("--scheme", scheme);
      if (takes_flags) chosen_scheme(single, scheme_names());
      if (takes_flags) flagged.insert(chosen_family(single));
      any_gadget |= chosen_family(single) == TrapdoorFamily::gadget;
      plan.schemes.push_back(axes_of(scheme, single, takes_flags));
    }
  }
  for (Arguments single : for_each_family(arguments)) {
    single.set("--scheme", schemes.back());
    // Flags that no scheme takes are refused as keygen would refuse them.
    if (!flagged.contains(chosen_family(single)) && (flagged.empty() || single.has("--family")))
      chosen_scheme(single, scheme_names());
  }
  if (!flagged.contains(TrapdoorFamily::gadget)) refuse_gadget_flags(arguments);
  if (!any_gadget) arguments.refuse("--g-sampler", "is only for the gadget family; leave it out");
  return plan;
}

}  // namespace postern::cli
