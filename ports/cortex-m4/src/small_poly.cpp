// The library's operations on short polynomials, for 16-bit coefficients, two or four to a word.
#include "postern/math/detail/small_poly.hpp"

#include <arm_acle.h>

#include <array>

#include "instructions.hpp"
#include "ring.hpp"

namespace postern::detail {
namespace {

using m4::kDegree;
using m4::load_word;

constexpr std::size_t kRun = rotation_entries(kDegree) - kDegree;
// Added to each rotation, so that a word of four is a number in base 256, and words add as they
// are.
constexpr std::int32_t kBias = 8;
constexpr std::uint32_t kEachByte = 0x01010101;

std::int32_t load_pair(const Coefficient* from) {
  return static_cast<std::int32_t>(load_word(from));
}

}  // namespace

// s, and then the start of -s.
template <class T>
void write_rotations(ConstCoefficients s, std::span<T> rotations) noexcept {
  for (std::size_t i = 0; i < rotations.size(); ++i)
    rotations[i] = static_cast<T>(i < kDegree ? kBias + s[i] : kBias - s[i - kDegree]);
}
template void write_rotations(ConstCoefficients, std::span<Rotation>) noexcept;

ShiftProducts add_shift(Coefficients z, std::span<const Rotation> rotations,
                        std::span<const Monomial> terms, int sign) {
  std::int32_t with_sum = 0;
  std::int32_t with_itself = 0;
  for (std::int32_t first = 0; first < std::int32_t{kDegree}; first += kRun) {
    std::array<std::uint32_t, kRun / 4> sums{};
    std::uint32_t signs = 0;
    for (const Monomial term : terms) {
      const std::int32_t start = first - term.position;
      const std::uint32_t factor = term.sign * (start >> 31 | 1);  // X^n = -1
      const Rotation* run = &rotations[start & (kDegree - 1)];
      signs += factor;
#pragma GCC unroll 8
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += factor * load_word(run + 4 * j);
    }
    std::array<std::uint32_t, kRun / 4> stored = sums;
    asm("" : "+m"(stored));  // Indexed in a loop, the sums themselves could not be in registers.
    const std::uint32_t offset = (128 - sign * signs * kBias) * kEachByte;
    Coefficient* next = &z[first];
#pragma GCC unroll 1
    for (const std::uint32_t sum : stored) {
      const std::uint32_t bytes = (sign * sum + offset) ^ 128 * kEachByte;
      const auto even = static_cast<std::uint32_t>(__sxtb16(static_cast<int8x4_t>(bytes)));
      const auto odd = static_cast<std::uint32_t>(__sxtb16(static_cast<int8x4_t>(bytes >> 8)));
      for (const std::uint32_t pair :
           {(even & 0xffff) | odd << 16, even >> 16 | (odd & 0xffff0000)}) {
        const auto v = static_cast<int16x2_t>(pair);
        const int16x2_t moved = __sadd16(load_pair(next), v);
        m4::store_word(next, moved);
        next += 2;
        with_sum = __smlad(moved, v, with_sum);
        with_itself = __smlad(v, v, with_itself);
      }
    }
  }
  return {with_sum, with_itself};
}

std::int64_t squared_norm(ConstCoefficients values) {
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < values.size(); i += 2)
    sum = __smlald(load_pair(&values[i]), load_pair(&values[i]), sum);
  return sum;
}

// Read as unsigned, value + bound exceeds 2 bound on either side, and only then leaves a
// difference.
bool all_within(ConstCoefficients values, std::int32_t bound) {
  const std::uint32_t bounds = bound * 0x10001;
  std::uint32_t excess = 0;
  for (std::size_t i = 0; i < values.size(); i += 2)
    excess |= __uqsub16(__uadd16(load_word(&values[i]), bounds), 2 * bounds);
  return excess == 0;
}

}  // namespace postern::detail
