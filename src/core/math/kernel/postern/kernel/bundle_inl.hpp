// Four vectors that take each step together. A multiply-add takes four cycles and two start in
// each, so one long chain of them leaves the processor mostly idle.
#if defined(POSTERN_KERNEL_BUNDLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POSTERN_KERNEL_BUNDLE_INL
#undef POSTERN_KERNEL_BUNDLE_INL
#else
#define POSTERN_KERNEL_BUNDLE_INL
#endif

#include "postern/kernel/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {

struct Bundle {
  Reals a, b, c, d;
};
inline constexpr std::size_t kBundleLanes = 4 * kLanes;

HWY_INLINE Bundle all(double value) {
  return {splat(value), splat(value), splat(value), splat(value)};
}
HWY_INLINE Bundle load_bundle(const double* from) {
  return {load(from), load(from + kLanes), load(from + 2 * kLanes), load(from + 3 * kLanes)};
}
HWY_INLINE void store(double* to, const Bundle& x) {
  store(to, x.a);
  store(to + kLanes, x.b);
  store(to + 2 * kLanes, x.c);
  store(to + 3 * kLanes, x.d);
}

// Applies a function of vectors.
template <auto Function, class... Bundles>
HWY_INLINE Bundle each(const Bundles&... x) {
  return {Function(x.a...), Function(x.b...), Function(x.c...), Function(x.d...)};
}

HWY_INLINE Bundle operator+(const Bundle& x, const Bundle& y) {
  return {x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d};
}
HWY_INLINE Bundle operator-(const Bundle& x, const Bundle& y) {
  return {x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d};
}
HWY_INLINE Bundle operator*(const Bundle& x, const Bundle& y) {
  return {x.a * y.a, x.b * y.b, x.c * y.c, x.d * y.d};
}
HWY_INLINE Bundle mul_add(const Bundle& x, const Bundle& y, const Bundle& z) {
  return {mul_add(x.a, y.a, z.a), mul_add(x.b, y.b, z.b), mul_add(x.c, y.c, z.c),
          mul_add(x.d, y.d, z.d)};
}
HWY_INLINE Bundle neg_mul_add(const Bundle& x, const Bundle& y, const Bundle& z) {
  return {neg_mul_add(x.a, y.a, z.a), neg_mul_add(x.b, y.b, z.b), neg_mul_add(x.c, y.c, z.c),
          neg_mul_add(x.d, y.d, z.d)};
}

// The polynomial with these coefficients, lowest first, by Horner's rule.
template <std::size_t Terms>
HWY_INLINE Bundle evaluate(const std::array<double, Terms>& coefficients, const Bundle& x) {
  Bundle sum = all(coefficients[Terms - 1]);
#pragma GCC unroll 16
  for (std::size_t i = 2; i <= Terms; ++i) sum = mul_add(sum, x, all(coefficients[Terms - i]));
  return sum;
}

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
