#include <algorithm>
#include <cstring>

#include "postern/math/detail/gaussian_source.hpp"
#include "postern/support/detail/buffer.hpp"
#include "postern/support/detail/declassify.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/table_gaussian_kernels.cpp"
#include <hwy/foreach_target.h>

#include "postern/kernel/small_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Words mul_low_halves(Words a, Words b) {
  return splat(Word{static_cast<std::uint32_t>(a.raw)} * static_cast<std::uint32_t>(b.raw));
}
#endif

// The high half of a b, up to 2 short. Unlike rough_mul_high, it is the same on every target.
HWY_INLINE Words short_mul_high(Words a, Words b) {
  const Words a_high = hn::ShiftRight<32>(a);
  const Words b_high = hn::ShiftRight<32>(b);
  return mul_low_halves(a_high, b_high) + hn::ShiftRight<32>(mul_low_halves(a_high, b)) +
         hn::ShiftRight<32>(mul_low_halves(a, b_high));
}

// The exponential is 2^-halvings exp(-r), with r in [0, ln 2). The chain of products is long, so
// several vectors go down it side by side. In: x < 2^32.
template <std::size_t Count>
HWY_INLINE void exponentiate(std::array<Words, Count>& x, WordPair rate) {
  using Exp = GaussianExp;
  const Words rate_low = splat(rate.low & 0xffffff);
  const Words rate_middle = splat(rate.low >> 24);
  const Words rate_high = splat(rate.high << 8 | rate.low >> 56);
  std::array<Words, Count> r{};
  std::array<Words, Count> halvings{};
#pragma GCC unroll 4
  for (std::size_t i = 0; i < Count; ++i) {
    const Words low =
        mul_low_halves(x[i], rate_middle) + hn::ShiftRight<24>(mul_low_halves(x[i], rate_low));
    const Words high = mul_low_halves(x[i], rate_high) + hn::ShiftRight<32>(low);
    const Words whole = hn::ShiftRight<32>(high);
    halvings[i] = (whole | sign_mask(splat<Word>(63) - whole)) & splat<Word>(63);
    r[i] =
        short_mul_high(hn::ShiftLeft<32>(high) | (low & splat<Word>(0xffffffff)), splat(Exp::kLn2));
    x[i] = splat(Exp::kSeries.back() >> Exp::kSpared);
#pragma GCC unroll 5
    for (std::size_t j = Exp::kSeries.size() - 2; j >= Exp::kFirstSmall; --j)
      x[i] = splat(Exp::kSeries[j] >> Exp::kSpared) -
             hn::ShiftRight<32>(mul_low_halves(x[i], hn::ShiftRight<32>(r[i])));
    x[i] = hn::ShiftLeft<Exp::kSpared>(x[i]);
  }
  for (std::size_t j = Exp::kFirstSmall; j-- > 0;) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Count; ++i)
      x[i] = splat(Exp::kSeries[j]) - short_mul_high(x[i], r[i]);
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < Count; ++i) x[i] = x[i] >> halvings[i];
}

Word exp_kernel(std::uint32_t x, WordPair rate) {
  std::array<Words, 1> value{splat<Word>(x)};
  exponentiate(value, rate);
  return hn::GetLane(value[0]);
}

using Sampler = ConstantTimeGaussian;
inline constexpr int kSpareBits = 6;  // A column's spares share one lane, the next one lowest.

// What one level makes of Count rows of words.
template <std::size_t Count>
class Lookup {
 public:
  HWY_INLINE Lookup(const Sampler::Level& level, const std::int32_t* words)
      : steps_(splat(static_cast<std::int32_t>(level.steps))) {
#pragma GCC unroll 8
    for (Smalls& x : x_) x = steps_;
    for (const std::int32_t sum : std::span(level.sums).first(level.steps)) {
#pragma GCC unroll 8
      for (std::size_t row = 0; row < Count; ++row)
        x_[row] += hn::VecFromMask(Tag<std::int32_t>(),
                                   load(words + row * Sampler::kColumns) < splat(sum));
    }
  }
  HWY_INLINE Smalls x(std::size_t row) const { return x_[row]; }
  // All ones, unless the next level decides.
  HWY_INLINE Smalls decided(std::size_t row) const { return sign_mask(x_[row] - steps_); }

 private:
  Smalls steps_;
  std::array<Smalls, Count> x_{};
};

void draw_spares_kernel(Sampler::Row& spares, const Sampler::SpareWords& words,
                        const Sampler::Tables& tables) {
  for (std::size_t column = 0; column < Sampler::kColumns; column += kSmallLanes) {
    Smalls packed = splat(0);
    for (std::size_t level = Sampler::kLevels - 1; level > 0; --level) {
      const Lookup<Sampler::kSpares> lookup(tables.levels[level], &words[level - 1][column]);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < Sampler::kSpares; ++row) {
        const int place = kSpareBits * static_cast<int>(row);
        packed = select(lookup.decided(row) & splat(((1 << kSpareBits) - 1) << place),
                        hn::ShiftLeftSame(lookup.x(row), place), packed);
      }
    }
    store(&spares[column], packed);
  }
}

// Leaves each proposal in `word`, and its y (y + 2 k x) in `exponents`. That is -1 for a -0,
// which would double the weight of 0.
void propose_kernel(Sampler::Trials& trials, Sampler::Row& spares, std::int32_t* exponents,
                    const Sampler::Tables& tables) {
  constexpr std::size_t kCount = 4;
  const Smalls offset_mask = splat((1 << tables.offset_bits) - 1);
  for (std::size_t column = 0; column < Sampler::kColumns; column += kSmallLanes) {
    Smalls spare = load(&spares[column]);
    for (std::size_t first = column; first < Sampler::kTrials;
         first += kCount * Sampler::kColumns) {
      const Lookup<kCount> lookup(tables.levels[0], &trials.word[first]);
#pragma GCC unroll 4
      for (std::size_t row = 0; row < kCount; ++row) {
        const std::size_t i = first + row * Sampler::kColumns;
        const Smalls x =
            select(lookup.decided(row), lookup.x(row), spare & splat((1 << kSpareBits) - 1));
        spare = select(lookup.decided(row), spare, hn::ShiftRight<kSpareBits>(spare));
        const Smalls bits = hn::PromoteTo(
            Tag<std::int32_t>(),
            hn::LoadU(hn::Rebind<std::int16_t, Tag<std::int32_t>>(), &trials.offset[i]));
        const Smalls start = hn::ShiftLeftSame(x, tables.offset_bits);
        const Smalls offset = bits & offset_mask;
        const Smalls size = start + offset;
        const Smalls minus = sign_mask(bits);
        store(&trials.word[i], (size ^ minus) - minus);
        store(exponents + i, (offset * (start + size)) | (minus & sign_mask(size - splat(1))));
      }
    }
    store(&spares[column], spare);
  }
}

// Leaves in `verdict` 1 for each pair that stands, and 0 for the others.
void judge_kernel(Sampler::Trials& trials, const std::int32_t* exponents, WordPair rate) {
  constexpr std::size_t kCount = 4;
  const auto* const all_pairs = reinterpret_cast<const Word*>(exponents);
  for (std::size_t first = 0; first < trials.verdict.size(); first += kCount * kLanes) {
    std::array<Words, kCount> chance{};
#pragma GCC unroll 4
    for (std::size_t j = 0; j < kCount; ++j) {
      const Words pairs = load(all_pairs + first + j * kLanes);
      chance[j] = (pairs + hn::ShiftRight<32>(pairs)) & splat<Word>(0xffffffff);
    }
    exponentiate(chance, rate);
#pragma GCC unroll 4
    for (std::size_t j = 0; j < kCount; ++j) {
      const std::size_t i = first + j * kLanes;
      const Words minus_zero = load(all_pairs + i) | hn::ShiftLeft<32>(load(all_pairs + i));
      const Words kept =
          hn::AndNot(minus_zero, hn::ShiftRight<1>(load(&trials.verdict[i])) - chance[j]);
      store(&trials.verdict[i], hn::ShiftRight<63>(kept));
    }
  }
}

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace postern::detail {

Word GaussianExp::operator()(std::uint32_t x) const {
  return POSTERN_KERNEL(exp_kernel).best_if(false)(x, rate);
}

void ConstantTimeGaussian::sample(Coefficients out, RandomSource& random) const {
  struct alignas(64) {
    SpareWords spare_words;
    Row spares;
    Trials trials;
    std::array<std::int32_t, kTrials> exponents;
  } secrets;
  auto& [spare_words, spares, trials, exponents] = secrets;
  for (std::size_t rows = 0; !out.empty(); rows += kTrials / kColumns) {
    if (rows % kRows == 0) {
      random.fill(std::as_writable_bytes(std::span(spare_words)));
      POSTERN_KERNEL(draw_spares_kernel).best()(spares, spare_words, tables_);
    }
    random.fill(std::as_writable_bytes(std::span(&trials, 1)));
    POSTERN_KERNEL(propose_kernel).best()(trials, spares, exponents.data(), tables_);
    POSTERN_KERNEL(judge_kernel).best()(trials, exponents.data(), tables_.exp.rate);
    declassify(std::span(trials.verdict));  // The samples that stand are independent of these.
    std::size_t kept = 0;
    for (std::size_t pair = 0; pair < trials.verdict.size(); ++pair) {
      std::memmove(&trials.word[2 * kept], &trials.word[2 * pair], 2 * sizeof(std::int32_t));
      kept += trials.verdict[pair];
    }
    const std::size_t count = std::min(2 * kept, out.size());
    std::copy_n(trials.word.begin(), count, out.begin());
    out = out.subspan(count);
  }
  wipe(&secrets, sizeof secrets);
}

}  // namespace postern::detail
#endif
