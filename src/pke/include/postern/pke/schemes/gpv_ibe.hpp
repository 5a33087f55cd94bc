// Gentry, Peikert and Vaikuntanathan's IBE: a key is a preimage of the identity's hash.
// Two keys of one identity differ by a short vector in A's kernel, and a few of those open
// everybody's mail. So its keys come from a store.
#pragma once

#include "postern/pke/scheme.hpp"

namespace postern::schemes {

/// Identity-based encryption, by hashing a name to a target.
class GpvIbe : public CpaScheme {
 public:
  SchemeFacts facts() const override {
    const TrapdoorSpec at_128{.degree = 2048, .moduli = {(Integer(1) << 36) - 12287}, .base = 512};
    return {.name = "ibe",
            .keys = KeySource::store,
            .key_label = Label::Kind::identity,
            .ciphertext_label = Label::Kind::identity,
            .hashed_targets = true,
            .sets = {{.name = "ibe-128", .trapdoor = at_128}}};
  }

  KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& identity,
                      Rng& rng) const override {
    return {identity, for_each_target(key, identity, [&](const UniformTarget& u) {
              return issuer.trapdoor.sample_preimage(u, rng);
            })};
  }
  bool fits(const PublicParts& key, const KeyMaterial& secret) const override {
    return secret.x.rows() == key.matrix().cols() && secret.x.cols() == message_cols(key.ring()) &&
           key.matrix() * secret.x == target(key, secret.label);
  }

  void encrypt(const PublicParts& key, const Label& identity, Encryptor& out) const override {
    out.dual_regev({}, target(key, identity));
  }
  std::optional<Poly<>> phase(const PublicParts& /*key*/, const KeyMaterial& secret,
                              const Ciphertext& ciphertext) const override {
    if (secret.label != ciphertext.label()) return std::nullopt;
    return ciphertext.parts().front().phase(secret.x);
  }

  double noise(const EncryptionSetting& setting) const override {
    return setting.dual_noise(setting.trapdoor().stddev(), 0);
  }

 private:
  // The columns make(u), for each column u of the identity's target.
  template <class Make>
  static std::invoke_result_t<Make, UniformTarget> for_each_target(const PublicParts& key,
                                                                   const Label& identity,
                                                                   const Make& make) {
    Xof hash = key.setting().hash("gpv", key.fingerprint(), identity.parts().front());
    std::vector<std::invoke_result_t<Make, UniformTarget>> columns;
    for (std::size_t col = 0; col < message_cols(key.ring()); hash.add(col++))
      columns.push_back(make(UniformTarget::hashed(key.setting().trapdoor(), hash)));
    return columns.size() == 1 ? std::move(columns.front()) : beside(columns);
  }
  static Matrix<> target(const PublicParts& key, const Label& identity) {
    return for_each_target(key, identity, [](const UniformTarget& u) { return u.matrix(); });
  }
};

}  // namespace postern::schemes
