// Instructions of the Cortex-M4 that the compiler does not choose by itself. Each takes one cycle.
#pragma once

#include <cstdint>
#include <cstring>

namespace postern::m4 {

// a ^ rotl(b, Bits) and a & ~rotl(b, Bits), for any Bits.
template <int Bits>
[[gnu::always_inline]] inline std::uint32_t xor_rotated(std::uint32_t a, std::uint32_t b) {
  if constexpr (Bits % 32 == 0) return a ^ b;
  asm("eor %0, %1, %2, ror %3" : "=r"(a) : "r"(a), "r"(b), "i"(-Bits & 31));
  return a;
}
template <int Bits>
[[gnu::always_inline]] inline std::uint32_t clear_rotated(std::uint32_t a, std::uint32_t b) {
  if constexpr (Bits % 32 == 0) return a & ~b;
  asm("bic %0, %1, %2, ror %3" : "=r"(a) : "r"(a), "r"(b), "i"(-Bits & 31));
  return a;
}

// a b modulo 2^32. The compiler would turn a constant b into a chain of sums.
[[gnu::always_inline]] inline std::int32_t low_product(std::int32_t a, std::uint32_t b) {
  asm("mul %0, %1, %2" : "=r"(a) : "r"(a), "r"(b));
  return a;
}

// The nearest integer to a b / 2^32, alone or added to `sum`.
[[gnu::always_inline]] inline std::int32_t rounded_high(std::int32_t a, std::int32_t b) {
  asm("smmulr %0, %1, %2" : "=r"(a) : "r"(a), "r"(b));
  return a;
}
[[gnu::always_inline]] inline std::int32_t add_rounded_high(std::int32_t sum, std::int32_t a,
                                                            std::int32_t b) {
  asm("smmlar %0, %1, %2, %3" : "=r"(a) : "r"(a), "r"(b), "r"(sum));
  return a;
}

// Neighbouring entries of an array as one word, the first lowest.
[[gnu::always_inline]] inline std::uint32_t load_word(const void* from) {
  std::uint32_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return word;
}
[[gnu::always_inline]] inline void store_word(void* to, std::uint32_t word) {
  std::memcpy(to, &word, sizeof word);
}

// The compiler forgets where the value came from, so it keeps no multiples of a step in registers.
template <class T>
[[gnu::always_inline]] inline T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

// The compiler moves no load or store across this, so it keeps no copies that it would have to
// spill.
[[gnu::always_inline]] inline void forget_memory() { asm volatile("" ::: "memory"); }

}  // namespace postern::m4
