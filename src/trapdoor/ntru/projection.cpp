#include "ntru/projection.hpp"

#include "postern/lattice/detail/long_coefficients.hpp"

namespace postern::detail {
namespace {

// The spectrum of a0 b0* + a1 b1*.
Buffer<double> inner_product(const SlotMatrix& a, const SlotMatrix& b) {
  auto sum = Buffer<double>::zeroed(a.shape().degree);
  for (std::size_t row = 0; row < a.shape().rows; ++row)
    multiply_adjoint_add_slots(sum, a(row).data(), b(row).data());
  return sum;
}

}  // namespace

SlotMatrix column_slots(const Field& field, const ShortMatrix& column, std::size_t shift) {
  SlotMatrix slots(shape_of(column));
  leading_bits(column, shift, slots.all());
  for (std::size_t row = 0; row < column.rows(); ++row) fft_of(field).forward(slots(row));
  return slots;
}

Buffer<double> squared_length(const SlotMatrix& column) { return inner_product(column, column); }

Projection::Projection(const Field& field, const SlotMatrix& onto)
    : field_(field), dual_(SlotMatrix::zeroed(onto.shape())) {
  const std::size_t degree = onto.shape().degree;
  const double scale = Fft::inverse_scale(degree);
  Buffer<double> reciprocal = squared_length(onto);
  exists_ = inverse_sqrt_slots(reciprocal);
  for (double& root : reciprocal.subspan(0, degree / 2)) root *= root * scale;
  for (std::size_t row = 0; row < onto.shape().rows; ++row)
    multiply_add_slots(dual_(row), onto(row).data(), reciprocal.data());
}

Buffer<double> Projection::coefficients(const SlotMatrix& column) const {
  Buffer<double> result = inner_product(column, dual_);
  fft_of(field_).inverse(result);
  return result;
}

}  // namespace postern::detail
