// Between the library's objects and pk, sk and sm, by docs/formats.md and with no code of the C
// interface.
#pragma once

#include <openssl/sha.h>

#include <string>
#include <string_view>

#include "crypto_sign/calls.hpp"
#include "helpers/stored.hpp"
#include "postern/signature/fiat_shamir.hpp"
#include "postern/signature/files.hpp"

namespace postern::test {

inline bool is_gpv(const CryptoSignSet& set) { return set.name.starts_with("gpv"); }

inline std::string prefixed(const std::string& part) {
  return std::string{static_cast<char>(part.size() % 256), static_cast<char>(part.size() / 256)} +
         part;
}

inline std::size_t prefix_of(std::string_view bytes) {
  return static_cast<unsigned char>(bytes.at(0)) + 256 * static_cast<unsigned char>(bytes.at(1));
}

template <class T>
std::string fields_in_file(const CryptoSignSet& set, const T& object) {
  const std::string file = stored(object);
  const std::size_t start = file.find(set.name) + set.name.size();
  return file.substr(start, file.size() - start - kChecksumBytes);
}

template <class T>
T with_envelope(const CryptoSignSet& set, const std::string& fields) {
  std::string file("\x89PSTRN\0\0\0\0\0\0\1", 13);
  for (const std::string_view label : {detail::Codec<T>::kKind, set.name})
    (file += static_cast<char>(label.size())) += label;
  return loaded<T>(resealed(file + fields + std::string(kChecksumBytes, '\0')));
}

// What a GPV sk holds before pk.
inline std::string sealed_secret(std::string secret) {
  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest);
  return secret.append(std::begin(digest), std::end(digest));
}

template <class Key>
KeyPair laid_out(const CryptoSignSet& set, const Key& key) {
  const std::string pk = fields_in_file(set, key.verifying_key());
  std::string secret;
  if constexpr (std::is_same_v<Key, SigningKey>) {
    const Trapdoor& trapdoor = key.trapdoor(detail::kInternal);
    secret = as_text(trapdoor.public_matrix().seed(detail::kInternal).value());
    for (const std::int64_t value : trapdoor.reveal().to_int64())
      secret += static_cast<char>(value);
    secret = sealed_secret(secret.append(as_text(key.secret(detail::kInternal).bytes)));
  } else {
    secret = fields_in_file(set, key);
  }
  return {pk, secret + pk + static_cast<char>(set.set_byte)};
}

template <class Key>
Key key_in(const CryptoSignSet& set, const std::string& sk) {
  const std::size_t pk_start = sk.size() - 1 - set.public_key_bytes;
  if constexpr (std::is_same_v<Key, SigningKey>) {
    const auto params = TrapdoorParams::named(set.name);
    detail::Seed seed;
    detail::SecretBytes<32> secret;
    sk.copy(reinterpret_cast<char*>(seed.data()), 32);
    sk.copy(reinterpret_cast<char*>(secret.bytes.data()), 32, pk_start - 64);
    const auto* bytes = reinterpret_cast<const signed char*>(sk.data());
    const std::vector<std::int64_t> values(bytes + 32, bytes + pk_start - 64);
    const ShortMatrix t(params.ring().degree(), params.trapdoor_rows(), params.trapdoor_cols(),
                        values);
    return {detail::kInternal, detail::rebuild_trapdoor(params, seed, t), secret};
  } else {
    return with_envelope<Key>(set, sk.substr(0, pk_start));
  }
}

// A Fiat-Shamir signature has 128 to 16,383 bytes, so in a file its length takes two.
template <class Signature>
std::string signed_message(const CryptoSignSet& set, const Signature& signature,
                           const std::string& message) {
  return prefixed(fields_in_file(set, signature).substr(is_gpv(set) ? 0 : 2)) + message;
}

template <class Signature>
Signature signature_in(const CryptoSignSet& set, const std::string& sm) {
  const std::size_t size = prefix_of(sm);
  const std::string number{static_cast<char>(size % 128 + 128), static_cast<char>(size / 128)};
  return with_envelope<Signature>(set, (is_gpv(set) ? "" : number) + sm.substr(2, size));
}

}  // namespace postern::test
