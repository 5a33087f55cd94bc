#include "postern/math/detail/small_ring.hpp"

#include <bit>

#include "postern/support/detail/buffer.hpp"
#include "postern/support/detail/declassify.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transforms/small_ring_kernels.cpp"
#include <hwy/foreach_target.h>

#include "postern/kernel/small_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {

HWY_INLINE HalfWords load_unsigned(const std::int32_t& from) {
  return as<std::uint32_t>(load(&from));
}
HWY_INLINE void store_unsigned(std::int32_t& to, HalfWords value) {
  store(&to, as<std::int32_t>(value));
}

template <class T>
HWY_INLINE Smalls load_widened(const T* values) {
  const auto narrow = hn::LoadU(hn::Rebind<T, Tag<std::int32_t>>(), values);
  if constexpr (sizeof(T) == sizeof(std::int32_t)) {
    return narrow;
  } else {
    return hn::PromoteTo(Tag<std::int32_t>(), narrow);
  }
}

template <class T>
void add_widened_kernel(Coefficients sum, const T* values) {
  for (std::size_t i = 0; i < sum.size(); i += kSmallLanes)
    store(&sum[i], load(&sum[i]) + load_widened(values + i));
}

// Calls add(a block of `sum`, that block of the product).
// -x = ~x + 1, so a minus sign is a mask on its term and a 1 that all the lanes share.
template <class T, class Add>
HWY_INLINE void add_by_blocks(Coefficients sum, const T* rotations, std::span<const Monomial> terms,
                              int sign, const Add& add) {
  // So many stay in registers while the terms go by. Single lanes do better in a longer array,
  // whose loop the compiler can vectorise.
  constexpr bool kInMemory = HWY_TARGET == HWY_SCALAR;
  constexpr std::size_t kVectors = kInMemory ? 64 : std::min<std::size_t>(8, 256 / kLanesOf<T>);
  std::array<T, kVectors * kLanesOf<T>> block;
  int minuses = 0;
  for (const Monomial term : terms) minuses -= (term.sign ^ sign) >> 1;
  for (std::size_t i = 0; i < sum.size(); i += block.size()) {
    std::array<Vector<T>, kVectors> products{};
#pragma GCC unroll 8
    for (auto& product : products) product = splat(static_cast<T>(minuses));
    for (const Monomial term : terms) {
      const T* rotated = rotations + sum.size() - term.position + i;
      const Vector<T> minus = splat(static_cast<T>((term.sign ^ sign) >> 1));
#pragma GCC unroll 8
      for (std::size_t j = 0; j < kVectors; ++j)
        products[j] += load(rotated + j * kLanesOf<T>) ^ minus;
    }
#pragma GCC unroll 8
    for (std::size_t j = 0; j < kVectors; ++j) store(&block[j * kLanesOf<T>], products[j]);
    if constexpr (kInMemory) wipe(products.data(), sizeof products);
    add(sum.subspan(i, block.size()), block.data());
  }
  wipe(block.data(), sizeof block);
}

template <class T>
void sparse_product_kernel(Coefficients sum, const T* rotations, std::span<const Monomial> terms,
                           int sign) {
  add_by_blocks(sum, rotations, terms, sign, add_widened_kernel<T>);
}

ShiftProducts add_shift_kernel(Coefficients z, const Rotation* rotations,
                               std::span<const Monomial> terms, int sign) {
  Smalls with_sum = splat(0);
  Smalls with_itself = splat(0);
  add_by_blocks(z, rotations, terms, sign, [&](Coefficients block, const Rotation* shift) HWY_ATTR {
    for (std::size_t i = 0; i < block.size(); i += kSmallLanes) {
      const Smalls v = load_widened(shift + i);
      const Smalls sum = load(&block[i]) + v;
      store(&block[i], sum);
      with_sum += sum * v;
      with_itself += v * v;
    }
  });
  return {sum_lanes(with_sum), sum_lanes(with_itself)};
}

// Bit i is set if values[i] is not 0, for i < 64.
HWY_INLINE Word nonzero_bits(const std::int32_t* values) {
  Word zeros = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 64; i += kSmallLanes) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Tag<std::int32_t>(), load(values + i) == splat(0), bytes.data());
    zeros |= (bytes[0] | Word{bytes[1]} << 8) << i;
  }
  return ~zeros;
}

bool find_terms_kernel(ConstCoefficients values, std::span<Monomial> terms) {
  std::size_t found = 0;
  for (std::size_t first = 0; first < values.size(); first += 64) {
    for (Word rest = nonzero_bits(&values[first]); rest != 0; rest &= rest - 1) {
      const std::size_t position = first + std::countr_zero(rest);
      const std::int32_t value = values[position];
      if (found == terms.size() || value < -1 || value > 1) return false;
      terms[found++] = {static_cast<std::uint16_t>(position), static_cast<std::int16_t>(value)};
    }
  }
  return found == terms.size();
}

std::int64_t squared_norm_kernel(ConstCoefficients values) {
  constexpr std::size_t kRun = 128;  // So many products fit 32 bits.
  std::int64_t total = 0;
  for (std::size_t first = 0; first < values.size(); first += kRun) {
    HalfWords sum = splat<std::uint32_t>(0);
    for (std::size_t i = first; i < first + kRun; i += kSmallLanes)
      sum += load_unsigned(values[i]) * load_unsigned(values[i]);
    total += sum_lanes(as<std::int32_t>(sum));
  }
  return total;
}

bool all_within_kernel(ConstCoefficients values, std::int32_t bound) {
  Smalls outside = splat(0);
  for (std::size_t i = 0; i < values.size(); i += kSmallLanes)
    outside |= negative_if_beyond(load(&values[i]), splat(bound));
  return none_negative(outside);
}

// The high half of word range is uniform if the low half is at least 2^32 mod range (Lemire).
bool words_to_bounded_kernel(Coefficients values, std::uint32_t bound) {
  const std::uint32_t range = 2 * bound + 1;
  const HalfWords least = splat((0 - range) % range);
  HalfWords biased = splat<std::uint32_t>(0);
  for (std::size_t i = 0; i < values.size(); i += kSmallLanes) {
    const HalfWords word = load_unsigned(values[i]);
    const HalfWords low = word * splat(range);
    biased |= hn::AndNot(low, low - least);  // The top bit is the borrow, as least < 2^31.
    store_unsigned(values[i], mul_high(word, splat(range)) - splat(bound));
  }
  return none_negative(as<std::int32_t>(biased));
}

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace postern::detail {

template <class T>
void write_rotations(ConstCoefficients s, std::span<T> rotations) noexcept {
  for (std::size_t i = 0; i < s.size(); ++i) {
    rotations[i] = static_cast<T>(-s[i]);
    rotations[s.size() + i] = static_cast<T>(s[i]);
  }
}
template void write_rotations(ConstCoefficients, std::span<std::int8_t>) noexcept;
template void write_rotations(ConstCoefficients, std::span<std::int16_t>) noexcept;
template void write_rotations(ConstCoefficients, std::span<std::int32_t>) noexcept;

ShiftProducts add_shift(Coefficients z, std::span<const Rotation> rotations,
                        std::span<const Monomial> terms, int sign) {
  return POSTERN_KERNEL(add_shift_kernel).best()(z, rotations.data(), terms, sign);
}

template <class T>
void add_sparse_product(Coefficients sum, std::span<const T> rotations,
                        std::span<const Monomial> terms, int sign) {
  POSTERN_KERNEL(sparse_product_kernel<T>).best()(sum, rotations.data(), terms, sign);
}
template void add_sparse_product(Coefficients, std::span<const std::int8_t>,
                                 std::span<const Monomial>, int);
template void add_sparse_product(Coefficients, std::span<const std::int16_t>,
                                 std::span<const Monomial>, int);
template void add_sparse_product(Coefficients, std::span<const std::int32_t>,
                                 std::span<const Monomial>, int);

bool find_terms(ConstCoefficients values, std::span<Monomial> terms) {
  return POSTERN_KERNEL(find_terms_kernel).best()(values, terms);
}

void add(Coefficients sum, ConstCoefficients values) {
  POSTERN_KERNEL(add_widened_kernel<std::int32_t>).best()(sum, values.data());
}

std::int64_t squared_norm(ConstCoefficients values) {
  return POSTERN_KERNEL(squared_norm_kernel).best()(values);
}

bool all_within(ConstCoefficients values, std::int32_t bound) {
  return POSTERN_KERNEL(all_within_kernel).best()(values, bound);
}

// A biased word is so rare that drawing all of them again costs less than picking it out.
void sample_bounded(Coefficients out, std::int32_t bound, RandomSource& random) {
  constexpr std::size_t kRun = 1024;
  for (; !out.empty(); out = out.subspan(std::min(kRun, out.size()))) {
    const Coefficients run = out.first(std::min(kRun, out.size()));
    do {  // Words that are drawn again say nothing of the next ones.
      random.fill(std::as_writable_bytes(run));
    } while (!declassified(POSTERN_KERNEL(words_to_bounded_kernel).best()(run, bound)));
  }
}

}  // namespace postern::detail
#endif
