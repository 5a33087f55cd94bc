#include "postern/math/detail/fft.hpp"

#include <array>
#include <bit>

#include "postern/math/detail/rounding_mode.hpp"
#include "postern/math/detail/word.hpp"
#include "transforms/fft_kernels.hpp"
#include "transforms/halves.hpp"

namespace postern::detail {
namespace {

constexpr std::size_t kPadding = 8;

// cos and sin of pi numerator / 2^bits, for angles under pi/2. They are summed in 62-bit fixed
// point, since libm's last bit differs between systems.
std::array<double, 2> unit_vector(Word numerator, unsigned bits) {
  constexpr Word kPi = 0xc90fdaa22168c235;  // pi 2^62
  const auto angle = static_cast<Word>((DoubleWord{kPi} * numerator) >> bits);
  std::array<Word, 2> sums = {0, 0};
  Word term = Word{1} << 62;
  for (Word order = 0; term != 0; ++order) {
    sums[order % 2] += order % 4 < 2 ? term : Word{0} - term;
    term = static_cast<Word>((DoubleWord{term} * angle) >> 62) / (order + 1);
  }
  return {static_cast<double>(sums[0]) * 0x1p-62, static_cast<double>(sums[1]) * 0x1p-62};
}

}  // namespace

Fft::Fft(std::size_t max_degree)
    : max_degree_(max_degree),
      cosines_(Buffer<double>::zeroed(max_degree / 2 + kPadding)),
      sines_(cosines_) {
  require_rounding_to_nearest();  // The table outlives this thread's mode.
  // Block j of m is a remainder modulo X^h - w^2, where w has the angle pi (4 reversed(j) + 1) /
  // 4m. An odd block's w is i times its neighbour's.
  for (std::size_t blocks = 1; 4 * blocks <= max_degree; blocks *= 2) {
    const auto bits = static_cast<unsigned>(std::countr_zero(blocks));
    for (std::size_t j = 0; j < blocks; ++j) {
      const std::size_t index = blocks + j;
      const auto [cosine, sine] = j % 2 == 0 ? unit_vector(4 * reverse_bits(j, bits) + 1, bits + 2)
                                             : std::array{-sines_[index - 1], cosines_[index - 1]};
      cosines_[index] = cosine;
      sines_[index] = sine;
    }
  }
}

// Modulo X^(n/2) - i, coefficient j + n/2 is the imaginary part of coefficient j: nothing moves.
void Fft::forward(Spectrum values) const { run_forward_fft(values, twiddles()); }

void Fft::inverse(Spectrum values) const {
  require_rounding_to_nearest();
  run_inverse_fft(values, twiddles());
}

void Fft::forward(const std::int64_t* integers, Spectrum out) const {
  run_forward_fft(integers, out, twiddles());
}

void Fft::add_products(const std::int64_t* integers, const SlotProductPair& products,
                       Spectrum scratch) const {
  run_forward_fft(integers, scratch, twiddles(), products);
}

void Fft::inverse_of_product(const double* a, const double* b, Spectrum out) const {
  require_rounding_to_nearest();
  run_inverse_fft(a, b, out, twiddles());
}

void Fft::split(ConstSpectrum f, Spectrum even, Spectrum odd) const noexcept {
  if (f.size() == 2) {
    even[0] = f[0];
    odd[0] = f[1];
  }
  split_slots(f.size() / 4, twiddles(), f.data(), even.data(), odd.data());
}

void Fft::merge(ConstSpectrum even, ConstSpectrum odd, Spectrum f) const noexcept {
  if (f.size() == 2) {
    f[0] = even[0];
    f[1] = odd[0];
  }
  merge_slots(f.size() / 4, twiddles(), even.data(), odd.data(), f.data());
}

}  // namespace postern::detail
