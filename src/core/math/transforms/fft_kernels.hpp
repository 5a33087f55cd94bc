#pragma once

#include "postern/math/detail/fft.hpp"

namespace postern::detail {

void run_forward_fft(Spectrum values, FftTwiddles twiddles);
void run_forward_fft(const std::int64_t* integers, Spectrum out, FftTwiddles twiddles);
void run_forward_fft(const std::int64_t* integers, Spectrum scratch, FftTwiddles twiddles,
                     const SlotProductPair& products);
void run_inverse_fft(Spectrum values, FftTwiddles twiddles);
void run_inverse_fft(const double* a, const double* b, Spectrum out, FftTwiddles twiddles);

}  // namespace postern::detail
