// The NTT in three passes of three layers each, with Plantard's products. Values take 32 bits in
// the registers, and between the passes they stay under 5q / 2, which fits 16.
#include "ring.hpp"

#include <array>

#include "instructions.hpp"

namespace postern::m4 {
namespace {

constexpr std::int32_t power(std::int64_t base, std::int32_t exponent) {
  std::int64_t result = 1;
  for (; exponent != 0; exponent /= 2, base = base * base % kModulus)
    if (exponent % 2 != 0) result = result * base % kModulus;
  return static_cast<std::int32_t>(result);
}

constexpr std::uint32_t kInverse = 0x8ffd001;  // 1 / q modulo 2^32
static_assert(kInverse * kModulus == 1);
constexpr std::int32_t kUnit = kModulus - power(2, 32);  // -2^32

// With t = x / q modulo 2^32, (t q - x) / 2^32 is whole, at most q / 2 in size, and congruent to
// x / kUnit. It is also the nearest integer to t q / 2^32, if |x| < 2^31.
[[gnu::always_inline]] inline std::int32_t reduced(std::int32_t x) {
  return rounded_high(static_cast<std::int32_t>(x * kInverse), kModulus);
}

// A constant, with kUnit and 1 / q taken into it.
class Factor {
 public:
  Factor() = default;
  constexpr explicit Factor(std::int64_t value)
      : scaled_(
            static_cast<std::uint32_t>((value * kUnit + kModulus / 2) % kModulus - kModulus / 2) *
            kInverse) {}

  // In: |x| < 28q. Out: the product is at most q / 2 in size.
  [[gnu::always_inline]] std::int32_t times(std::int32_t x) const {
    return rounded_high(static_cast<std::int32_t>(x * scaled_), kModulus);
  }
  [[gnu::always_inline]] std::int32_t add_times(std::int32_t sum, std::int32_t x) const {
    return add_rounded_high(sum, static_cast<std::int32_t>(x * scaled_), kModulus);
  }

 private:
  std::uint32_t scaled_;
};

constexpr Factor kOne(1);
// Makes up for one `reduced`, and for the factor n of the inverse transform.
constexpr Factor kScale(std::int64_t{kUnit} * power(kDegree, kModulus - 2));

// Entry i is root^(i with its nine bits reversed). Their inverses are the same in each layer, but
// backwards and negated.
constexpr auto kTwiddles = [] {
  constexpr std::int32_t kRoot = 49;
  static_assert(power(kRoot, kDegree) == kModulus - 1);
  std::array<Factor, kDegree> twiddles{};
  for (std::size_t i = 0; i < kDegree; ++i) {
    std::int32_t exponent = 0;
    for (std::size_t bit = 1; bit < kDegree; bit *= 2) exponent = 2 * exponent + ((i & bit) != 0);
    twiddles[i] = Factor(power(kRoot, exponent));
  }
  return twiddles;
}();

// Three layers, on the eight values that lie Stride apart in each block of 8 Stride.
template <bool Forward, std::size_t Stride>
[[gnu::noinline]] void pass(Coefficient* values) {
  constexpr std::size_t kBlocks = kDegree / (8 * Stride);
#pragma GCC unroll 1
  for (std::size_t block = 0; block < kBlocks; ++block, values += 7 * Stride) {
    const std::size_t index = Forward ? kBlocks + block : 2 * kBlocks - 1 - block;
#pragma GCC unroll 1
    for (const Coefficient* end = values + Stride; values != end; ++values) {
      std::array<std::int32_t, 8> x;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 8; ++i) x[i] = values[i * Stride];
      // No layer multiplies the first value, so it alone would grow from pass to pass.
      if (Forward && kBlocks > 1) x[0] = kOne.times(x[0]);
#pragma GCC unroll 12
      for (std::size_t step = 0; step < 12; ++step) {
        const std::size_t parts = Forward ? 1 << step / 4 : 4 >> step / 4;
        const std::size_t half = 4 / parts;
        const std::size_t part = step % 4 / half;
        std::int32_t& a = x[step % 4 + part * half];
        std::int32_t& b = x[step % 4 + part * half + half];
        const Factor& twiddle = kTwiddles[index * parts + (Forward ? part : parts - 1 - part)];
        const std::int32_t sum = Forward ? twiddle.add_times(a, b) : a + b;
        b = Forward ? 2 * a - sum : twiddle.times(b - a);
        a = sum;
      }
      if (!Forward) x[0] = kOne.times(x[0]);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 8; ++i) values[i * Stride] = static_cast<Coefficient>(x[i]);
    }
  }
}

// Out: the coefficients times n `scale`, in [0, q).
[[gnu::noinline]] void to_coefficients(Coefficient* values, Factor scale) {
  pass<false, 1>(values);
  pass<false, 8>(values);
  pass<false, 64>(values);
#pragma GCC unroll 2
  for (Coefficient& value : std::span(values, kDegree)) {
    const std::int32_t centred = scale.times(value);
    value = static_cast<Coefficient>(centred + (kModulus & centred >> 31));
  }
}

}  // namespace

void Ring::transform(ConstCoefficients values, Coefficients out) const {
  if (values.data() != out.data()) std::memcpy(out.data(), values.data(), values.size_bytes());
  pass<true, 64>(out.data());
  pass<true, 8>(out.data());
  pass<true, 1>(out.data());
}

void Ring::multiply(ConstCoefficients transformed, ConstCoefficients factor,
                    Coefficients out) const {
#pragma GCC unroll 2
  for (std::size_t i = 0; i < kDegree; ++i)
    out[i] = static_cast<Coefficient>(reduced(transformed[i] * factor[i]));
  to_coefficients(out.data(), kScale);
}

// Montgomery's trick: one inverse, of the product of all slots, serves them all. The divisions by
// kUnit on the way up and on the way down cancel, and those in the inverse leave a factor kUnit.
bool Ring::divide(Coefficients numerator, Coefficients denominator) const {
  std::int32_t product = 1;
  const auto take = [&](std::size_t i) {
    numerator[i] = static_cast<Coefficient>(reduced(numerator[i] * product));
    product = reduced(product * denominator[i]);
  };
  for (std::size_t i = 0; i < kDegree; ++i) take(i);
  const std::int32_t all = product;
  for (std::int32_t bit = 1 << 12; bit != 0; bit /= 2) {  // To the power q - 2.
    product = reduced(product * product);
    if (((kModulus - 2) & bit) != 0) product = reduced(product * all);
  }
  for (std::size_t i = kDegree; i-- > 0;) take(i);
  constexpr Factor kQuotientScale(power(std::int64_t{kUnit} * kDegree % kModulus, kModulus - 2));
  to_coefficients(numerator.data(), kQuotientScale);
  return all != 0;
}

void Ring::correlate(Coefficients a, Coefficients b) const {
  for (std::size_t i = 0, j = kDegree - 1; i < j; ++i, --j)
    a[i] = a[j] = static_cast<Coefficient>(reduced(a[i] * a[j] + b[i] * b[j]));
  to_coefficients(a.data(), kScale);
}

}  // namespace postern::m4
