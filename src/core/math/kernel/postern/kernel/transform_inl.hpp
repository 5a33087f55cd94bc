// The butterfly network that the NTT and the FFT share.
//
// Block j of a stage with m blocks holds a polynomial modulo X^h - r, and splits it into its
// remainders modulo X^(h/2) -+ w, where w = twiddle[m + j] is a root of r. Every target performs
// the same butterflies and leaves the same order. A Field supplies the numbers:
//
//   kWidth                               lanes in a Value
//   load(i), store(i, value)             at position i of the data
//   twiddles<Count>(index)               Count consecutive twiddles, repeated across the lanes
//   split(a, b, w), merge(a, b, w)       a butterfly, and twice its inverse
//   finish(value)                        applied to each output of the forward transform
#if defined(POSTERN_KERNEL_TRANSFORM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POSTERN_KERNEL_TRANSFORM_INL
#undef POSTERN_KERNEL_TRANSFORM_INL
#else
#define POSTERN_KERNEL_TRANSFORM_INL
#endif

#include "postern/kernel/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {

// May read a whole vector at `from`, so tables are padded.
template <std::size_t Count, class T>
HWY_INLINE Vector<T> load_repeated(const T* from) {
  if constexpr (Count == 1) {
    return splat(*from);
  } else if constexpr (Count == kLanesOf<T>) {
    return load(from);
  } else if constexpr (Count * sizeof(T) == 16) {
    return hn::LoadDup128(Tag<T>(), from);
  } else {
    using Index = hwy::MakeSigned<T>;
    const auto lanes = hn::Iota(Tag<Index>(), 0) & splat<Index>(Count - 1);
    return hn::TableLookupLanes(load(from), hn::IndicesFromVec(Tag<T>(), lanes));
  }
}

// (a, b) becomes a0 b0 a1 b1 ..., read across both vectors.
template <class V, class T = hn::TFromV<V>>
HWY_INLINE void zip([[maybe_unused]] V& a, [[maybe_unused]] V& b) {
#if HWY_TARGET == HWY_AVX3
  using Index = hwy::MakeUnsigned<T>;
  constexpr auto kCount = static_cast<Index>(kLanesOf<T>);
  const auto lane = hn::Iota(Tag<Index>(), 0);
  const auto low = hn::ShiftRight<1>(lane) + (lane & splat<Index>(1)) * splat(kCount);
  const auto high = low + splat<Index>(kCount / 2);
  const auto x = as<Index>(a).raw;
  const auto y = as<Index>(b).raw;
  if constexpr (sizeof(T) == 8) {
    a = as<T>(Vector<Index>{_mm512_permutex2var_epi64(x, low.raw, y)});
    b = as<T>(Vector<Index>{_mm512_permutex2var_epi64(x, high.raw, y)});
  } else {
    a = as<T>(Vector<Index>{_mm512_permutex2var_epi32(x, low.raw, y)});
    b = as<T>(Vector<Index>{_mm512_permutex2var_epi32(x, high.raw, y)});
  }
#elif HWY_TARGET != HWY_SCALAR
  const V low = hn::InterleaveLower(Tag<T>(), a, b);  // Within each 128-bit block.
  const V high = hn::InterleaveUpper(Tag<T>(), a, b);
  a = sizeof(V) == 16 ? low : hn::ConcatLowerLower(Tag<T>(), high, low);
  b = sizeof(V) == 16 ? high : hn::ConcatUpperUpper(Tag<T>(), high, low);
#endif
}

template <class V, class T = hn::TFromV<V>>
HWY_INLINE void unzip([[maybe_unused]] V& a, [[maybe_unused]] V& b) {
#if HWY_TARGET != HWY_SCALAR
  const V even = hn::ConcatEven(Tag<T>(), b, a);
  b = hn::ConcatOdd(Tag<T>(), b, a);
  a = even;
#endif
}

enum class Direction : std::uint8_t { forward, inverse };

template <Direction Way, class Field, class Value, class Twiddle>
HWY_INLINE void butterfly(const Field& field, Value& a, Value& b, const Twiddle& w) {
  if constexpr (Way == Direction::forward) {
    field.split(a, b, w);
  } else {
    field.merge(a, b, w);
  }
}

template <Direction Way, class Field>
HWY_INLINE void one_stage(const Field& field, std::size_t blocks, std::size_t half) {
  for (std::size_t block = 0; block < blocks; ++block) {
    const auto w = field.template twiddles<1>(blocks + block);
    for (std::size_t i = 2 * half * block; i < 2 * half * block + half; i += Field::kWidth) {
      auto a = field.load(i);
      auto b = field.load(i + half);
      butterfly<Way>(field, a, b, w);
      field.store(i, a);
      field.store(i + half, b);
    }
  }
}

// The stages with `blocks` and 2 `blocks` blocks, in one pass over memory.
template <Direction Way, class Field>
HWY_INLINE void two_stages(const Field& field, std::size_t blocks, std::size_t quarter) {
  for (std::size_t block = 0; block < blocks; ++block) {
    const auto outer = field.template twiddles<1>(blocks + block);
    const auto left = field.template twiddles<1>(2 * (blocks + block));
    const auto right = field.template twiddles<1>(2 * (blocks + block) + 1);
    const std::size_t start = 4 * quarter * block;
    for (std::size_t i = start; i < start + quarter; i += Field::kWidth) {
      auto a = field.load(i);
      auto b = field.load(i + quarter);
      auto c = field.load(i + 2 * quarter);
      auto d = field.load(i + 3 * quarter);
      if constexpr (Way == Direction::forward) {
        field.split(a, c, outer);
        field.split(b, d, outer);
      }
      butterfly<Way>(field, a, b, left);
      butterfly<Way>(field, c, d, right);
      if constexpr (Way == Direction::inverse) {
        field.merge(a, c, outer);
        field.merge(b, d, outer);
      }
      field.store(i, a);
      field.store(i + quarter, b);
      field.store(i + 2 * quarter, c);
      field.store(i + 3 * quarter, d);
    }
  }
}

// The stages inside pairs of vectors, each pair holding Count blocks. A zip rotates the bits of an
// element's position by one, which brings the next partners into the same lane of both vectors,
// and the last zip completes the turn.
template <Direction Way, std::size_t Count, class Field, class Value, std::size_t Size>
HWY_INLINE void lane_stages(const Field& field, std::array<Value, Size>& values,
                            std::size_t index) {
  if constexpr (Count <= Field::kWidth) {
    if constexpr (Way == Direction::inverse) lane_stages<Way, 2 * Count>(field, values, index);
#pragma GCC unroll 8
    for (std::size_t pair = 0; pair < Size / 2; ++pair) {
      Value& a = values[2 * pair];
      Value& b = values[2 * pair + 1];
      if constexpr (Way == Direction::inverse) unzip(a, b);
      butterfly<Way>(field, a, b, field.template twiddles<Count>((index + pair) * Count));
      if constexpr (Way == Direction::forward) zip(a, b);
    }
    if constexpr (Way == Direction::forward) lane_stages<Way, 2 * Count>(field, values, index);
  }
}

template <Direction Way, class Field>
HWY_INLINE void last_stages(const Field& field, std::size_t size) {
  constexpr std::size_t kWidth = Field::kWidth;
  constexpr std::size_t kVectors = kWidth == 1 ? 2 : 4;  // Two pairs hide each other's latency.
  for (std::size_t i = 0; i < size; i += kVectors * kWidth) {
    std::array<decltype(field.load(0)), kVectors> values{};
#pragma GCC unroll 8
    for (std::size_t j = 0; j < kVectors; ++j) values[j] = field.load(i + j * kWidth);
    lane_stages<Way, 1>(field, values, (size + i) / (2 * kWidth));
#pragma GCC unroll 8
    for (std::size_t j = 0; j < kVectors; ++j)
      field.store(i + j * kWidth, Way == Direction::forward ? field.finish(values[j]) : values[j]);
  }
}

// `size` is a power of two: at least four vectors, or anything on the one-lane target.
template <class Field>
HWY_INLINE void forward_transform(const Field field, std::size_t size) {
  if (size < 2) return;
  const std::size_t pairs = size / (2 * Field::kWidth);
  std::size_t blocks = 1;
  for (; 4 * blocks <= pairs; blocks *= 4)
    two_stages<Direction::forward>(field, blocks, size / (4 * blocks));
  if (blocks < pairs) one_stage<Direction::forward>(field, blocks, size / (2 * blocks));
  last_stages<Direction::forward>(field, size);
}

// `size` times the inverse.
template <class Field>
HWY_INLINE void inverse_transform(const Field field, std::size_t size) {
  if (size < 2) return;
  last_stages<Direction::inverse>(field, size);
  std::size_t blocks = size / (2 * Field::kWidth);
  for (; blocks >= 4; blocks /= 4) two_stages<Direction::inverse>(field, blocks / 4, size / blocks);
  if (blocks == 2) one_stage<Direction::inverse>(field, 1, size / 2);
}

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
