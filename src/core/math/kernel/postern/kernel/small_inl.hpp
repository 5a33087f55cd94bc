// Signed 32-bit lanes. Conditions are kept as sign bits, so that no target needs a branch.
#if defined(POSTERN_KERNEL_SMALL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POSTERN_KERNEL_SMALL_INL
#undef POSTERN_KERNEL_SMALL_INL
#else
#define POSTERN_KERNEL_SMALL_INL
#endif

#include "postern/kernel/modular_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {

using Smalls = Vector<std::int32_t>;
inline constexpr std::size_t kSmallLanes = kLanesOf<std::int32_t>;

HWY_INLINE Smalls add_if_negative(Smalls x, Smalls m) { return x + (m & sign_mask(x)); }
// x mod m. In: -m <= x < 2 m.
HWY_INLINE Smalls wrap(Smalls x, Smalls m) { return add_if_negative(add_if_negative(x, m) - m, m); }

// Negative where |x| > bound, for any x: the side that x is beyond cannot overflow.
HWY_INLINE Smalls negative_if_beyond(Smalls x, Smalls bound) { return (bound - x) | (x + bound); }

HWY_INLINE std::int32_t sum_lanes(Smalls x) {
  return hn::GetLane(hn::SumOfLanes(Tag<std::int32_t>(), x));
}
HWY_INLINE bool none_negative(Smalls x) { return sum_lanes(sign_mask(x)) == 0; }

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
