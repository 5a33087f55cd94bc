#include "packing.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "postern/lattice/blocks.hpp"
#include "postern/signature/files.hpp"
#include "postern/support/detail/bit_stream.hpp"
#include "postern/support/detail/declassify.hpp"
#include "postern/trapdoor/trap_gen.hpp"

namespace postern::detail {
namespace {

// The binary form, less the magic, length, version, kind and scheme before the fields, and the
// checksum after them. A label is short enough for its length to take one byte.
template <class T>
ByteVector fields_of(const T& object) {
  constexpr std::size_t kFixedHeadBytes = 6 + 6 + 1;
  constexpr std::size_t kChecksumBytes = 8;
  const ByteVector file = to_bytes(object);
  const std::size_t head =
      kFixedHeadBytes + 1 + Codec<T>::kKind.size() + 1 + Codec<T>::scheme(object).size();
  return {file.begin() + head, file.end() - kChecksumBytes};
}

template <class T>
T from_fields(std::string_view scheme, ConstBytes fields) {
  return from_bytes<T>(encode(Codec<T>::kKind, scheme, FileForm::binary,
                              [&](FieldWriter& out) { out.bytes("fields", fields); }));
}

// Row by row, each coefficient as a little-endian Word. In: they fit.
template <class Word>
void append_coefficients(ByteVector& packed, const ShortMatrix& matrix) {
  std::vector<std::int64_t> values = matrix.to_int64();
  const WipedVector<Word> words(values.begin(), values.end());
  wipe(values.data(), std::span(values).size_bytes());
  append(packed, std::as_bytes(std::span(words)));
}

template <class Word>
ShortMatrix read_coefficients(ConstBytes packed, const Shape& shape, std::int64_t bound) {
  WipedVector<Word> words(shape.size());
  std::memcpy(words.data(), packed.data(), std::span(words).size_bytes());
  std::int64_t outside = 0;
  ShortMatrix matrix = fill_coefficients(shape, bound, [&](std::span<std::int64_t> values) {
    std::ranges::copy(words, values.begin());
    for (const std::int64_t value : values) outside |= (bound - value) | (bound + value);
  });
  if (declassified(outside < 0))
    throw_damaged("its trapdoor has a coefficient too large for its set");
  return matrix;
}

ByteVector pack_gadget(const Trapdoor& trapdoor) {
  ByteVector packed;
  append(packed, trapdoor.public_matrix().seed(kInternal).value());
  append_coefficients<std::int8_t>(packed, trapdoor.reveal());
  return packed;
}

Trapdoor unpack_gadget(const TrapdoorParams& params, ConstBytes packed) {
  Seed seed;
  std::ranges::copy(packed.first(seed.size()), seed.begin());
  const Shape shape = trapdoor_shape(params);
  const std::int64_t bound = bound_for_cap(shape, params.trapdoor_cap()).to_int64();
  return rebuild_trapdoor(
      params, seed, read_coefficients<std::int8_t>(packed.subspan(seed.size()), shape, bound));
}

// F can pass 127, so f, g and F take two bytes a coefficient.
ByteVector pack_ntru(const Trapdoor& trapdoor) {
  const auto [f, g, big_f] = ntru_secret_of(trapdoor);
  ByteVector packed;
  append_coefficients<std::int16_t>(packed, above(f, g, big_f));
  return packed;
}

Trapdoor unpack_ntru(const TrapdoorParams& params, ConstBytes packed) {
  const ShortMatrix all =
      read_coefficients<std::int16_t>(packed, {3, 1, params.ring().degree()}, INT16_MAX);
  return rebuild_ntru_trapdoor(params, all.entry(0), all.entry(1), all.entry(2));
}

}  // namespace

ByteVector with_length(ConstBytes part, std::size_t room) {
  if (kPrefixBytes + part.size() > room)
    throw ParameterError(concat(part.size(), " bytes and their length do not fit in ", room));
  ByteVector bytes(kPrefixBytes + part.size());
  write_length(bytes.data(), part.size());
  std::ranges::copy(part, bytes.begin() + kPrefixBytes);
  return bytes;
}

ByteVector Packing<FiatShamir>::pack(const FiatShamirVerifyingKey& key) const {
  return fields_of(key);
}

ByteVector Packing<FiatShamir>::pack(const FiatShamirSigningKey& key) const {
  return fields_of(key);
}

// The file's own length goes, since sm has one. The last byte of a number is the one under 128.
ByteVector Packing<FiatShamir>::pack(const FiatShamirSignature& signature) const {
  const ByteVector fields = fields_of(signature);
  const auto last =
      std::ranges::find_if(fields, [](std::byte byte) { return byte < std::byte{128}; });
  return {last + 1, fields.end()};
}

FiatShamirVerifyingKey Packing<FiatShamir>::unpack_verifying_key(ConstBytes packed) const {
  return from_fields<FiatShamirVerifyingKey>(name_, packed);
}

// The fields end with the public key's digest, which a change to any of their bytes breaks.
FiatShamirSigningKey Packing<FiatShamir>::unpack_signing_key(ConstBytes packed) const {
  return detail::unpack_signing_key(params(), packed);
}

FiatShamirSignature Packing<FiatShamir>::unpack_signature(ConstBytes packed) const {
  return from_bytes<FiatShamirSignature>(
      encode(Codec<FiatShamirSignature>::kKind, name_, FileForm::binary,
             [&](FieldWriter& out) { out.counted_bytes("packed", packed); }));
}

Packing<Gpv>::Packing(const CryptoSignSet& set)
    : params_(TrapdoorParams::named(set.name)), params_fields_(fields_of(params_)) {}

ByteVector Packing<Gpv>::pack(const VerifyingKey& key) const { return fields_of(key); }

// Every signature loads this, so unlike a file it gives each coefficient of the trapdoor a fixed
// width, and reading it follows no secret. Only the digest at its end covers the secret for
// signing.
ByteVector Packing<Gpv>::pack(const SigningKey& key) const {
  const Trapdoor& trapdoor = key.trapdoor(kInternal);
  ByteVector packed = is_ntru(params_) ? pack_ntru(trapdoor) : pack_gadget(trapdoor);
  append(packed, key.secret(kInternal).bytes);
  append(packed, sha256(packed));
  return packed;
}

ByteVector Packing<Gpv>::pack(const Signature& signature) const { return fields_of(signature); }

// Other parameters are refused unread, so they can ask for neither time nor memory.
template <class T>
T Packing<Gpv>::unpack(ConstBytes fields) const {
  if (!as_text(fields).starts_with(as_text(params_fields_)))
    throw_damaged("its parameters are not those of its set");
  return from_fields<T>(stored_name(params_), fields);
}

VerifyingKey Packing<Gpv>::unpack_verifying_key(ConstBytes packed) const {
  return unpack<VerifyingKey>(packed);
}

SigningKey Packing<Gpv>::unpack_signing_key(ConstBytes packed) const {
  const ConstBytes covered = packed.first(packed.size() - sizeof(Digest));
  const Digest digest = sha256(covered);
  // A damaged key is refused in the open, here and below.
  if (declassified(CRYPTO_memcmp(digest.data(), &packed[covered.size()], digest.size())) != 0)
    throw_damaged("its digest does not match");
  SecretBytes<32> secret;
  std::ranges::copy(covered.last(secret.bytes.size()), secret.bytes.begin());
  const ConstBytes trapdoor = covered.first(covered.size() - secret.bytes.size());
  return {kInternal,
          is_ntru(params_) ? unpack_ntru(params_, trapdoor) : unpack_gadget(params_, trapdoor),
          secret};
}

Signature Packing<Gpv>::unpack_signature(ConstBytes packed) const {
  return unpack<Signature>(packed);
}

VerifyingKey Packing<Falcon>::unpack_verifying_key(ConstBytes packed) const {
  return from_falcon_bytes<VerifyingKey>(params_, packed);
}

// It needs no digest: a change to f, g or F breaks the key's equation, or gives another pk.
SigningKey Packing<Falcon>::unpack_signing_key(ConstBytes packed) const {
  return from_falcon_bytes<SigningKey>(params_, packed);
}

// With the compact form too, anyone could make a second signed message from a first.
Signature Packing<Falcon>::unpack_signature(ConstBytes packed) const {
  if (packed.size() != padded_bytes_)
    throw_damaged("its signature does not have the padded length");
  return from_falcon_bytes<Signature>(params_, packed);
}

}  // namespace postern::detail
