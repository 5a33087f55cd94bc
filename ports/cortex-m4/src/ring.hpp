#pragma once

#include "postern/math/detail/small_poly.hpp"

namespace postern::m4 {

using detail::Coefficient;
using detail::Coefficients;
using detail::ConstCoefficients;

inline constexpr std::size_t kDegree = 512;
inline constexpr std::int32_t kModulus = 12289;

// The factor of a polynomial is its transform, whose slots are at most 3q / 2 in size.
class Ring final : public detail::SmallProducts {
 public:
  void transform(ConstCoefficients values, Coefficients out) const override;
  void multiply(ConstCoefficients transformed, ConstCoefficients factor,
                Coefficients out) const override;
  bool divide(Coefficients numerator, Coefficients denominator) const override;
  void correlate(Coefficients a, Coefficients b) const override;
};

inline constexpr Ring kRing;

}  // namespace postern::m4
