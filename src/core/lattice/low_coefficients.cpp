#include "postern/lattice/detail/low_coefficients.hpp"

namespace postern::detail {
namespace {

// -1 where value + offset is negative, and 0 elsewhere.
Buffer<std::int64_t> signs_after_adding(ConstLimbSpan values, const Integer& offset) {
  LimbBuffer sums(values.size, values.limbs);
  assign(sums.span(), values);
  add_constant(sums.span(), to_limbs(offset, values.limbs));
  Buffer<std::int64_t> signs(values.size);
  for (std::size_t i = 0; i < values.size; ++i)
    signs[i] = sums.span().limb(values.limbs - 1)[i] >> 63;
  return signs;
}

}  // namespace

ShortMatrix bits_as_coefficients(std::size_t degree, std::span<const std::byte> bits) {
  return fill_coefficients({1, 1, degree}, 1, [&](std::span<std::int64_t> out) {
    std::ranges::fill(out, 0);
    for (std::size_t i = 0; i < 8 * bits.size(); ++i)
      out[i] = std::to_integer<int>(bits[i / 8] >> i % 8) & 1;
  });
}

ByteVector round_to_bits(const Poly<>& poly, std::size_t bytes) {
  const ShortMatrix centred = poly.centred();
  const ConstLimbSpan values = grid_of(centred).all().subspan(0, 8 * bytes);
  const Integer quarter = poly.ring().modulus() / 4;
  const auto far_below = signs_after_adding(values, quarter);
  const auto not_far_above = signs_after_adding(values, -quarter - 1);
  ByteVector bits(bytes);
  for (std::size_t i = 0; i < values.size; ++i)
    bits[i / 8] |= static_cast<std::byte>((far_below[i] | ~not_far_above[i]) & 1) << i % 8;
  return bits;
}

Matrix<> low_coefficients(const Matrix<>& matrix, std::size_t count, const Ring& ring) {
  Grid low = zero_residues(ring, matrix.rows(), matrix.cols());
  for (std::size_t entry = 0; entry < matrix.rows() * matrix.cols(); ++entry)
    assign(low.entries({0, entry}).subspan(0, count),
           grid_of(matrix).entries({0, entry}).subspan(0, count));
  return {ring, std::move(low)};
}

Poly<> end_to_end(const Matrix<>& row, const Ring& ring) {
  const std::size_t degree = row.ring().degree();
  require_same_shape(shape_of(row), {1, ring.degree() / degree, degree});
  Grid whole = zero_residues(ring, 1, 1);
  assign(whole.all(), grid_of(row).all());
  return Poly<>(Matrix<>(ring, std::move(whole)));
}

}  // namespace postern::detail
