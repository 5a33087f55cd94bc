// SmallRing's NTT. Its primes leave five bits of a signed lane spare, so it hardly ever reduces a
// sum. Nobody sees its slots, so they stay in the order that suits the vectors.
#include <bit>

#include "postern/math/detail/small_ring.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transforms/small_product_kernels.cpp"
#include <hwy/foreach_target.h>

#include "postern/kernel/small_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {

// A residue w with |w| <= q / 2, and the nearest integer to 2^32 w / q. Tables hold all their
// quotients and then all their values, so a vector of quotients may be read one entry late.
struct Factor {
  static HWY_INLINE Factor shared(const std::int32_t* quotient, std::size_t count) {
    return {splat(quotient[count]), splat(*quotient), splat(*quotient)};
  }
  static HWY_INLINE Factor by_lane(const std::int32_t* quotients, std::size_t count) {
    return {load(quotients + count), load(quotients), load(quotients + 1)};
  }

  Smalls value, even_quotients, odd_quotients;  // Both kinds lie in the even lanes.
};

// floor(x quotient / 2^32)
HWY_INLINE Smalls estimate(Smalls x, const Factor& w) {
#if HWY_TARGET == HWY_SCALAR
  return splat(static_cast<std::int32_t>((std::int64_t{x.raw} * w.even_quotients.raw) >> 32));
#else
  const auto odd_lanes = [](auto v) HWY_ATTR { return as<std::int32_t>(high_half(as<Word>(v))); };
  return hn::OddEven(as<std::int32_t>(hn::MulEven(odd_lanes(x), w.odd_quotients)),
                     odd_lanes(hn::MulEven(x, w.even_quotients)));
#endif
}

#if HWY_TARGET != HWY_SCALAR
template <class Unit>
HWY_INLINE void interleave(Smalls& a, Smalls& b) {
  const Vector<Unit> x = as<Unit>(a);
  a = as<std::int32_t>(hn::InterleaveLower(Tag<Unit>(), x, as<Unit>(b)));
  b = as<std::int32_t>(hn::InterleaveUpper(Tag<Unit>(), x, as<Unit>(b)));
}

// Makes coefficients that lie Half apart face each other, or undoes that. The butterflies of a
// stage are then in order, but for those that `butterfly_in_lane` names.
template <std::size_t Half, bool Forward>
HWY_INLINE void exchange(Smalls& a, Smalls& b) {
  const Smalls x = a;
  if constexpr (Half <= 2) {
    interleave<std::conditional_t<(Half == 2) == Forward, std::int32_t, Word>>(a, b);
  } else if constexpr (2 * Half == kSmallLanes) {
    a = hn::ConcatLowerLower(Tag<std::int32_t>(), b, x);
    b = hn::ConcatUpperUpper(Tag<std::int32_t>(), b, x);
  } else {
    a = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(b), x);
    b = hn::OddEvenBlocks(b, hn::SwapAdjacentBlocks(x));
  }
}
#endif

// The butterflies of one direction. Forward, a value grows by under 5q / 4 a stage. Backward, sums
// double, and are reduced before they pass 20q.
template <bool Forward>
class Network {
 public:
  template <std::size_t Size>
  using Group = std::array<Smalls, Size>;

  HWY_INLINE explicit Network(const SmallRing::Tables& tables)
      : n_(tables.degree),
        twiddles_(Forward ? tables.forward.data() : tables.inverse.data()),
        count_(tables.forward.size() / 2),
        shift_(tables.shift),
        q_(splat(tables.modulus)),
        reciprocal_(splat(tables.reciprocal)) {}

  // x w, in (-q / 4, 5q / 4) for any x (Shoup).
  HWY_INLINE Smalls times(Smalls x, const Factor& w) const {
    return x * w.value - estimate(x, w) * q_;
  }
  // The same range, from the top bits of x alone (Barrett). In: |x| <= 20q.
  HWY_INLINE Smalls reduced(Smalls x) const {
    return x -
           hn::ShiftRight<SmallRing::Tables::kPoint>(hn::ShiftRightSame(x, shift_) * reciprocal_) *
               q_;
  }

  // The stages between the vectors of a group, which is the block that has twiddle `index`.
  template <std::size_t Size, std::size_t Blocks = 1>
  HWY_INLINE void across_vectors(Group<Size>& x, std::size_t index) const {
    if constexpr (Blocks < Size) {
      constexpr std::size_t kHalf = Size / (2 * Blocks);
      if constexpr (!Forward) across_vectors<Size, 2 * Blocks>(x, index);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < Size / 2; ++i) {
        const std::size_t at = index * Blocks + i / kHalf;
        const std::size_t first = i + i / kHalf * kHalf;
        butterfly(x[first], x[first + kHalf], Factor::shared(twiddles_ + at, count_));
      }
      if constexpr (Forward) across_vectors<Size, 2 * Blocks>(x, index);
    }
  }

  // The stages within the vectors of a group that starts at `position`.
  template <std::size_t Half = kSmallLanes / 2>
  HWY_INLINE void across_lanes([[maybe_unused]] Group<8>& x,
                               [[maybe_unused]] std::size_t position) const {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (!Forward && Half > 1) across_lanes<Half / 2>(x, position);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < x.size(); i += 2) {
      const std::size_t at = (n_ * (1 + std::bit_width(Half)) + position + i * kSmallLanes) / 2;
      if constexpr (Forward) exchange<Half, Forward>(x[i], x[i + 1]);
      butterfly(x[i], x[i + 1], Factor::by_lane(twiddles_ + at, count_));
      if constexpr (!Forward && 2 * Half == kSmallLanes) x[i] = reduced(x[i]);
      if constexpr (!Forward) exchange<Half, Forward>(x[i], x[i + 1]);
    }
    if constexpr (Forward && Half > 1) across_lanes<Half / 2>(x, position);
#endif
  }

  // After the backward stages across vectors, this brings all of them under 5q / 2 again.
  template <std::size_t Size>
  HWY_INLINE void reduce_sums(Group<Size>& x) const {
    x[0] = reduced(x[0]);
    if constexpr (Size == 8) x[1] = reduced(x[1]);
  }

  // Splits each of `blocks` blocks into Size, or merges them again. The last merge leaves [0, q).
  template <std::size_t Size>
  HWY_INLINE void pass(const std::int32_t* in, std::int32_t* out, std::size_t blocks) const {
    const std::size_t stride = n_ >> std::countr_zero(Size * blocks);
    for (std::size_t block = 0; block < blocks; ++block) {
      for (std::size_t i = 0; i < stride; i += kSmallLanes) {
        const std::size_t first = block * Size * stride + i;
        auto x = load_group<Size>(in + first, stride);
        across_vectors(x, blocks + block);
        if (!Forward && blocks > 1) reduce_sums(x);
        if (!Forward && blocks == 1) {
#pragma GCC unroll 8
          for (std::size_t j = 0; j < Size; ++j)
            x[j] = wrap(j < Size / 2 ? reduced(x[j]) : x[j], q_);
        }
        store_group(out + first, stride, x);
      }
    }
  }

  template <std::size_t Size>
  static HWY_INLINE Group<Size> load_group(const std::int32_t* from, std::size_t stride) {
    Group<Size> x{};
#pragma GCC unroll 8
    for (std::size_t j = 0; j < Size; ++j) x[j] = load(from + j * stride);
    return x;
  }
  template <std::size_t Size>
  static HWY_INLINE void store_group(std::int32_t* to, std::size_t stride, const Group<Size>& x) {
#pragma GCC unroll 8
    for (std::size_t j = 0; j < Size; ++j) store(to + j * stride, x[j]);
  }

 private:
  HWY_INLINE void butterfly(Smalls& a, Smalls& b, const Factor& w) const {
    const Smalls other = Forward ? times(b, w) : b;
    b = Forward ? a - other : times(a - other, w);
    a += other;
  }

  std::size_t n_;
  const std::int32_t* twiddles_;
  std::size_t count_;
  int shift_;
  Smalls q_, reciprocal_;
};

// So many coefficients go through their last stages without leaving the registers.
inline constexpr std::size_t kLeaf = 8 * kSmallLanes;

void small_transform_kernel(const SmallRing::Tables& tables, const std::int32_t* in,
                            std::int32_t* out) {
  const Network<true> network(tables);
  const std::size_t leaves = tables.degree / kLeaf;
  std::size_t blocks = 1;
  for (; 8 * blocks <= leaves; blocks *= 8, in = out) network.pass<8>(in, out, blocks);
  for (; blocks < leaves; blocks *= 2, in = out) network.pass<2>(in, out, blocks);
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
    auto x = Network<true>::load_group<8>(out + leaf * kLeaf, kSmallLanes);
    network.across_vectors(x, leaves + leaf);
    network.across_lanes(x, leaf * kLeaf);
    Network<true>::store_group(out + leaf * kLeaf, kSmallLanes, x);
  }
}

void small_multiply_kernel(const SmallRing::Tables& tables, const std::int32_t* slots,
                           const std::int32_t* factor, std::int32_t* out) {
  const Network<false> network(tables);
  const std::size_t n = tables.degree;
  const std::size_t leaves = n / kLeaf;
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
    auto x = Network<false>::load_group<8>(slots + leaf * kLeaf, kSmallLanes);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < x.size(); ++j)
      x[j] = network.times(x[j], Factor::by_lane(factor + leaf * kLeaf + j * kSmallLanes, n));
    network.across_lanes(x, leaf * kLeaf);
    network.across_vectors(x, leaves + leaf);
    network.reduce_sums(x);
    Network<false>::store_group(out + leaf * kLeaf, kSmallLanes, x);
  }
  std::size_t blocks = leaves;
  while (std::countr_zero(blocks) % 3 != 0) network.pass<2>(out, out, blocks /= 2);
  while (blocks > 1) network.pass<8>(out, out, blocks /= 8);
}

void small_reduce_kernel(const SmallRing::Tables& tables, Coefficients values) {
  const Network<false> network(tables);
  const Smalls q = splat(tables.modulus);
  const Factor one = Factor::shared(tables.forward.data(), tables.forward.size() / 2);
  for (std::size_t i = 0; i < values.size(); i += kSmallLanes)
    store(&values[i], wrap(network.times(load(&values[i]), one), q));
}

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace postern::detail {
namespace {

// Turns residues in the first half into the quotients of factors, with their values in the second.
void complete_factors(Coefficients table, std::int32_t q) {
  const std::size_t count = table.size() / 2;
  for (std::size_t i = 0; i < count; ++i) {
    const std::int32_t w = table[i];
    table[count + i] = w > q / 2 ? w - q : w;
    // Modulo 2^32, the quotient of w is also that of w - q.
    table[i] = static_cast<std::int32_t>(((std::int64_t{w} << 32) + q / 2) / q);
  }
}

// Interleaving swaps the middle two of every four butterflies, in the stages where it is needed.
std::size_t butterfly_in_lane(std::size_t lane, std::size_t half, bool forward) {
  if (half > (forward ? 2 : 1)) return lane;
  return (lane & ~std::size_t{3}) | (lane & 1) << 1 | (lane >> 1 & 1);
}

// Entry i < n is root^(i with its bits reversed). Four runs of n / 2 follow, for the stages whose
// blocks have 1, 2, 4 and 8 butterflies, with an entry for each butterfly.
Buffer<std::int32_t> twiddles(const Divisor& q, Word root, std::size_t n, bool forward) {
  Buffer<std::int32_t> table(6 * n);
  table[0] = 1;
  for (std::size_t done = 1; done < n; done *= 2) {
    const Word step = q.power(root, n / (2 * done));
    for (std::size_t i = 0; i < done; ++i)
      table[done + i] = static_cast<std::int32_t>(q.multiply(table[i], step));
  }
  for (std::size_t run = 0; run < 4; ++run)
    for (std::size_t i = 0; i < n / 2; ++i)
      table[n + run * n / 2 + i] =
          table[(n / 2 + butterfly_in_lane(i, std::size_t{1} << run, forward)) >> run];
  complete_factors(table, static_cast<std::int32_t>(q.value()));
  return table;
}

}  // namespace

SmallRing::SmallRing(std::size_t degree, std::int32_t modulus)
    : prime_(modulus), one_(Buffer<std::int32_t>::zeroed(2 * degree)) {
  // A root of X^n + 1: the (q - 1) / 2n-th power of any non-residue is one.
  Word non_residue = 2;
  while (prime_.power(non_residue, (modulus - 1) / 2) == 1) ++non_residue;
  const Word root = prime_.power(non_residue, (modulus - 1) / (2 * degree));
  const int shift = static_cast<int>(std::bit_width(prime_.value())) - 6;
  tables_ = {
      .degree = degree,
      .modulus = modulus,
      .shift = shift,
      .reciprocal = static_cast<std::int32_t>((Word{1} << (shift + Tables::kPoint)) / modulus),
      .forward = twiddles(prime_, root, degree, true),
      .inverse = twiddles(prime_, prime_.power(root, 2 * degree - 1), degree, false)};
  one_[0] = 1;
  prepare_factor(one_.subspan(0, degree), one_);
}

void SmallRing::transform(ConstCoefficients values, Coefficients out) const {
  POSTERN_KERNEL(small_transform_kernel).best()(tables_, values.data(), out.data());
}

// The factor takes on the 1 / n that the inverse transform leaves out.
void SmallRing::prepare_factor(ConstCoefficients values, Coefficients factor) const {
  const Coefficients slots = factor.first(values.size());
  transform(values, slots);
  reduce(slots);
  const Word scale = prime_.value() - (prime_.value() - 1) / slots.size();
  for (std::int32_t& slot : slots) slot = static_cast<std::int32_t>(prime_.multiply(slot, scale));
  complete_factors(factor, tables_.modulus);
}

void SmallRing::multiply(ConstCoefficients transformed, ConstCoefficients factor,
                         Coefficients out) const {
  POSTERN_KERNEL(small_multiply_kernel)
      .best()(tables_, transformed.data(), factor.data(), out.data());
}

// Montgomery's trick: one inverse, of the product of all slots, serves them all.
bool SmallRing::divide(Coefficients numerator, Coefficients denominator) const {
  reduce(numerator);
  reduce(denominator);
  Word product = 1;
  const auto take = [&](std::size_t i) {
    numerator[i] = static_cast<std::int32_t>(prime_.multiply(numerator[i], product));
    product = prime_.multiply(product, denominator[i]);
  };
  for (std::size_t i = 0; i < numerator.size(); ++i) take(i);
  product = prime_.power(product, prime_.value() - 2);
  for (std::size_t i = numerator.size(); i-- > 0;) take(i);
  multiply(numerator, one_, numerator);
  return product != 0;
}

void SmallRing::correlate(Coefficients a, Coefficients b) const {
  reduce(a);
  reduce(b);
  for (std::size_t i = 0, j = a.size() - 1; i < j; ++i, --j) {
    const std::int64_t sum = std::int64_t{a[i]} * a[j] + std::int64_t{b[i]} * b[j];
    a[i] = a[j] = static_cast<std::int32_t>(prime_.divide(sum).remainder);
  }
  multiply(a, one_, a);
}

void SmallRing::reduce(Coefficients values) const {
  POSTERN_KERNEL(small_reduce_kernel).best()(tables_, values);
}

}  // namespace postern::detail
#endif
