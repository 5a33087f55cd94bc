// BLISS's steps of rounding_kernels.hpp, on two coefficients at a time. Every value on the way is
// under 5q, which fits 16 bits without a sign.
#include <arm_acle.h>

#include "fiat_shamir/rounding_kernels.hpp"
#include "instructions.hpp"

namespace postern::detail {
namespace {

using m4::load_word;
using m4::store_word;
using Pair = std::uint32_t;

constexpr Pair both(std::int32_t value) { return value * 0x10001U; }

// x - m where x >= m. The subtraction leaves flags, by which `sel` picks each half.
[[gnu::always_inline]] inline Pair reduce_once(Pair x, Pair m) {
  Pair less = 0;
  asm("usub16 %0, %1, %2\n\tsel %0, %0, %1" : "=&r"(less) : "r"(x), "r"(m) : "cc");
  return less;
}

// x mod m. In: -m <= x < 2m.
[[gnu::always_inline]] inline Pair wrap(Pair x, Pair m) {
  return reduce_once(reduce_once(__uadd16(x, m), m), m);
}

class Rounding {
 public:
  Rounding(const BlissSet& set, std::int32_t q)
      : bits_(set.dropped_bits), twice_q_(both(2 * q)), p_(both(2 * q >> bits_)) {}

  Pair p() const { return p_; }
  // In: -q < x < 3q.
  Pair reduce(Pair x) const { return wrap(x, twice_q_); }
  // In: x in [0, 2q].
  Pair round(Pair x) const {
    return reduce_once((x + both(1 << (bits_ - 1))) >> bits_ & both(0xffff >> bits_), p_);
  }

 private:
  std::int32_t bits_;
  Pair twice_q_, p_;
};

void store_bytes(std::byte* to, Pair rounded) {
  const auto bytes = static_cast<std::uint16_t>(rounded | rounded >> 8);
  std::memcpy(to, &bytes, sizeof bytes);
}

}  // namespace

void bliss_lift(Coefficients u, std::int32_t q) {
  for (std::size_t i = 0; i < u.size(); i += 2) {
    const Pair negated = both(q) - load_word(&u[i]);
    store_word(&u[i], negated + (negated & both(1)) * q);
  }
}

void bliss_round(Coefficients u, ConstCoefficients addend, std::span<std::byte> rounded,
                 const BlissSet& set, std::int32_t q) {
  const Rounding rounding(set, q);
  for (std::size_t i = 0; i < u.size(); i += 2) {
    const Pair sum = rounding.reduce(__uadd16(load_word(&u[i]), load_word(&addend[i])));
    store_word(&u[i], sum);
    store_bytes(&rounded[i], rounding.round(sum));
  }
}

void bliss_make_hint(Coefficients e, ConstCoefficients u, const BlissSet& set, std::int32_t q) {
  const Rounding rounding(set, q);
  const Pair half = (rounding.p() - both(1)) >> 1 & both(0x7fff);
  for (std::size_t i = 0; i < e.size(); i += 2) {
    const Pair with = load_word(&u[i]);
    const Pair without = rounding.reduce(__usub16(with, load_word(&e[i])));
    const Pair raised = __usub16(rounding.round(with) + half, rounding.round(without));
    store_word(&e[i], __usub16(wrap(raised, rounding.p()), half));
  }
}

void bliss_use_hint(ConstCoefficients u, ConstCoefficients hint, std::span<std::byte> rounded,
                    const BlissSet& set, std::int32_t q) {
  const Rounding rounding(set, q);
  for (std::size_t i = 0; i < u.size(); i += 2) {
    const Pair sum = __uadd16(rounding.round(load_word(&u[i])), load_word(&hint[i]));
    store_bytes(&rounded[i], wrap(sum, rounding.p()));
  }
}

}  // namespace postern::detail
