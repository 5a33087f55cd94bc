// Polynomials modulo X^n + 1 as arrays of machine integers, in memory that the caller owns. n is a
// multiple of 256. These are the operations that BLISS needs. The library has them as vector
// kernels, and a device brings its own.
// Timing: no branch, address or division depends on a coefficient, unless a function says so.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace postern::detail {

// A small device has bliss-1 and bliss-b-1 alone, so that every array can be as short as they
// allow.
#ifdef POSTERN_SMALL_DEVICE
inline constexpr bool kSmallDevice = true;
#else
inline constexpr bool kSmallDevice = false;
#endif

using Coefficient = std::conditional_t<kSmallDevice, std::int16_t, std::int32_t>;
using Coefficients = std::span<Coefficient>;
using ConstCoefficients = std::span<const Coefficient>;

// Products modulo a prime q that has an NTT. An output may be the same array as an input.
class SmallProducts {
 public:
  // In: |values| < q. Out: unreduced, in an order that follows the instruction set. In every order,
  // slots i and n - 1 - i belong to roots that are each other's inverses.
  virtual void transform(ConstCoefficients values, Coefficients out) const = 0;
  // `factor` is a public polynomial, as the ring has prepared it. Out: coefficients in [0, q).
  virtual void multiply(ConstCoefficients transformed, ConstCoefficients factor,
                        Coefficients out) const = 0;
  // Turns a transformed numerator into the coefficients of the quotient, in [0, q). False if the
  // transformed denominator has no inverse.
  virtual bool divide(Coefficients numerator, Coefficients denominator) const = 0;
  // Turns a transformed a into <a, X^j a> + <b, X^j b> for j < n, in [0, q). b is transformed too.
  virtual void correlate(Coefficients a, Coefficients b) const = 0;

 protected:
  ~SmallProducts() = default;
};

inline constexpr std::size_t kMostTerms = kSmallDevice ? 23 : 40;

// sign X^position
struct Monomial {
  std::uint16_t position;
  std::int16_t sign;
};

// Lays out s so that X^j s is quick to read. In the library that is -s and then s, so that X^j s is
// the n entries from n - j on. A device repeats only as much as it reads at once.
template <class T>
void write_rotations(ConstCoefficients s, std::span<T> rotations) noexcept;
using Rotation = std::conditional_t<kSmallDevice, std::uint8_t, std::int16_t>;
constexpr std::size_t rotation_entries(std::size_t degree) noexcept {
  return kSmallDevice ? degree + 32 : 2 * degree;
}

// z += v, for v = sign s (the sum of the terms). Returns <z, v> for the new z, and <v, v>.
// In: |v| is under half a Rotation's range, and both products fit 32 bits.
// Timing: addresses follow the terms' positions, but no sign.
struct ShiftProducts {
  std::int32_t with_sum, with_itself;
};
ShiftProducts add_shift(Coefficients z, std::span<const Rotation> rotations,
                        std::span<const Monomial> terms, int sign);

// In: every |value| < 2^12. Otherwise the result is arbitrary, but defined.
std::int64_t squared_norm(ConstCoefficients values);
// Whether every |value| <= bound. Takes any values.
bool all_within(ConstCoefficients values, std::int32_t bound);

}  // namespace postern::detail
