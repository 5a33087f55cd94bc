// The trapdoor's flags as the axes of a sweep.
#pragma once

#include <string_view>
#include <vector>

#include "command.hpp"
#include "postern/sweep/detail/points.hpp"

namespace postern::cli {

/// An item of a list that is one of `names`, in that spelling. Throws UsageError for any other.
detail::AxisValues named_value(const std::string& flag, std::string_view item,
                               const std::vector<std::string>& names);

/// The kind's flags as a sweep takes them.
Flags kind_axis_flags();
/// The arguments once for each item of --family, with that item as its value.
std::vector<Arguments> for_each_family(const Arguments& arguments);

/// One for each of the ring's flags that was given or has a default that applies, and for each of
/// the kind's that was given. In: one family. The flags of a gadget do not apply to NTRU.
std::vector<detail::ListedAxis> ring_axes(const Arguments& arguments);
std::vector<detail::ListedAxis> kind_axes(const Arguments& arguments);
/// Throws UsageError if a flag of the gadget family was given.
void refuse_gadget_flags(const Arguments& arguments);

/// What two labels of one point share, whichever of the ring's defaults they spell out.
detail::PointKey key_without_defaults(std::string_view label);

}  // namespace postern::cli
