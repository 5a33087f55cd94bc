#include "carrier.hpp"

#include <algorithm>

#include "postern/lattice/detail/real_coefficients.hpp"
#include "postern/lattice/switch_modulus.hpp"
#include "postern/pke/detail/registry.hpp"

namespace postern::detail {
namespace {

constexpr std::string_view kField = "carrier";

const SchemeFacts& facts_of(const EncryptionSetting& setting) { return entry_of(setting).facts; }

Ring carrier_ring(const Ring& ring) { return message_cols(ring) == 1 ? ring : message_ring(ring); }

}  // namespace

Poly<> as_sent(const EncryptionSetting& setting, const Poly<>& carrier) {
  Poly<> used = only_places(carrier, facts_of(setting).code);
  const std::optional<Ring>& rounded = setting.rounded_ring(kInternal);
  return rounded ? switch_modulus(switch_modulus(used, *rounded), carrier.ring()) : std::move(used);
}

std::size_t residue_bits(const Ring& ring) {
  std::size_t bits = 0;
  for (const Integer& modulus : ring.moduli()) bits += (modulus - 1).bit_length();
  return bits;
}

std::size_t stored_carrier_bits(const EncryptionSetting& setting) {
  const SchemeFacts& facts = facts_of(setting);
  return places_of(facts.code).count * facts.carrier_bits.value_or(residue_bits(setting.ring()));
}

void write_carrier(FieldWriter& out, const EncryptionSetting& setting, const Poly<>& carrier) {
  const SchemeFacts& facts = facts_of(setting);
  const CodePlaces places = places_of(facts.code);
  const std::optional<Ring>& rounded = setting.rounded_ring(kInternal);
  if (!rounded)
    return write_residues(out, kField,
                          low_coefficients(carrier, places.count, message_ring(setting.ring())));
  Buffer<double> values(rounded->degree());
  residues_to_doubles(switch_modulus(carrier, *rounded), values);
  Buffer<std::int64_t> words(places.count);
  std::ranges::transform(values.subspan(places.first, places.count), words.begin(),
                         [](double value) { return static_cast<std::int64_t>(value); });
  out.word_residues(kField, facts.carrier_bits.value(), words);
}

Poly<> read_carrier(FieldReader& in, const EncryptionSetting& setting) {
  const SchemeFacts& facts = facts_of(setting);
  const CodePlaces places = places_of(facts.code);
  const Ring ring = carrier_ring(setting.ring());
  const std::optional<Ring>& rounded = setting.rounded_ring(kInternal);
  if (!rounded)
    return Poly<>(
        low_coefficients(read_residues(in, kField, message_ring(ring), 1, 1), places.count, ring));
  auto words = Buffer<std::int64_t>::zeroed(ring.degree());
  std::ranges::copy(in.word_residues(kField, places.count, facts.carrier_bits.value()),
                    &words[places.first]);
  return switch_modulus(Poly<>(*rounded, std::span<const std::int64_t>(words)), ring);
}

}  // namespace postern::detail
