#include <algorithm>
#include <bit>
#include <optional>

#include "fiat_shamir/keys.hpp"
#include "fiat_shamir/wire.hpp"
#include "postern/support/detail/bits.hpp"

namespace postern::detail {
namespace {

std::size_t modulus_bits(const FiatShamirParams& params) {
  return std::bit_width(static_cast<std::uint64_t>(params.modulus()));
}

// Two's complement of this width holds every coefficient that key generation can draw.
std::size_t secret_bits(const ParameterSet& set) {
  if (const auto* tesla = std::get_if<RingTeslaSet>(&set.family))
    return std::bit_width(static_cast<std::uint32_t>(14 * tesla->stddev)) + 1;
  const auto* bliss = std::get_if<BlissSet>(&set.family);
  return bliss != nullptr && bliss->twos != 0 ? 3 : 2;
}

template <class Read>
FiatShamir::Polynomials read_polynomials(Names names, const Read& read) {
  FiatShamir::Polynomials polynomials;
  for (const std::string_view name : names) {
    const Buffer<std::int64_t> words = read(name);
    polynomials.emplace_back(words.begin(), words.end());
  }
  return polynomials;
}

FiatShamirSigningKey checked_key(const FiatShamirParams& params, Buffer<std::int32_t> secret,
                                 const std::optional<Digest>& digest, KeyTests tests) {
  const auto key = complete_key(params, std::move(secret), tests);
  if (!key) throw_damaged(concat("its secret does not meet the conditions of ", params.name()));
  if (digest && state_of(key->verifying_key()).digest != *digest)
    throw_damaged("its secret does not give its public key");
  return *key;
}

}  // namespace

void Codec<FiatShamirVerifyingKey>::write(FieldWriter& out, const FiatShamirVerifyingKey& key) {
  const FiatShamirParams& params = key.params();
  const FiatShamir::Polynomials polynomials = key.polynomials();
  for (std::size_t i = 0; i < polynomials.size(); ++i)
    out.word_residues(params.key_names()[i], modulus_bits(params), polynomials[i]);
}

FiatShamirVerifyingKey Codec<FiatShamirVerifyingKey>::read(FieldReader& in,
                                                           std::string_view scheme) {
  const auto params = FiatShamirParams::named(scheme);
  return {params, read_polynomials(params.key_names(), [&](std::string_view name) {
            return in.word_residues(name, params.degree(), modulus_bits(params));
          })};
}

// The binary form has a fixed width, since the length of a shorter code would tell of the key.
// The public key's digest exposes damage that leaves some other valid key.
void Codec<FiatShamirSigningKey>::write(FieldWriter& out, const FiatShamirSigningKey& key) {
  const ParameterSet& set = set_of(key.params());
  const std::int64_t offset = out.is_json() ? 0 : 1 << (secret_bits(set) - 1);
  const std::int32_t* next = state_of(key).values.data();
  Buffer<std::int64_t> values(set.degree);
  for (const std::string_view name : Layout::of(set).secret) {
    for (std::int64_t& value : values) value = *next++ + offset;
    if (out.is_json()) {
      out.word_shorts(name, values);
    } else {
      out.word_residues(name, secret_bits(set), values);
    }
  }
  out.bytes("public_key_digest", state_of(key.verifying_key()).digest);
}

FiatShamirSigningKey Codec<FiatShamirSigningKey>::read(FieldReader& in, std::string_view scheme) {
  const auto params = FiatShamirParams::named(scheme);
  const ParameterSet& set = set_of(params);
  const std::size_t bits = secret_bits(set);
  const std::int64_t half = 1 << (bits - 1);
  const std::int64_t offset = in.is_json() ? 0 : half;
  Buffer<std::int32_t> secret(Layout::of(set).secret.size() * set.degree);
  std::int32_t* next = secret.data();
  for (const std::string_view name : Layout::of(set).secret) {
    const Buffer<std::int64_t> values =
        in.is_json() ? in.word_shorts(name, set.degree) : in.word_residues(name, set.degree, bits);
    std::int64_t excess = 0;
    for (const std::int64_t value : values) {
      excess |= (value - offset + half) >> bits;
      *next++ = static_cast<std::int32_t>(value - offset);
    }
    if (excess != 0) throw_damaged(concat("field ", quote(name), " holds too large a value"));
  }
  // Another program's key has the polynomials alone.
  std::optional<Digest> digest;
  if (!in.is_json() || in.has_optional("public_key_digest"))
    in.bytes("public_key_digest", digest.emplace());
  return checked_key(params, std::move(secret), digest, KeyTests::all);
}

FiatShamirSigningKey unpack_signing_key(const FiatShamirParams& params,
                                        std::span<const std::byte> fields) {
  const std::size_t bits = secret_bits(set_of(params));
  Buffer<std::int32_t> secret(Layout::of(set_of(params)).secret.size() * params.degree());
  Digest digest;
  if (fields.size() != secret.size() * bits / 8 + digest.size())
    throw_damaged("its length is wrong");
  BitReader reader(fields);
  for (std::int32_t& value : secret)
    value = static_cast<std::int32_t>(reader.get(bits)) - (1 << (bits - 1));
  std::ranges::copy(fields.last(digest.size()), digest.begin());
  return checked_key(params, std::move(secret), digest, KeyTests::quick);
}

void Codec<FiatShamirSignature>::write(FieldWriter& out, const FiatShamirSignature& signature) {
  const FiatShamirParams& params = signature.params();
  if (out.is_json()) {
    const FiatShamir::Polynomials polynomials = signature.polynomials();
    for (std::size_t i = 0; i < polynomials.size(); ++i)
      out.word_shorts(params.signature_names()[i], polynomials[i]);
    return;
  }
  std::array<std::byte, kMostPackedBytes> room;
  const auto packed = pack_signature(set_of(params), signature.values(kInternal), room);
  out.number("length", packed.size());
  out.bytes("packed", packed);
}

FiatShamirSignature Codec<FiatShamirSignature>::read(FieldReader& in, std::string_view scheme) {
  const auto params = FiatShamirParams::named(scheme);
  if (in.is_json())
    return {params, read_polynomials(params.signature_names(), [&](std::string_view name) {
              return in.word_shorts(name, params.degree());
            })};
  std::array<std::byte, kMostPackedBytes> room;
  const auto packed = std::span(room).first(in.number_in("length", 0, room.size()));
  in.bytes("packed", packed);
  Buffer<std::int32_t> values(params.signature_names().size() * params.degree());
  unpack_signature(set_of(params), packed, values);
  return {std::move(values), params};
}

}  // namespace postern::detail
