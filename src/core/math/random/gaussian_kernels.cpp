#include "random/gaussian_kernels.hpp"

#include <algorithm>
#include <array>

#include "postern/math/detail/narrow_rounding.hpp"
#include "postern/math/detail/word.hpp"
#include "postern/math/stddev.hpp"
#include "random/narrow_polynomial.hpp"
#include "random/normals.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/gaussian_kernels.cpp"
#include <hwy/foreach_target.h>

#include "postern/kernel/elementary_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {

// The top 52 bits of a word, as a number in [1, 2).
HWY_INLINE Reals from_one_to_two(Words word) {
  return as<double>(hn::ShiftRight<12>(word)) | splat(1.0);
}

// A uniform value in (0, 1), which keeps its precision near 0: all of `word`, then the low 12 bits
// of `more`, then `rest`, which is in (0, 2^-76).
HWY_INLINE Reals open_unit_interval(Words word, Words more, Reals rest) {
  const Words low_24 = hn::ShiftLeft<12>(word & splat<Word>(0xfff)) | (more & splat<Word>(0xfff));
  const Reals low = (as<double>(low_24) | splat(0x1p-24)) - splat(0x1p-24);  // low_24 2^-76
  return (from_one_to_two(word) - splat(1.0)) + (low + rest);
}

// The u of Box and Muller's radius sqrt(-2 ln u), from all of `first` and 12 bits of `second`.
template <bool HasThird>
void uniform_kernel(std::size_t pairs, double* first, const double* second, const double* third) {
  for (std::size_t i = 0; i < pairs; i += kLanes) {
    Reals rest = splat(0x1p-77);
    if constexpr (HasThird)  // 52 more bits, and half of the last.
      rest = mul_add(from_one_to_two(as<Word>(load(third + i))), splat(0x1p-76),
                     splat(0x1p-129 - 0x1p-76));
    Reals u = open_unit_interval(as<Word>(load(first + i)), as<Word>(load(second + i)), rest);
    // The tail is spread over (0, 1) again. A clamp would pile it on one rare outcome.
    if constexpr (HasThird) u = select(sign_mask(u - splat(0x1p-84)), u * splat(0x1p84), u);
    store(first + i, u);
  }
}

void log_kernel(std::size_t pairs, double* values) {
  for (double* at = values; at < values + pairs; at += kBundleLanes) {
    const Bundle ratio = log_ratio(each<mantissa_of>(load_bundle(at)));
    store(at, minus_twice_log(each<exponent_of>(load_bundle(at)), ratio));
  }
}

void root_kernel(std::size_t pairs, double* values) {
  for (double* at = values; at < values + pairs; at += kBundleLanes)
    store(at, square_root(load_bundle(at)));
}

// The top 52 bits of `second` are a sign, a swap, and an angle within an eighth of a turn.
HWY_INLINE Reals with_sign(Reals radius, Reals second) { return radius ^ (second & splat(-0.0)); }
HWY_INLINE Reals angle_of(Reals second) {
  const Words mantissa = hn::ShiftRight<10>(as<Word>(second)) & splat((Word{1} << 52) - 4);
  return (as<double>(mantissa) | splat(1.0)) - splat(1.5 - 0x1p-51);
}
HWY_INLINE Reals unless_swapped(Reals x, Reals other, Reals second) {
  return select(as<double>(sign_mask(as<Word>(second) + as<Word>(second))), other, x);
}

void turn_kernel(std::size_t pairs, double* first, double* second) {
  for (std::size_t i = 0; i < pairs; i += kBundleLanes) {
    const auto [cosine, sine] = quarter_turns(each<angle_of>(load_bundle(second + i)));
    const Bundle bits = load_bundle(second + i);
    const Bundle radius = each<with_sign>(load_bundle(first + i), bits);
    store(first + i, radius * each<unless_swapped>(cosine, sine, bits));
    store(second + i, radius * each<unless_swapped>(sine, cosine, bits));
  }
}

// Short passes overlap better in the processor than one long chain.
void normals_kernel(std::size_t pairs, double* first, double* second, const double* third) {
  third != nullptr ? uniform_kernel<true>(pairs, first, second, third)
                   : uniform_kernel<false>(pairs, first, second, third);
  log_kernel(pairs, first);
  root_kernel(pairs, first);
  turn_kernel(pairs, first, second);
}

void odd_polynomial_kernel(std::span<double> values, std::span<const double> terms) {
  for (double* at = values.data(); at < values.data() + values.size(); at += kBundleLanes) {
    const Bundle square = load_bundle(at) * load_bundle(at);
    const Bundle fourth = square * square;
    Bundle even = all(terms[terms.size() - 2]);
    Bundle odd = all(terms[terms.size() - 1]);
    for (std::size_t i = terms.size() - 2; i != 0; i -= 2) {
      even = mul_add(even, fourth, all(terms[i - 2]));
      odd = mul_add(odd, fourth, all(terms[i - 1]));
    }
    store(at, load_bundle(at) * mul_add(odd, square, even));
  }
}

// Clenshaw's rule, since Horner's loses more than it gains past 27 terms.
void narrow_polynomial_kernel(std::size_t begin, std::size_t end, double* values) {
  constexpr double kScale = 4 / (kLargestNormal * kLargestNormal);
  for (double* at = values + begin; at < values + end; at += kBundleLanes) {
    const Bundle twice_x = mul_add(load_bundle(at) * load_bundle(at), all(kScale), all(-2));
    Bundle next = all(kNarrowPolynomial.back());
    Bundle after = all(0);
#pragma GCC unroll 64
    for (std::size_t i = kNarrowPolynomial.size() - 2; i != 0; --i) {
      const Bundle sum = mul_add(twice_x, next, all(kNarrowPolynomial[i]) - after);
      after = next;
      next = sum;
    }
    const Bundle rest = mul_add(twice_x * all(0.5), next, all(kNarrowPolynomial[0]) - after);
    store(at, load_bundle(at) * rest);
  }
}

void rounding_offsets_kernel(std::size_t begin, std::size_t end, double* centres,
                             const double* noise) {
  for (std::size_t i = begin; i < end; i += kLanes)
    store(centres + i, nearest(load(centres + i) + load(noise + i)) - load(centres + i));
}

void round_with_noise_kernel(std::size_t begin, std::size_t end, std::int64_t* out,
                             const double* centres, const double* noise) {
  for (std::size_t i = begin; centres == nullptr && i < end; i += kLanes)
    store(out + i, nearest_int(load(noise + i)));
  // The integer part is set aside, so that the noise meets a precise fraction.
  for (std::size_t i = begin; centres != nullptr && i < end; i += kLanes) {
    const Reals centre = load(centres + i);
    store(out + i, nearest_int(centre) + nearest_int((centre - nearest(centre)) + load(noise + i)));
  }
}

// Candidate j of the order 0, 1, -1, 2, -2, ...
constexpr double candidate(std::size_t j) {
  const std::size_t magnitude = (j + 1) / 2;
  return j % 2 == 1 ? static_cast<double>(magnitude) : -static_cast<double>(magnitude);
}

void sample_by_weights_kernel(std::size_t begin, std::size_t end, std::int64_t* out,
                              const double* centres, double stddev, const double* words) {
  constexpr double kTailCut = 9.5;  // The mass beyond is under 2^-64, which a word cannot reach.
  constexpr std::size_t kMostCandidates = 2 * static_cast<std::size_t>(kTailCut * kEta + 1) + 1;
  const std::size_t candidates = 2 * static_cast<std::size_t>(kTailCut * stddev + 1) + 1;
  const Reals rate = splat(-0.5 / (stddev * stddev));
  std::array<Reals, kMostCandidates> below{};
  Reals total = splat(0.0);
  for (std::size_t i = begin; i < end; i += kLanes) {
    const Reals centre = centres != nullptr ? load(centres + i) : splat(0.0);
    const Reals twice_fraction = (centre - nearest(centre)) * splat(2.0);
    // Weights relative to the nearest integer's, summed from the tails in to keep their precision.
    if (centres != nullptr || i == begin) {
      total = splat(0.0);
      for (std::size_t j = candidates; j-- > 0;) {
        const Reals y = splat(candidate(j));
        below[j] = total;
        total += exp_of_negative(y * (y - twice_fraction) * rate);
      }
    }
    const Reals target =
        total * open_unit_interval(as<Word>(load(words + i)), splat<Word>(0), splat(0x1p-77));
    Reals chosen = splat(0.0);
    for (std::size_t j = candidates; j-- > 0;)
      chosen = select(sign_mask(target - below[j]), chosen, splat(candidate(j)));
    store(out + i, nearest_int(centre) + nearest_int(chosen));
  }
}

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace postern::detail {

void words_to_normals(std::span<double> values, const double* third) {
  const std::size_t pairs = values.size() / 2;
  POSTERN_KERNEL(normals_kernel).best()(pairs, values.data(), &values[pairs], third);
}

void apply_odd_polynomial(std::span<double> values, std::span<const double> terms) {
  POSTERN_KERNEL(odd_polynomial_kernel).best()(values, terms);
}

void apply_narrow_polynomial(std::span<double> normals) {
  POSTERN_KERNEL(narrow_polynomial_kernel).over<kNormalGroup / 2>(normals.size(), normals.data());
}

void to_rounding_offsets(std::span<double> centres, const double* noise) {
  POSTERN_KERNEL(rounding_offsets_kernel).over(centres.size(), centres.data(), noise);
}

void round_with_noise(std::span<std::int64_t> out, const double* centres, const double* noise) {
  POSTERN_KERNEL(round_with_noise_kernel).over(out.size(), out.data(), centres, noise);
}

void sample_by_weights(std::span<std::int64_t> out, const double* centres, double stddev,
                       const double* words) {
  POSTERN_KERNEL(sample_by_weights_kernel).over(out.size(), out.data(), centres, stddev, words);
}

}  // namespace postern::detail
#endif
