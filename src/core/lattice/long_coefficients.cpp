#include "postern/lattice/detail/long_coefficients.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "postern/math/detail/limbs.hpp"
#include "postern/math/detail/word.hpp"
#include "postern/support/detail/declassify.hpp"
#include "products/short_multiplier.hpp"

namespace postern::detail {
namespace {

std::size_t bound_bits(const ShortMatrix& matrix) noexcept { return bound_of(matrix).bit_length(); }

// The bits of limb l that differ from the sign in some value.
Word used_bits(ConstLimbSpan values, std::size_t l) noexcept {
  const std::int64_t* top = values.limb(values.limbs - 1);
  std::int64_t used = 0;
  for (std::size_t i = 0; i < values.size; ++i) used |= values.limb(l)[i] ^ (top[i] >> 63);
  return static_cast<Word>(l + 1 == values.limbs ? used : used & kLimbMask);
}

ShortMatrix measured(Grid grid) {
  std::size_t l = grid.limbs() - 1;
  Word used = used_bits(grid.all(), l);
  while (used == 0 && l > 0) used = used_bits(grid.all(), --l);
  const std::size_t bits = kLimbBits * l + static_cast<std::size_t>(std::bit_width(used));
  return {std::move(grid), Integer(1) << bits};
}

// Adds the product of two entries to sums[l step + k], for the weight 2^(60 l) and the power X^k.
// Nothing is carried. In: Degree <= 64, so that a coefficient of two limbs' product is under 2^127.
template <std::size_t Degree>
void add_limb_products(SignedDoubleWord* sums, std::size_t step, ConstLimbSpan a, ConstLimbSpan b) {
  std::array<std::int64_t, 2 * Degree> wrapped;  // NOLINT(*-member-init): from X^-n to X^(n-1).
  for (std::size_t b_limb = 0; b_limb < b.limbs; ++b_limb) {
    for (std::size_t i = 0; i < Degree; ++i) {
      wrapped[i] = -b.limb(b_limb)[i];
      wrapped[Degree + i] = b.limb(b_limb)[i];
    }
    for (std::size_t k = 0; k < Degree; ++k) {
      SignedDoubleWord* sum = sums + b_limb * step + k;
      SignedDoubleWord carry = 0;
      for (std::size_t a_limb = 0; a_limb < a.limbs; ++a_limb, sum += step) {
        SignedDoubleWord total = carry;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < Degree; ++i)
          total += SignedDoubleWord{a.limb(a_limb)[i]} * wrapped[Degree + k - i];
        *sum += static_cast<std::int64_t>(total) & kLimbMask;
        carry = total >> kLimbBits;
      }
      *sum += carry;
    }
  }
  wipe(wrapped.data(), sizeof wrapped);
}

constexpr std::array kLimbProducts = {
    add_limb_products<1>,  add_limb_products<2>,  add_limb_products<4>, add_limb_products<8>,
    add_limb_products<16>, add_limb_products<32>, add_limb_products<64>};

Grid schoolbook_product(const ShortMatrix& a, const ShortMatrix& b) {
  const Grid& left = grid_of(a);
  const Grid& right = grid_of(b);
  const Shape shape{a.rows(), b.cols(), a.degree()};
  const std::size_t size = shape.size();
  const auto term_bits = static_cast<std::size_t>(std::bit_width(a.cols() * a.degree()));
  Grid product(shape, limbs_for_bits(bound_bits(a) + bound_bits(b) + term_bits));

  auto sums = Buffer<SignedDoubleWord>::zeroed(size * (left.limbs() + right.limbs() + 2));
  const auto add_product = kLimbProducts[std::countr_zero(shape.degree)];
  for (std::size_t row = 0; row < shape.rows; ++row)
    for (std::size_t col = 0; col < shape.cols; ++col)
      for (std::size_t inner = 0; inner < a.cols(); ++inner)
        add_product(&sums[(row * shape.cols + col) * shape.degree], size,
                    left.entries({row, inner}), right.entries({inner, col}));

  const LimbSpan out = product.all();
  const std::size_t top = out.limbs - 1;
  for (std::size_t i = 0; i < size; ++i) {
    SignedDoubleWord carry = 0;
    for (std::size_t l = 0; l < top; ++l, carry >>= kLimbBits) {
      carry += sums[l * size + i];
      out.limb(l)[i] = static_cast<std::int64_t>(carry) & kLimbMask;
    }
    // The top limb fits, so it is right modulo 2^64.
    out.limb(top)[i] =
        static_cast<std::int64_t>(static_cast<Word>(carry + sums[top * size + i]) +
                                  (static_cast<Word>(sums[(top + 1) * size + i]) << kLimbBits));
  }
  return product;
}

}  // namespace

bool fits_in_bits(const ShortMatrix& matrix, std::size_t bits) {
  const ConstLimbSpan values = grid_of(matrix).all();
  Word excess = used_bits(values, 0) >> bits;
  for (std::size_t l = 1; l < values.limbs; ++l) excess |= used_bits(values, l);
  return excess == 0;
}

void leading_bits(const ShortMatrix& matrix, std::size_t shift, std::span<double> out) {
  bits_to_doubles(grid_of(matrix).all(), shift, 0, out.data());
}

ShortMatrix declassified(ShortMatrix matrix) {
  Integer bound = bound_of(matrix);
  Grid grid = grid_of(std::move(matrix));
  declassify(std::span(grid.all().data, grid.shape().size() * grid.limbs()));
  return {std::move(grid), std::move(bound)};
}

ShortMatrix even_part(const ShortMatrix& a) {
  const ConstLimbSpan whole = grid_of(a).all();
  Grid half({a.rows(), a.cols(), a.degree() / 2}, whole.limbs);
  const LimbSpan out = half.all();
  for (std::size_t l = 0; l < out.limbs; ++l)
    for (std::size_t i = 0; i < out.size; ++i) out.limb(l)[i] = whole.limb(l)[2 * i];
  return {std::move(half), bound_of(a)};
}

ShortMatrix at_x_squared(const ShortMatrix& a) {
  const ConstLimbSpan half = grid_of(a).all();
  Grid whole = Grid::zeroed({a.rows(), a.cols(), 2 * a.degree()}, half.limbs);
  const LimbSpan out = whole.all();
  for (std::size_t l = 0; l < half.limbs; ++l)
    for (std::size_t i = 0; i < half.size; ++i) out.limb(l)[2 * i] = half.limb(l)[i];
  return {std::move(whole), bound_of(a)};
}

ShortMatrix trimmed(ShortMatrix matrix) { return measured(grid_of(std::move(matrix))); }

// The FFT's digits are a third of a limb, and it spends a pass over the limbs on each pair of them.
// So it gains only where the coefficients are many.
ShortMatrix trimmed_product(const Field& field, const ShortMatrix& a, const ShortMatrix& b) {
  require_product_shapes(shape_of(a), shape_of(b));
  if (a.degree() >> kLimbProducts.size() == 0) return measured(schoolbook_product(a, b));
  return trimmed(ShortMultiplier(field, view_of(a)).multiply(view_of(b)));
}

ShortMatrix trimmed_difference(ShortMatrix a, const ShortMatrix& b, std::size_t shift) {
  require_same_shape(shape_of(a), shape_of(b));
  const std::size_t limbs = limbs_for_bits(std::max(bound_bits(a), bound_bits(b) + shift) + 1);
  Grid grid = grid_of(std::move(a));
  if (grid.limbs() != limbs) grid = grid.block({}, b.rows(), b.cols(), limbs);

  const LimbSpan out = grid.all();
  const ConstLimbSpan values = grid_of(b).all();
  const std::size_t first = shift / kLimbBits;
  const std::int64_t weight = std::int64_t{1} << shift % kLimbBits;
  for (std::size_t i = 0; i < out.size; ++i) {
    SignedDoubleWord carry = 0;
    for (std::size_t l = first; l < limbs; ++l, carry >>= kLimbBits) {
      carry += out.limb(l)[i];
      if (l - first < values.limbs) carry -= SignedDoubleWord{weight} * values.limb(l - first)[i];
      out.limb(l)[i] = static_cast<std::int64_t>(carry) & (l + 1 == limbs ? -1 : kLimbMask);
    }
  }
  return measured(std::move(grid));
}

}  // namespace postern::detail
