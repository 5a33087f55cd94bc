// Unsigned arithmetic on 128 bits, for code that must also run where the compiler has none.
// Timing: only the comparisons branch.
#pragma once

#include <compare>
#include <cstdint>

namespace postern::detail {

struct WordPair {
  friend constexpr auto operator<=>(const WordPair&, const WordPair&) = default;

  std::uint64_t high, low;
};

// Both wrap modulo 2^128.
constexpr WordPair operator+(WordPair a, WordPair b) noexcept {
  const std::uint64_t low = a.low + b.low;
  const std::uint64_t carry = ((a.low & b.low) | ((a.low | b.low) & ~low)) >> 63;
  return {a.high + b.high + carry, low};
}
constexpr WordPair operator-(WordPair a, WordPair b) noexcept {
  return a + WordPair{~b.high, ~b.low} + WordPair{0, 1};
}

// a b + c + d, which always fits.
constexpr WordPair multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c = 0,
                                std::uint64_t d = 0) noexcept {
#ifdef __SIZEOF_INT128__
  __extension__ const auto sum = static_cast<unsigned __int128>(a) * b + c + d;
  return {static_cast<std::uint64_t>(sum >> 64), static_cast<std::uint64_t>(sum)};
#else
  const auto low = [](std::uint64_t x) { return x & 0xffffffff; };
  const std::uint64_t first = low(a) * low(b) + low(c) + low(d);
  const std::uint64_t second = (a >> 32) * low(b) + (first >> 32) + (c >> 32);
  const std::uint64_t third = low(a) * (b >> 32) + low(second) + (d >> 32);
  return {(a >> 32) * (b >> 32) + (second >> 32) + (third >> 32), third << 32 | low(first)};
#endif
}

// floor(a b / 2^128)
constexpr WordPair high_product(WordPair a, WordPair b) noexcept {
  const WordPair first = multiply_add(a.high, b.low, multiply_add(a.low, b.low).high);
  return multiply_add(a.high, b.high, first.high, multiply_add(a.low, b.high, first.low).high);
}

}  // namespace postern::detail
