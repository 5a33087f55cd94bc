// Logarithm, exponential, sine and cosine from their Taylor series, to a few units in the last
// place. Unlike libm's they take constant time and give the same bits everywhere.
#if defined(POSTERN_KERNEL_ELEMENTARY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POSTERN_KERNEL_ELEMENTARY_INL
#undef POSTERN_KERNEL_ELEMENTARY_INL
#else
#define POSTERN_KERNEL_ELEMENTARY_INL
#endif

#include <numbers>

#include "postern/kernel/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {

// sign^i / (first + step i)!
template <std::size_t Terms>
consteval std::array<double, Terms> inverse_factorials(int first, int step, double sign) {
  std::array<double, Terms> terms{};
  for (std::size_t i = 0; i < Terms; ++i) {
    double factorial = i % 2 == 0 ? 1 : sign;
    for (int factor = 2; factor <= first + step * static_cast<int>(i); ++factor)
      factorial *= factor;
    terms[i] = 1 / factorial;
  }
  return terms;
}

// In: |x| <= pi/4.
HWY_INLINE Reals small_sin(Reals x) {
  static constexpr auto kSeries = inverse_factorials<8>(1, 2, -1);
  return x * evaluate(kSeries, x * x);
}
HWY_INLINE Reals small_cos(Reals x) {
  static constexpr auto kSeries = inverse_factorials<9>(0, 2, -1);
  return evaluate(kSeries, x * x);
}

// In: x <= 0. Below -600 it returns exp(-600).
HWY_INLINE Reals exp_of_negative(Reals x) {
  static constexpr auto kSeries = inverse_factorials<14>(0, 1, 1);
  constexpr double kLn2Rest = 0x1.abc9e3b39803fp-56;  // ln 2, less its nearest double.
  x = select(sign_mask(x + splat(600.0)), splat(-600.0), x);
  const Reals twos = nearest(x * splat(std::numbers::log2e));
  const Reals rest =
      neg_mul_add(twos, splat(kLn2Rest), neg_mul_add(twos, splat(std::numbers::ln2), x));
  return as<double>(as<std::int64_t>(evaluate(kSeries, rest)) +
                    hn::ShiftLeft<52>(nearest_int(twos)));
}

// In: x is a positive normal double.
HWY_INLINE Reals natural_log(Reals x) {
  // x = 2^twos m with m in [1/sqrt 2, sqrt 2), and ln m = 2 atanh((m - 1) / (m + 1)).
  static constexpr std::array kSeries = {2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                         2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
  const Ints bits = as<std::int64_t>(x);
  const Ints twos = hn::ShiftRight<52>(bits - as<std::int64_t>(splat(std::numbers::sqrt2 / 2)));
  const Reals m = as<double>(bits - hn::ShiftLeft<52>(twos));
  // 1 / (m + 1): a line is within 1.5%, and each step cubes the error.
  const Reals sum = m + splat(1.0);
  Reals reciprocal = neg_mul_add(sum, splat(0.2391), splat(0.9854));
#pragma GCC unroll 2
  for (int step = 0; step < 2; ++step) {
    const Reals error = neg_mul_add(sum, reciprocal, splat(1.0));
    reciprocal = mul_add(reciprocal, mul_add(error, error, error), reciprocal);
  }
  const Reals ratio = (m - splat(1.0)) * reciprocal;
  return mul_add(ratio, evaluate(kSeries, ratio * ratio), to_real(twos) * splat(std::numbers::ln2));
}

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
