#include "samplers.hpp"

#include "schemes.hpp"
#include "sweep/ring_axes.hpp"

namespace postern::cli {
namespace {

// In the order of the enumerations.
std::vector<std::string> names_for(std::string_view flag) {
  if (flag == "--precision") return {"standard", "high"};
  return {"klein", "genise-micciancio"};
}

}  // namespace

Flags sampler_flags() {
  return {{"--g-sampler", "NAME", "klein (default) or genise-micciancio"},
          {"--precision", "NAME", "standard (default), or high (default for named sets and NTRU)"}};
}

bool has_sampler_flags(const Arguments& arguments) {
  return std::ranges::any_of(sampler_flags(),
                             [&](const Flag& flag) { return arguments.has(flag.name); });
}

SamplerOptions chosen_sampler(const TrapdoorParams& params, const Arguments& arguments) {
  if (arguments.has("--g-sampler")) detail::require_gadget(params, "a G-sampler");
  const auto position = [&](const char* flag) {
    return arguments.position_among(flag, names_for(flag));
  };
  SamplerOptions options{.gadget_method = static_cast<GadgetMethod>(position("--g-sampler"))};
  if (arguments.has("--precision"))
    options.precision = static_cast<Precision>(position("--precision"));
  return options;
}

void refuse_sampler_flags(const Arguments& arguments) {
  for (const Flag& flag : sampler_flags())
    arguments.refuse(flag.name, "is only for GPV signatures; leave it out");
}

std::vector<detail::ListedAxis> sampler_axes(const std::string& scheme,
                                             const Arguments& arguments) {
  const bool ntru = chosen_family(arguments) == TrapdoorFamily::ntru;
  std::vector<detail::ListedAxis> axes;
  for (const Flag& flag : sampler_flags()) {
    if (!arguments.has(flag.name)) continue;
    if (flag.name == "--g-sampler" && ntru) continue;
    const std::vector<std::string> names = names_for(flag.name);
    const auto values_of = [&](std::string_view item) {
      return named_value(flag.name, item, names);
    };
    std::string usual = names[0];
    // NTRU is drawn at high precision, and so is a named set unless it is made elliptic.
    if (flag.name == "--precision" && (ntru || scheme != kCustomScheme))
      usual = !ntru && (arguments.has("--elliptic") || arguments.has("--bottom-stddev")) ? ""
                                                                                         : names[1];
    axes.push_back({detail::list_values(arguments.text(flag.name), values_of), usual});
  }
  return axes;
}

}  // namespace postern::cli
