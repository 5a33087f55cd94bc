// The checks of an NTRU basis. Each verdict is declassified: a key in use has passed them all, and
// a draw that fails one is dropped.
#include "ntru/basis.hpp"

#include <bit>

#include "ntru/completion.hpp"
#include "ntru/projection.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/detail/long_coefficients.hpp"
#include "postern/lattice/detail/ring_tables.hpp"
#include "postern/lattice/inverse.hpp"
#include "postern/support/detail/declassify.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

// In: no value is NaN.
bool all_within(std::span<const double> values, double low, double high) {
  std::uint64_t signs = 0;
  for (const double value : values)
    signs |= std::bit_cast<std::uint64_t>(value - low) | std::bit_cast<std::uint64_t>(high - value);
  return declassified(signs >> 63) == 0;
}

// Gives the polynomial the bound of a basis, if it keeps to that.
[[nodiscard]] bool narrow(ShortMatrix& poly, const Ring& ring) {
  const std::size_t bits = ntru_coefficient_bits(ring);
  if (!declassified(fits_in_bits(poly, bits))) return false;
  poly = with_bound(std::move(poly), Integer(1) << bits);
  return true;
}

std::string too_long(std::string_view name, const Ring& ring) {
  return concat("a coefficient of ", name, " reaches 2^", ntru_coefficient_bits(ring),
                ", which is too long for q = ", ring.modulus());
}

[[noreturn]] void refuse(std::string_view cause) {
  throw ParameterError(concat("this is no NTRU key: ", cause, "; use an intact key of this ring"));
}

// In: q divides f G - g F, as it does for G = h F. Then it is q if every slot is within q / 2 of
// that, since no coefficient exceeds the largest slot. Slots are under 2^16 sqrt(q), so the doubles
// err by under q / 2^10.
bool has_determinant(double q, const SlotMatrix& small, const SlotMatrix& big) {
  const std::size_t degree = small.shape().degree;
  auto excess = Buffer<double>::zeroed(degree);
  multiply_add_slots(excess, small(1).data(), big(0).data());
  for (double& real_part : excess.subspan(0, degree / 2)) real_part += q;
  for (double& value : excess) value = -value;
  multiply_add_slots(excess, small(0).data(), big(1).data());
  return all_within(excess, -q / 4, q / 4);
}

// In: the determinant is q. That keeps D over q / 2^33, so L is finite.
bool is_reduced(const Field& field, const SlotMatrix& small, const SlotMatrix& big) {
  constexpr double kLimit = 1 + 0x1p-30;  // Exactly 1 passes, however it is rounded.
  return all_within(Projection(field, small).coefficients(big), -kLimit, kLimit);
}

}  // namespace

std::size_t ntru_coefficient_bits(const Ring& ring) {
  return (ring.modulus().bit_length() + 1) / 2 + 4;
}

std::optional<Poly<>> ntru_quotient(const Ring& ring, const ShortMatrix& f, const ShortMatrix& g) {
  const std::optional<Poly<>> inverse = try_inverse(Poly<>(Matrix<>(ring, f)));
  if (!inverse) return std::nullopt;
  return Poly<>(declassified(inverse->matrix() * g));  // It is the public key.
}

std::variant<NtruKey, std::string> complete_ntru_key(Poly<> h, ShortMatrix f, ShortMatrix g,
                                                     ShortMatrix big_f) {
  const Ring ring = h.ring();
  if (!narrow(big_f, ring)) return too_long("F", ring);
  ShortMatrix big_g = (h.matrix() * big_f).centred();
  if (!narrow(big_g, ring))
    return concat("f G - g F is not q for any short G, since ", too_long("h F", ring));

  const Field& field = tables_of(ring).field();
  const SlotMatrix small = column_slots(field, above(f, g));
  const SlotMatrix big = column_slots(field, above(big_f, big_g));
  if (!has_determinant(ring.modulus().to_double(), small, big))
    return concat("f G - g F is not q = ", ring.modulus());
  if (!is_reduced(field, small, big))
    return "(F, G) is not reduced, since a coefficient of (F f* + G g*) / (f f* + g g*) exceeds 1";
  return NtruKey{std::move(h), {std::move(f), std::move(g), std::move(big_f), std::move(big_g)}};
}

NtruKey ntru_key_of(const Ring& ring, ShortMatrix f, ShortMatrix g, ShortMatrix big_f) {
  const Shape shape{1, 1, ring.degree()};
  for (const auto& [name, poly] : {std::pair{"f", &f}, {"g", &g}, {"F", &big_f}}) {
    if (shape_of(*poly) != shape) refuse(concat(name, " is ", shape_of(*poly), ", not ", shape));
    if (!narrow(*poly, ring)) refuse(too_long(name, ring));
  }
  std::optional<Poly<>> h = ntru_quotient(ring, f, g);
  if (!h) refuse(concat("f has no inverse modulo ", ring.modulus()));
  auto key = complete_ntru_key(std::move(*h), std::move(f), std::move(g), std::move(big_f));
  if (const auto* cause = std::get_if<std::string>(&key)) refuse(*cause);
  return std::get<NtruKey>(std::move(key));
}

bool is_good(const ShortMatrix& f, const ShortMatrix& g, const Ring& ring, double cap) {
  const ShortMatrix column = above(f, g);
  require_same_shape(shape_of(column), {2, 1, ring.degree()});
  if (!declassified(fits_in_bits(column, kLeadingBits))) return false;
  const Buffer<double> d = squared_length(column_slots(tables_of(ring).field(), column));
  const double least_root = ring.modulus().to_double() / cap;
  return all_within(d.subspan(0, ring.degree() / 2), least_root * least_root, cap * cap);
}

}  // namespace postern::detail
