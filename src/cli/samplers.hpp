// The flags that choose how preimages are drawn, which `sample`, `sign` and `sweep` share.
#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "postern/sweep/detail/axes.hpp"
#include "postern/trapdoor/perturbation.hpp"

namespace postern::cli {

Flags sampler_flags();
bool has_sampler_flags(const Arguments& arguments);
SamplerOptions chosen_sampler(const TrapdoorParams& params, const Arguments& arguments);
/// Throws UsageError if one was given, for a scheme that is not GPV.
void refuse_sampler_flags(const Arguments& arguments);
/// An axis for each of those flags that was given, and that the family takes. `scheme` is one of
/// Gpv::names().
std::vector<detail::ListedAxis> sampler_axes(const std::string& scheme, const Arguments& arguments);

/// The key, signing as those flags say. Without them it keeps its sampler, which spares a
/// factorisation.
template <class Key>
Key with_chosen_sampler(const Key& key, const Arguments& arguments) {
  if constexpr (requires { key.with_sampler(SamplerOptions()); }) {
    if (has_sampler_flags(arguments))
      return key.with_sampler(chosen_sampler(key.params(), arguments));
  }
  refuse_sampler_flags(arguments);
  return key;
}

}  // namespace postern::cli
