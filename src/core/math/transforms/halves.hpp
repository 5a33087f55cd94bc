// The loops of Fft::split and Fft::merge, for callers that know the degree as they are compiled.
// `even` and `odd` have `half` slots each, and f twice as many. In: no two arrays overlap.
#pragma once

#include <cstddef>

#include "postern/math/detail/fft.hpp"

namespace postern::detail {

[[gnu::always_inline]] inline void split_slots(std::size_t half, FftTwiddles table,
                                               const double* __restrict f, double* __restrict even,
                                               double* __restrict odd) noexcept {
  for (std::size_t j = 0; j < half; ++j) {
    const double cosine = table.cosines[half + j];
    const double sine = table.sines[half + j];
    const double* re = f + 2 * j;
    const double* im = re + 2 * half;
    const double real_gap = (re[0] - re[1]) * 0.5;
    const double imaginary_gap = (im[0] - im[1]) * 0.5;
    even[j] = (re[0] + re[1]) * 0.5;
    even[half + j] = (im[0] + im[1]) * 0.5;
    odd[j] = real_gap * cosine + imaginary_gap * sine;
    odd[half + j] = imaginary_gap * cosine - real_gap * sine;
  }
}

[[gnu::always_inline]] inline void merge_slots(std::size_t half, FftTwiddles table,
                                               const double* __restrict even,
                                               const double* __restrict odd,
                                               double* __restrict f) noexcept {
  for (std::size_t j = 0; j < half; ++j) {
    const double cosine = table.cosines[half + j];
    const double sine = table.sines[half + j];
    const double real_turned = odd[j] * cosine - odd[half + j] * sine;
    const double imaginary_turned = odd[j] * sine + odd[half + j] * cosine;
    double* re = f + 2 * j;
    double* im = re + 2 * half;
    re[0] = even[j] + real_turned;
    re[1] = even[j] - real_turned;
    im[0] = even[half + j] + imaginary_turned;
    im[1] = even[half + j] - imaginary_turned;
  }
}

}  // namespace postern::detail
