#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>

namespace postern {
namespace detail {
struct IntegerAccess;
}  // namespace detail

/// An integer of any size: a modulus, a base, a bound or one coefficient. It is Boost's cpp_int,
/// kept out of sight so that including it is cheap. Its operations take variable time.
class Integer {
 public:
  Integer() noexcept : Integer(0, false) {}
  /// A wider type does not convert, since it would lose its high bits.
  template <std::integral T>
    requires(sizeof(T) <= sizeof(std::uint64_t))
  Integer(T value) noexcept  // NOLINT(google-explicit-constructor)
      : Integer(static_cast<std::uint64_t>(value), std::is_signed_v<T>) {}

  /// Reads a decimal integer, or a power with an optional offset such as "2^36-12287".
  static Integer parse(std::string_view text);
  /// The integer part of a finite double.
  static Integer from_double(double value);

  Integer(const Integer& other);
  Integer(Integer&& other) noexcept;
  Integer& operator=(const Integer& other);
  Integer& operator=(Integer&& other) noexcept;
  ~Integer();

  std::string to_string() const;
  double to_double() const;                 ///< Infinite past the range of doubles.
  std::int64_t to_int64() const;            ///< Throws ParameterError if the value does not fit.
  std::size_t bit_length() const noexcept;  ///< Of the magnitude; 0 for zero.
  double log2() const;                      ///< Of the magnitude.

  Integer& operator+=(const Integer& other);
  Integer& operator-=(const Integer& other);
  Integer& operator*=(const Integer& other);
  /// Division and shifts round down, so a remainder has the sign of the divisor.
  Integer& operator/=(const Integer& other);
  Integer& operator%=(const Integer& other);
  Integer& operator<<=(std::size_t bits);
  Integer& operator>>=(std::size_t bits);

  friend Integer operator+(Integer a, const Integer& b) { return a += b; }
  friend Integer operator-(Integer a, const Integer& b) { return a -= b; }
  friend Integer operator*(Integer a, const Integer& b) { return a *= b; }
  friend Integer operator/(Integer a, const Integer& b) { return a /= b; }
  friend Integer operator%(Integer a, const Integer& b) { return a %= b; }
  friend Integer operator<<(Integer a, std::size_t bits) { return a <<= bits; }
  friend Integer operator>>(Integer a, std::size_t bits) { return a >>= bits; }
  friend Integer operator-(const Integer& a) { return Integer() - a; }
  friend bool operator==(const Integer& a, const Integer& b) { return a.compare(b) == 0; }
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    return a.compare(b) <=> 0;
  }

 private:
  friend struct detail::IntegerAccess;
  Integer(std::uint64_t bits, bool is_signed) noexcept;
  int compare(const Integer& other) const noexcept;

  alignas(16) std::array<std::byte, 32> storage_;
};

std::ostream& operator<<(std::ostream& out, const Integer& value);

namespace detail {

// In: the value fits a T.
template <std::integral T>
T narrowed(const Integer& value) {
  return static_cast<T>((value > INT64_MAX ? value - (Integer(1) << 64) : value).to_int64());
}

Integer power(const Integer& base, std::size_t exponent);
Integer power_mod(const Integer& base, const Integer& exponent, const Integer& modulus);
Integer gcd(const Integer& a, const Integer& b);
Integer inverse_mod(const Integer& value, const Integer& modulus);   // In: gcd 1.
double ratio(const Integer& numerator, const Integer& denominator);  // Even where both overflow.

}  // namespace detail
}  // namespace postern
