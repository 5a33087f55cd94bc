// How each family checks a spec, and decides its widths or checks those that were stored.
#pragma once

#include <optional>

#include "postern/trapdoor/params.hpp"

namespace postern::detail {

inline constexpr std::size_t kNtruModulusBits = 40;  // Past that, doubles cannot hold the centres.

struct CheckedParams {
  Ring ring;
  std::optional<Gadget> gadget;
  DecidedWidths widths;
};

CheckedParams check_gadget_params(const TrapdoorSpec& spec,
                                  const std::optional<DecidedWidths>& stored);
CheckedParams check_ntru_params(const TrapdoorSpec& spec,
                                const std::optional<DecidedWidths>& stored);

// All that an NTRU set stores. The rest follows from its ring.
inline DecidedWidths ntru_widths(double cap, Stddev stddev, const Integer& squared_norm_bound) {
  return {2, Stddev(1), cap, stddev, squared_norm_bound};
}
double default_ntru_cap(std::size_t degree, double modulus);
double ntru_squared_norm_bound(std::size_t degree, double stddev);

}  // namespace postern::detail
