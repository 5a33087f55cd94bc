// The NTT with Plantard's products, two layers to a pass but for the outermost. Values take 32 bits
// in the registers, and between the passes they are at most 3q / 2 in size, which fits 16.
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
  return rounded_high(low_product(x, kInverse), kModulus);
}

// value kUnit, centred.
constexpr Coefficient with_unit(std::int64_t value) {
  return static_cast<Coefficient>((value * kUnit + kModulus / 2) % kModulus - kModulus / 2);
}

// A constant that carries kUnit, with 1 / q taken into it.
class Factor {
 public:
  constexpr explicit Factor(Coefficient value)
      : scaled_(std::is_constant_evaluated() ? value * kInverse : low_product(value, kInverse)) {}

  // In: |x| < 28q. Out: the product is at most q / 2 in size.
  [[gnu::always_inline]] std::int32_t times(std::int32_t x) const {
    return rounded_high(low_product(x, scaled_), kModulus);
  }
  [[gnu::always_inline]] std::int32_t add_times(std::int32_t sum, std::int32_t x) const {
    return add_rounded_high(sum, low_product(x, scaled_), kModulus);
  }

 private:
  std::uint32_t scaled_;
};

constexpr Factor kOne(with_unit(1));
// Makes up for one `reduced`, and for the factor n of the inverse transform.
constexpr Factor kScale(with_unit(std::int64_t{kUnit} * power(kDegree, kModulus - 2)));

// Entry i is root^(i with its nine bits reversed). Their inverses are the same in each layer, but
// backwards and negated.
constexpr auto kTwiddles = [] {
  constexpr std::int32_t kRoot = 49;
  static_assert(power(kRoot, kDegree) == kModulus - 1);
  std::array<Coefficient, kDegree> twiddles{};
  for (std::size_t i = 0; i < kDegree; ++i) {
    std::int32_t exponent = 0;
    for (std::size_t bit = 1; bit < kDegree; bit *= 2) exponent = 2 * exponent + ((i & bit) != 0);
    twiddles[i] = with_unit(power(kRoot, exponent));
  }
  return twiddles;
}();

[[gnu::always_inline]] inline void split(std::int32_t& a, std::int32_t& b, Factor twiddle) {
  const std::int32_t sum = twiddle.add_times(a, b);
  b = 2 * a - sum;
  a = sum;
}
[[gnu::always_inline]] inline void merge(std::int32_t& a, std::int32_t& b, Factor twiddle) {
  const std::int32_t sum = a + b;
  b = twiddle.times(b - a);
  a = sum;
}

// Two layers, on the four values that lie `stride` apart in each of so many blocks. No layer
// multiplies the first of them, so it alone would grow from pass to pass.
template <bool Forward>
[[gnu::noinline]] void pass(Coefficient* values, std::size_t blocks, std::size_t stride) {
  for (std::size_t block = 0; block < blocks; ++block, values += 3 * stride) {
    const std::size_t index = Forward ? blocks + block : 2 * blocks - 1 - block;
    const Factor whole(kTwiddles[index]);
    const Factor low(kTwiddles[2 * index + (Forward ? 0 : 1)]);
    const Factor high(kTwiddles[2 * index + (Forward ? 1 : 0)]);
    const Coefficient* const end = values + stride;
    do {
      Coefficient* const upper = opaque(values + 2 * stride);
      std::array<std::int32_t, 4> x = {values[0], values[stride], upper[0], upper[stride]};
      if constexpr (Forward) {
        x[0] = kOne.times(x[0]);
        split(x[0], x[2], whole), split(x[1], x[3], whole);
        split(x[0], x[1], low), split(x[2], x[3], high);
      } else {
        merge(x[0], x[1], low), merge(x[2], x[3], high);
        merge(x[0], x[2], whole), merge(x[1], x[3], whole);
        x[0] = kOne.times(x[0]);
      }
      values[0] = static_cast<Coefficient>(x[0]);
      values[stride] = static_cast<Coefficient>(x[1]);
      upper[0] = static_cast<Coefficient>(x[2]);
      upper[stride] = static_cast<Coefficient>(x[3]);
      values = opaque(values + 1);
    } while (values != end);
  }
}

// Out: the coefficients times n `scale`, in [0, q).
[[gnu::noinline]] void to_coefficients(Coefficient* values, Factor scale) {
  for (std::size_t blocks = kDegree / 4, stride = 1; blocks > 1; blocks /= 4, stride *= 4)
    pass<false>(values, blocks, stride);
  const auto finished = [&](std::int32_t x) {
    const std::int32_t centred = scale.times(x);
    return static_cast<Coefficient>(centred + (kModulus & centred >> 31));
  };
  for (Coefficient* next = values; next != values + kDegree / 2; ++next) {
    std::int32_t a = next[0];
    std::int32_t b = next[kDegree / 2];
    merge(a, b, Factor(kTwiddles[1]));
    next[0] = finished(a);
    next[kDegree / 2] = finished(b);
  }
}

}  // namespace

void Ring::transform(ConstCoefficients values, Coefficients out) const {
  for (std::size_t i = 0; i < kDegree / 2; ++i) {
    std::int32_t a = values[i];
    std::int32_t b = values[i + kDegree / 2];
    split(a, b, Factor(kTwiddles[1]));
    out[i] = static_cast<Coefficient>(a);
    out[i + kDegree / 2] = static_cast<Coefficient>(b);
  }
  for (std::size_t blocks = 2, stride = kDegree / 8; stride != 0; blocks *= 4, stride /= 4)
    pass<true>(out.data(), blocks, stride);
}

void Ring::multiply(ConstCoefficients transformed, ConstCoefficients factor,
                    Coefficients out) const {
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
  constexpr Factor kQuotientScale(
      with_unit(power(std::int64_t{kUnit} * kDegree % kModulus, kModulus - 2)));
  to_coefficients(numerator.data(), kQuotientScale);
  return all != 0;
}

void Ring::correlate(Coefficients a, Coefficients b) const {
  for (std::size_t i = 0, j = kDegree - 1; i < j; ++i, --j)
    a[i] = a[j] = static_cast<Coefficient>(reduced(a[i] * a[j] + b[i] * b[j]));
  to_coefficients(a.data(), kScale);
}

}  // namespace postern::m4
