// Between the library's objects and pk, sk and sm, by docs/formats.md and with no code of the C
// interface.
#pragma once

#include <openssl/sha.h>

#include <string>
#include <string_view>

#include "crypto_sign/calls.hpp"
#include "helpers/stored.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/signature/falcon.hpp"
#include "postern/signature/fiat_shamir.hpp"
#include "postern/signature/files.hpp"

namespace postern::test {

inline bool is_gpv(const CryptoSignSet& set) { return set.set_byte >= 128; }
inline bool is_ntru(const CryptoSignSet& set) { return set.name.starts_with("ntru"); }
inline bool is_falcon(const CryptoSignSet& set) { return set.name.starts_with("falcon"); }

inline std::string raw_falcon(const auto& object) {
  return std::string(as_text(to_falcon_bytes(object)));
}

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
  const auto joined = [&](const std::string& secret, const std::string& pk) {
    return KeyPair{pk, secret + pk + static_cast<char>(set.set_byte)};
  };
  std::string secret;
  if constexpr (std::is_same_v<Key, SigningKey>) {
    if (is_falcon(set)) return joined(raw_falcon(key), raw_falcon(key.verifying_key()));
    const Trapdoor& trapdoor = key.trapdoor(detail::kInternal);
    if (is_ntru(set)) {
      const auto [f, g, big_f] = detail::ntru_secret_of(trapdoor);
      for (const std::int64_t value : above(f, g, big_f).to_int64())
        secret += {static_cast<char>(value), static_cast<char>(value >> 8)};
    } else {
      secret = as_text(trapdoor.public_matrix().seed(detail::kInternal).value());
      for (const std::int64_t value : trapdoor.reveal().to_int64())
        secret += static_cast<char>(value);
    }
    secret = sealed_secret(secret.append(as_text(key.secret(detail::kInternal).bytes)));
  } else {
    secret = fields_in_file(set, key);
  }
  return joined(secret, fields_in_file(set, key.verifying_key()));
}

template <class Key>
Key key_in(const CryptoSignSet& set, const std::string& sk) {
  const std::size_t pk_start = sk.size() - 1 - set.public_key_bytes;
  if constexpr (std::is_same_v<Key, SigningKey>) {
    const auto params = TrapdoorParams::named(set.name);
    if (is_falcon(set)) return from_falcon_bytes<Key>(params, sk.substr(0, pk_start));
    detail::Seed seed;
    detail::SecretBytes<32> secret;
    sk.copy(reinterpret_cast<char*>(seed.data()), 32);
    sk.copy(reinterpret_cast<char*>(secret.bytes.data()), 32, pk_start - 64);
    const auto* bytes = reinterpret_cast<const signed char*>(sk.data());
    if (is_ntru(set)) {
      std::vector<std::int64_t> words;
      for (std::size_t i = 0; i < pk_start - 64; i += 2)
        words.push_back(static_cast<unsigned char>(bytes[i]) + 256 * bytes[i + 1]);
      const ShortMatrix all(params.ring().degree(), 3, 1, words);
      return {detail::kInternal,
              detail::rebuild_ntru_trapdoor(params, all.entry(0), all.entry(1), all.entry(2)),
              secret};
    }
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
  if constexpr (std::is_same_v<Signature, postern::Signature>)
    if (is_falcon(set)) return prefixed(raw_falcon(signature)) + message;
  return prefixed(fields_in_file(set, signature).substr(is_gpv(set) ? 0 : 2)) + message;
}

template <class Signature>
Signature signature_in(const CryptoSignSet& set, const std::string& sm) {
  const std::size_t size = prefix_of(sm);
  if constexpr (std::is_same_v<Signature, postern::Signature>)
    if (is_falcon(set))
      return from_falcon_bytes<Signature>(TrapdoorParams::named(set.name), sm.substr(2, size));
  const std::string number{static_cast<char>(size % 128 + 128), static_cast<char>(size / 128)};
  return with_envelope<Signature>(set, (is_gpv(set) ? "" : number) + sm.substr(2, size));
}

}  // namespace postern::test
