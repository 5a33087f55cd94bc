#include "postern/lattice/field.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "postern/lattice/detail/grid.hpp"
#include "postern/lattice/ring.hpp"
#include "postern/support/detail/lazy.hpp"
#include "postern/support/detail/once.hpp"
#include "postern/support/error.hpp"

namespace postern {
namespace {

void require_same_degree(const FieldElement& a, const FieldElement& b) {
  if (a.spectrum(detail::kInternal).size() != b.spectrum(detail::kInternal).size() ||
      a.field().degree() != b.field().degree())
    throw ParameterError(detail::concat("field elements of degrees ", a.field().degree(), " and ",
                                        b.field().degree(), " do not match; use one field"));
}

// Each degree's table is kept, since it takes longer to build than a product that uses it.
detail::Handle<detail::Fft> shared_fft(std::size_t degree) {
  using Table = detail::Handle<detail::Fft>;
  using Tables = std::array<detail::Lazy<Table>, std::bit_width(kMaxDegree)>;
  detail::require_degree(degree);
  const Tables& tables = detail::once([] { return Tables(); });
  return tables[std::countr_zero(degree)].get([&] { return Table::make(degree); });
}

}  // namespace

Field::Field(std::size_t degree) : fft_(shared_fft(degree)), degree_(degree) {}

FieldElement Field::element(std::span<const double> coefficients) const {
  detail::require_coefficient_count({1, 1, degree_}, coefficients.size());
  FieldElement result(*this);
  std::ranges::copy(coefficients, result.spectrum_.begin());
  fft_->forward(result.spectrum_);
  return result;
}

FieldElement Field::constant(double value) const {
  FieldElement result(*this);
  std::fill_n(result.spectrum_.begin(), (degree_ + 1) / 2, value);
  return result;
}

FieldElement::FieldElement(const Field& field)
    : field_(field), spectrum_(detail::Buffer<double>::zeroed(field_.degree())) {}

FieldElement::FieldElement(detail::Internal, const Field& field, detail::ConstSpectrum spectrum)
    : FieldElement(field) {
  std::ranges::copy(spectrum, spectrum_.begin());
}

detail::ConstSpectrum FieldElement::spectrum(detail::Internal) const {
  if (spectrum_.size() == 0)
    throw StateError("this field element was moved from; use the one it moved to");
  return spectrum_;
}

std::vector<double> FieldElement::coefficients() const {
  FieldElement scaled = detail::Fft::inverse_scale(field_.degree()) * *this;
  detail::fft_of(field_).inverse(scaled.spectrum_);
  return {scaled.spectrum_.begin(), scaled.spectrum_.end()};
}

FieldElement FieldElement::adjoint() const {
  FieldElement result(field_);
  detail::multiply_adjoint_add_slots(result.spectrum_, field_.constant(1).spectrum_.data(),
                                     spectrum(detail::kInternal).data());
  return result;
}

FieldElement FieldElement::inverse() const {
  const FieldElement conjugate = adjoint();
  FieldElement inverse_magnitude = *this * conjugate;
  if (!detail::inverse_sqrt_slots(inverse_magnitude.spectrum_))
    throw ParameterError("this field element vanishes in a slot, so it has no inverse");
  return conjugate * inverse_magnitude * inverse_magnitude;
}

std::pair<FieldElement, FieldElement> FieldElement::split() const {
  if (field_.degree() == 1) throw ParameterError("a field element of degree 1 has no halves");
  Field half = field_;
  half.degree_ /= 2;
  std::pair halves{FieldElement(half), FieldElement(half)};
  detail::fft_of(field_).split(spectrum(detail::kInternal), halves.first.spectrum_,
                               halves.second.spectrum_);
  return halves;
}

FieldElement FieldElement::merge(const FieldElement& even, const FieldElement& odd) {
  require_same_degree(even, odd);
  Field whole = even.field_;
  whole.degree_ *= 2;
  FieldElement result(whole.degree_ <= detail::fft_of(whole).max_degree() ? whole
                                                                          : Field(whole.degree_));
  detail::fft_of(result.field_).merge(even.spectrum_, odd.spectrum_, result.spectrum_);
  return result;
}

FieldElement& FieldElement::add_scaled(const FieldElement& other, double scale) {
  require_same_degree(*this, other);
  detail::add_scaled(spectrum_, other.spectrum_.data(), scale);
  return *this;
}

FieldElement operator*(const FieldElement& a, const FieldElement& b) {
  require_same_degree(a, b);
  FieldElement result(a.field_);
  detail::multiply_add_slots(result.spectrum_, a.spectrum_.data(), b.spectrum_.data());
  return result;
}

}  // namespace postern
