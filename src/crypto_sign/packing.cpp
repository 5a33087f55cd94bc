#include "packing.hpp"

#include <openssl/crypto.h>

#include <algorithm>

#include "postern/signature/files.hpp"
#include "postern/support/detail/declassify.hpp"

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
  return from_fields<FiatShamirSigningKey>(name_, packed);
}

FiatShamirSignature Packing<FiatShamir>::unpack_signature(ConstBytes packed) const {
  return from_bytes<FiatShamirSignature>(
      encode(Codec<FiatShamirSignature>::kKind, name_, FileForm::binary,
             [&](FieldWriter& out) { out.counted_bytes("packed", packed); }));
}

Packing<Gpv>::Packing(const CryptoSignSet& set)
    : params_(TrapdoorParams::named(set.name)),
      params_fields_(fields_of(params_)),
      secret_room_(set.secret_key_bytes - sizeof(Digest) - set.public_key_bytes - 1) {}

ByteVector Packing<Gpv>::pack(const VerifyingKey& key) const { return fields_of(key); }

// The trapdoor's code varies in length, and only this digest covers the secret for signing.
ByteVector Packing<Gpv>::pack(const SigningKey& key) const {
  ByteVector packed = with_length(fields_of(key), secret_room_);
  packed.resize(secret_room_ + sizeof(Digest));
  std::ranges::copy(sha256(std::span(packed).first(secret_room_)), packed.begin() + secret_room_);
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
  const ConstBytes covered = packed.first(secret_room_);
  const Digest digest = sha256(covered);
  // A damaged key is refused in the open.
  if (declassified(CRYPTO_memcmp(digest.data(), &packed[secret_room_], digest.size())) != 0)
    throw_damaged("its digest does not match");
  const std::optional fields = part_after_length(covered);
  if (!fields) throw_damaged("its length runs past its end");
  if (std::ranges::any_of(covered.subspan(kPrefixBytes + fields->size()),
                          [](std::byte byte) { return byte != std::byte{0}; }))
    throw_damaged("its padding is not zero");
  return unpack<SigningKey>(*fields);
}

Signature Packing<Gpv>::unpack_signature(ConstBytes packed) const {
  return unpack<Signature>(packed);
}

}  // namespace postern::detail
