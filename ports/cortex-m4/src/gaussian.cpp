// The library's constant-time sampler and its exponential, from the same tables, for one lane. The
// exponential gives the same bits. The sampler has one column of trials, so it draws in another
// order.
#include <array>

#include "postern/math/detail/gaussian_source.hpp"
#include "postern/support/detail/declassify.hpp"

namespace postern::detail {
namespace {

using Sampler = ConstantTimeGaussian;
constexpr int kSpareBits = 6;  // The spares share one word, the next one lowest.
constexpr std::uint32_t kSpareMask = (1 << kSpareBits) - 1;

constexpr std::uint64_t low_half(std::uint64_t x) { return x & 0xffffffff; }

// The high half of a b, up to 2 short.
[[gnu::always_inline]] inline std::uint64_t short_mul_high(std::uint64_t a, std::uint64_t b) {
  return (a >> 32) * (b >> 32) + ((a >> 32) * low_half(b) >> 32) + (low_half(a) * (b >> 32) >> 32);
}

// What one level makes of a word.
struct Lookup {
  Lookup(const Sampler::Level& level, std::int32_t word) {
    for (const std::int32_t sum : std::span(level.sums).first(level.steps))
      x -= static_cast<std::uint32_t>((std::int64_t{sum} - word - 1) >> 32);
    decided = static_cast<std::int32_t>(x - level.steps) >> 31;
  }

  std::uint32_t x = 0;
  std::uint32_t decided;  // All ones, unless the next level decides.
};

std::uint32_t select(std::uint32_t mask, std::uint32_t if_set, std::uint32_t otherwise) {
  return otherwise ^ ((if_set ^ otherwise) & mask);
}

std::uint32_t draw_spares(const Sampler::Tables& tables, RandomSource& random) {
  std::uint32_t spares = 0;
  for (std::size_t spare = 0; spare < Sampler::kSpares; ++spare) {
    const auto words = random.draw<std::array<std::int32_t, Sampler::kLevels - 1>>();
    std::uint32_t x = 0;
    for (std::size_t level = Sampler::kLevels - 1; level > 0; --level) {
      const Lookup lookup(tables.levels[level], words[level - 1]);
      x = select(lookup.decided, lookup.x, x);
    }
    spares |= x << (kSpareBits * spare);
  }
  return spares;
}

}  // namespace

// The exponential is 2^-halvings exp(-r), with r in [0, ln 2).
std::uint64_t GaussianExp::operator()(std::uint32_t x) const {
  const std::uint64_t low = x * low_half(rate.low >> 24) + (x * (rate.low & 0xffffff) >> 24);
  const std::uint64_t high = x * low_half(rate.high << 8 | rate.low >> 56) + (low >> 32);
  const std::uint64_t whole = high >> 32;
  const std::uint64_t halvings = (whole | (63 - whole) >> 32) & 63;
  const std::uint64_t r = short_mul_high(high << 32 | low_half(low), kLn2);
  std::uint64_t sum = 0;
  for (std::size_t j = kSeries.size() - 1; j >= kFirstSmall; --j)
    sum = (kSeries[j] >> kSpared) - (low_half(sum) * (r >> 32) >> 32);
  sum <<= kSpared;
  for (std::size_t j = kFirstSmall; j-- > 0;) sum = kSeries[j] - short_mul_high(sum, r);
  return sum >> halvings;
}

// In: an even count.
void ConstantTimeGaussian::sample(Coefficients out, RandomSource& random) const {
  struct Pair {
    std::array<std::int32_t, 2> word;
    std::array<std::int16_t, 2> offset;
    std::array<std::uint32_t, 2> verdict;
  };
  std::uint32_t spares = 0;
  for (std::size_t rows = 0; !out.empty(); rows += 2) {
    if (rows % kRows == 0) spares = draw_spares(tables_, random);
    const auto pair = random.draw<Pair>();
    std::uint32_t exponent = 0;
    std::int32_t minus_zero = 0;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < 2; ++i) {
      const Lookup lookup(tables_.levels[0], pair.word[i]);
      const std::uint32_t start = select(lookup.decided, lookup.x, spares & kSpareMask)
                                  << tables_.offset_bits;
      spares = select(lookup.decided, spares, spares >> kSpareBits);
      const std::uint32_t offset = pair.offset[i] & ((1 << tables_.offset_bits) - 1);
      const auto size = static_cast<std::int32_t>(start + offset);
      const std::int32_t minus = pair.offset[i] >> 15;
      out[i] = static_cast<Coefficient>((size ^ minus) - minus);
      exponent += offset * (start + size);
      minus_zero |= minus & (size - 1);  // It would double the weight of 0.
    }
    const std::uint64_t uniform = (std::uint64_t{pair.verdict[1]} << 32 | pair.verdict[0]) >> 1;
    const auto under = static_cast<std::uint32_t>((uniform - tables_.exp(exponent)) >> 32);
    // The samples that stand are independent of this.
    out = out.subspan(2 * declassified((under & ~minus_zero) >> 31));
  }
}

}  // namespace postern::detail
