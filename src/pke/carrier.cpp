#include "carrier.hpp"

#include <algorithm>

#include "postern/lattice/detail/long_coefficients.hpp"
#include "postern/math/detail/word.hpp"
#include "postern/pke/detail/registry.hpp"

namespace postern::detail {
namespace {

constexpr std::string_view kField = "carrier";
constexpr std::size_t kMostRoundedModulusBits = 50;
static_assert(kMostRoundedModulusBits + kMostCarrierBits + 1 < 64);

const SchemeFacts& facts_of(const EncryptionSetting& setting) { return entry_of(setting).facts; }

Ring carrier_ring(const Ring& ring) { return message_cols(ring) == 1 ? ring : message_ring(ring); }

// These two give what switch_modulus would, at the code's places alone and in single words. Its
// limbs would take a quarter of a decapsulation.

// round(2^bits c / q) mod 2^bits.
Buffer<std::int64_t> compress(const SchemeFacts& facts, const Poly<>& carrier) {
  const auto [first, count] = places_of(facts.code);
  const std::size_t bits = facts.carrier_bits.value();
  const Divisor q(static_cast<Word>(carrier.ring().modulus().to_int64()));
  Buffer<double> centred(carrier.ring().degree());
  leading_bits(carrier.centred(), 0, centred);
  Buffer<std::int64_t> sent(count);
  std::ranges::transform(centred.subspan(first, count), sent.begin(), [=](double value) {
    const Word c = static_cast<Word>(static_cast<std::int64_t>(value)) + q.value();
    const Word nearest = q.divide((c << bits) + q.value() / 2).quotient;
    return static_cast<std::int64_t>(nearest & ((Word{1} << bits) - 1));
  });
  return sent;
}

// round(q sent / 2^bits), which differs for each value since 2^bits <= q.
Poly<> expand(const SchemeFacts& facts, const Buffer<std::int64_t>& sent, const Ring& ring) {
  const std::size_t bits = facts.carrier_bits.value();
  const std::int64_t q = ring.modulus().to_int64();
  const auto fill = [&](std::span<std::int64_t> out) {
    std::ranges::fill(out, 0);
    std::ranges::transform(sent, &out[places_of(facts.code).first],
                           [=](std::int64_t value) { return ((2 * q * value >> bits) + 1) >> 1; });
  };
  return Poly<>(Matrix<>(ring, fill_coefficients({1, 1, ring.degree()}, q - 1, fill)));
}

}  // namespace

void require_carrier_ring(const SchemeFacts& facts, const Ring& ring) {
  if (facts.code == MessageCode::hadamard) require_hadamard_ring(ring);
  if (facts.carrier_bits &&
      (ring.moduli().size() != 1 || ring.modulus() < Integer(1) << *facts.carrier_bits ||
       ring.modulus().bit_length() > kMostRoundedModulusBits))
    throw ParameterError(concat("a carrier in the ring (", ring, ") cannot be rounded to ",
                                *facts.carrier_bits, " bits; choose one modulus from 2^",
                                *facts.carrier_bits, " to under 2^", kMostRoundedModulusBits));
}

Poly<> as_sent(const EncryptionSetting& setting, const Poly<>& carrier) {
  const SchemeFacts& facts = facts_of(setting);
  if (!facts.carrier_bits) return only_places(carrier, facts.code);
  require_same_ring(carrier_ring(setting.ring()), carrier.ring());
  return expand(facts, compress(facts, carrier), carrier.ring());
}

std::size_t stored_carrier_bits(const EncryptionSetting& setting) {
  const SchemeFacts& facts = facts_of(setting);
  return places_of(facts.code).count * facts.carrier_bits.value_or(residue_bits(setting.ring()));
}

// Only the plain code is ever sent whole.
void write_carrier(FieldWriter& out, const EncryptionSetting& setting, const Poly<>& carrier) {
  const SchemeFacts& facts = facts_of(setting);
  if (facts.carrier_bits)
    return out.word_residues(kField, *facts.carrier_bits, compress(facts, carrier));
  const Ring sent = message_ring(setting.ring());
  write_residues(out, kField, low_coefficients(carrier, sent.degree(), sent));
}

Poly<> read_carrier(FieldReader& in, const EncryptionSetting& setting) {
  const SchemeFacts& facts = facts_of(setting);
  const std::size_t count = places_of(facts.code).count;
  const Ring ring = carrier_ring(setting.ring());
  if (facts.carrier_bits)
    return expand(facts, in.word_residues(kField, count, *facts.carrier_bits), ring);
  return Poly<>(low_coefficients(read_residues(in, kField, message_ring(ring), 1, 1), count, ring));
}

}  // namespace postern::detail
