// Falcon's keys: h in 14 bits a coefficient, and f, g and F in two's complement.
// Timing: only verdicts follow a secret. A key in use has passed them all.
#include <optional>
#include <string>

#include "falcon/layout.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/detail/long_coefficients.hpp"
#include "postern/lattice/detail/ring_tables.hpp"
#include "postern/lattice/detail/slot_matrix.hpp"
#include "postern/signature/falcon.hpp"

namespace postern {
namespace {

using namespace detail::falcon;
using detail::concat;
using detail::declassified;

// The most negative value is left out, so the range is the same on both sides.
bool fits_field(const ShortMatrix& poly, std::size_t bits) {
  return declassified(detail::fits_in_bits(above(poly, -poly), bits - 1));
}

// Falcon's test of a key: the means of D = f f* + g g* and of q^2 / D over the slots, which are
// the squared lengths of the basis after Gram and Schmidt, are at most 1.17^2 q.
bool is_short_on_average(const Ring& ring, const ShortMatrix& f, const ShortMatrix& g) {
  const std::size_t slots = ring.degree() / 2;
  detail::SlotMatrix row({1, 2, ring.degree()});
  detail::leading_bits(beside(f, g), 0, row.all());
  for (const std::size_t col : {0, 1})
    detail::fft_of(detail::tables_of(ring).field()).forward(row(0, col));
  detail::SlotMatrix d = row.gram();

  double sum = 0;
  for (const double value : d(0).first(slots)) sum += value;
  detail::inverse_sqrt_slots(d(0));  // D > 0, since f has an inverse.
  double reciprocal_sum = 0;
  for (const double root : d(0).first(slots)) reciprocal_sum += root * root;

  const double q = ring.modulus().to_double();
  const double limit = 1.17 * 1.17 * q * static_cast<double>(slots);
  return declassified(sum <= limit) && declassified(q * q * reciprocal_sum <= limit);
}

// Why Falcon's format cannot hold the key. It leaves G out, but its readers keep G in bytes too.
std::optional<std::string> misfit(const Layout& layout, const Trapdoor& trapdoor) {
  const auto [f, g, big_f] = detail::ntru_secret_of(trapdoor);
  if (!fits_field(above(f, g), layout.small_bits))
    return concat("a coefficient of f or g does not fit ", layout.small_bits, " bits");
  if (!fits_field(detail::ntru_basis_of(trapdoor).col_range(1, 1), kBigBits))
    return concat("a coefficient of F or G does not fit ", kBigBits, " bits");
  if (!is_short_on_average(trapdoor.params().ring(), f, g))
    return "its basis is longer than 1.17 sqrt(q)";
  return std::nullopt;
}

void write_field(detail::BitWriter& bits, const ShortMatrix& poly, std::size_t width) {
  std::vector<std::int64_t> values = poly.to_int64();
  for (const std::int64_t value : values)
    bits.put(mirrored(static_cast<std::uint64_t>(value) & detail::low_mask(width), width), width);
  detail::wipe(values.data(), std::span(values).size_bytes());
}

ShortMatrix read_field(detail::BitReader& bits, std::size_t degree, std::size_t width,
                       std::string_view name) {
  const std::int64_t half = std::int64_t{1} << (width - 1);
  ShortMatrix poly = detail::fill_coefficients({1, 1, degree}, half, [&](auto values) {
    for (std::int64_t& value : values)
      value = (static_cast<std::int64_t>(mirrored(bits.get(width), width)) ^ half) - half;
  });
  if (!fits_field(poly, width))
    detail::throw_damaged(concat("a coefficient of ", name, " is ", -half,
                                 ", the most negative value, which Falcon forbids"));
  return poly;
}

// In: the key fits.
ByteVector secret_bytes(const Layout& layout, const Trapdoor& trapdoor) {
  const detail::NtruSecret secret = detail::ntru_secret_of(trapdoor);
  return framed(layout, Kind::signing_key, layout.bytes(Kind::signing_key), [&](auto& bits) {
    write_field(bits, secret.f, layout.small_bits);
    write_field(bits, secret.g, layout.small_bits);
    write_field(bits, secret.big_f, kBigBits);
  });
}

// The format has no room for the secret that keys the streams of signing, so that is a hash of the
// key.
SigningKey key_of(const Trapdoor& trapdoor, std::span<const std::byte> raw) {
  detail::SecretBytes<32> secret;
  detail::Shake256::for_purpose("falcon signing secret").field(raw).squeeze(secret.bytes);
  return {detail::kInternal, trapdoor, secret};
}

}  // namespace

// Nearly every draw fits, and one that does not is dropped whole.
SigningKey detail::generate_falcon_key(const TrapdoorParams& params, Rng& stream) {
  const Layout& layout = layout_of(params);
  while (true) {
    const Trapdoor trapdoor = generate_trapdoor(params, stream).trapdoor;
    if (!misfit(layout, trapdoor)) return key_of(trapdoor, secret_bytes(layout, trapdoor));
  }
}

ByteVector to_falcon_bytes(const VerifyingKey& key) {
  const Layout& layout = layout_of(key.params());
  const std::int64_t q = key.params().ring().modulus().to_int64();
  const std::vector<std::int64_t> h = key.public_matrix().col_range(1, 1).centred().to_int64();
  return framed(layout, Kind::verifying_key, layout.bytes(Kind::verifying_key), [&](auto& bits) {
    for (const std::int64_t value : h)
      bits.put(mirrored(static_cast<std::uint64_t>(value + (q & value >> 63)), kResidueBits),
               kResidueBits);
  });
}

ByteVector to_falcon_bytes(const SigningKey& key) {
  const Layout& layout = layout_of(key.params());
  const Trapdoor& trapdoor = key.trapdoor(detail::kInternal);
  if (const auto cause = misfit(layout, trapdoor))
    throw ParameterError(concat("Falcon's format cannot hold this key, since ", *cause,
                                "; keep it in postern's files, or generate another"));
  return secret_bytes(layout, trapdoor);
}

template <>
VerifyingKey from_falcon_bytes(const TrapdoorParams& params, Bytes bytes, std::string_view name) {
  const Layout& layout = layout_of(params);
  const std::int64_t q = params.ring().modulus().to_int64();
  return detail::naming(name, [&] {
    const ByteVector body = unframed(layout, Kind::verifying_key, bytes.span());
    detail::BitReader bits(body);
    const ShortMatrix h = detail::fill_coefficients({1, 1, layout.degree}, q - 1, [&](auto values) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = static_cast<std::int64_t>(mirrored(bits.get(kResidueBits), kResidueBits));
        if (values[i] >= q)
          detail::throw_damaged(
              concat("coefficient ", i, " of h is ", values[i], ", which is not under q = ", q));
      }
    });
    return VerifyingKey(detail::ntru_matrix(params, Matrix<>(params.ring(), h)));
  });
}

template <>
SigningKey from_falcon_bytes(const TrapdoorParams& params, Bytes bytes, std::string_view name) {
  const Layout& layout = layout_of(params);
  return detail::naming(name, [&] {
    const ByteVector body = unframed(layout, Kind::signing_key, bytes.span());
    detail::BitReader bits(body);
    ShortMatrix f = read_field(bits, layout.degree, layout.small_bits, "f");
    ShortMatrix g = read_field(bits, layout.degree, layout.small_bits, "g");
    ShortMatrix big_f = read_field(bits, layout.degree, kBigBits, "F");
    return key_of(
        detail::rebuild_ntru_trapdoor(params, std::move(f), std::move(g), std::move(big_f)),
        bytes.span());
  });
}

}  // namespace postern
