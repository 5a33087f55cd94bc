#include "gadget/state.hpp"
#include "postern/trapdoor/detail/truncated_gadget.hpp"

namespace postern::detail {

TruncatedGadget::Digits TruncatedGadget::sample_preimage(const Matrix<>& column, Rng& rng,
                                                         GadgetMethod method,
                                                         Precision precision) const {
  ShortMatrix z = whole_->sample_preimage(column, rng, method, precision);
  if (dropped_ == 0) return {std::move(z), std::nullopt};
  const std::size_t digits = whole_->digits();
  // Those digits of each row's g.
  const auto gather = [&](std::size_t first, std::size_t count) -> ShortMatrix {
    Grid part({column.rows() * count, 1, z.degree()}, grid_of(z).limbs());
    for (std::size_t row = 0; row < column.rows(); ++row)
      assign(part.rows(row * count, count), grid_of(z).rows(row * digits + first, count));
    return {std::move(part), bound_of(z)};
  };
  ShortMatrix low = gather(dropped_ - 1, 1);
  for (std::size_t i = dropped_ - 1; i-- > 0;) low = whole_->base() * low + gather(i, 1);
  return {gather(dropped_, digits - dropped_), std::move(low)};
}

Matrix<> TruncatedGadget::operator*(const ShortMatrix& z) const {
  Grid product = zero_residues(whole_->ring(), z.rows() / (whole_->digits() - dropped_), z.cols());
  whole_->state(kInternal).add_product(product, view_of(z), dropped_);
  return {whole_->ring(), std::move(product)};
}

Matrix<> TruncatedGadget::after(const Matrix<>& h) const {
  if (dropped_ == 0) return h * *whole_;
  const std::size_t kept = whole_->digits() - dropped_;
  return h * added_to(Matrix<>(whole_->ring(), h.cols(), h.cols() * kept));
}

Matrix<> TruncatedGadget::added_to(Matrix<> matrix) const {
  const std::size_t first_col = matrix.cols() - matrix.rows() * (whole_->digits() - dropped_);
  Grid sum = grid_of(std::move(matrix));
  whole_->state(kInternal).add_matrix(sum, first_col, dropped_);
  return {whole_->ring(), std::move(sum)};
}

}  // namespace postern::detail

postern::Matrix<> postern::TrapdoorParams::gadget_matrix() const {
  return detail::TruncatedGadget(*this).added_to(Matrix<>(ring(), rank(), trapdoor_cols()));
}
