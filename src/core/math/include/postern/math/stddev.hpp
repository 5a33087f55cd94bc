#pragma once

#include <compare>

namespace postern {

/// A width: the sigma of exp(-x^2 / (2 sigma^2)). Papers often use s = sigma sqrt(2 pi) instead.
class Stddev {
 public:
  static constexpr double kMin = 0x1p-8;
  static constexpr double kMax = 0x1p1000;

  /// Throws ParameterError outside [kMin, kMax].
  explicit Stddev(double sigma);
  /// @cond Internal
  template <class = void>
  Stddev(double) = delete;  // Say which width it is: Stddev(sigma) or Stddev::from_s(s).
  /// @endcond
  static Stddev from_s(double s);
  /// eta = 4.578 / sqrt(2 pi) = 1.826. From this width up, the Gaussian weight of the integers is
  /// the same around every centre, to one part in 2^94.
  static Stddev smoothing();

  double value() const noexcept { return sigma_; }
  friend auto operator<=>(Stddev, Stddev) = default;

 private:
  double sigma_;
};

namespace detail {
inline constexpr double kEta = 1.8263577596777592;
// eta0, at which NTRU trapdoors round. There the weight is the same to one part in 2^40.
inline constexpr double kNarrowEta = 1.2;

// The limit for trapdoors and for what is built on them, which multiply squares of widths.
inline constexpr double kMaxTrapdoorWidth = 0x1p256;
// Throws ParameterError outside [Stddev::kMin, kMaxTrapdoorWidth].
Stddev trapdoor_width(double sigma);
}  // namespace detail

}  // namespace postern
