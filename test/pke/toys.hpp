// Insecure authorities of every scheme, on the smallest rings that decrypt.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "postern/pke/files.hpp"
#include "postern/pke/keys.hpp"

namespace postern::test {

inline const std::vector<std::string> kLetters = {"a", "b", "c", "d", "e", "f", "g", "h"};

inline EncryptionParams toy_params(EncryptionScheme scheme, std::optional<std::size_t> depth = {}) {
  const bool abe = scheme == EncryptionScheme::cp_abe || scheme == EncryptionScheme::kp_abe;
  return EncryptionParams({.scheme = scheme,
                           .attributes = abe ? kLetters : std::vector<std::string>(),
                           .depth = depth,
                           .security_bits = 0});
}

inline DecryptionKey key_for(const EncryptionParams& params, const Label& label, Rng& rng) {
  if (params.facts().keys == KeySource::receiver) return DecryptionKey::generate(params, rng);
  if (params.facts().keys == KeySource::store)
    return detail::derive_identity_key(detail::generate_master_key(params, rng), label);
  return MasterKey::generate(params, rng).extract(label, rng);
}

inline ByteVector random_bytes(std::size_t count, Rng& rng) {
  ByteVector bytes(count);
  rng.fill(bytes);
  return bytes;
}

// Whether the key gets the shared key. It must otherwise refuse, and not give a wrong one.
inline bool opens(const DecryptionKey& key, const Label& label, Rng& rng) {
  const auto [shared_key, ciphertext] = key.encryption_key().encapsulate(label, rng);
  try {
    EXPECT_EQ(key.decapsulate(ciphertext), shared_key);
    return true;
  } catch (const DecryptionError&) {
    return false;
  }
}

}  // namespace postern::test
