// Gentry, Peikert and Vaikuntanathan's IBE: a key is a preimage of the identity's hash.
// Two keys of one identity differ by a short vector in A's kernel, and a few of those open
// everybody's mail. So its keys come from a store.
// It asks only for preimages, so every kind of trapdoor serves: a gadget with one width or two,
// whole or with dropped digits, and NTRU.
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

  Matrix<> target_for(const PublicParts& key, const Label& identity) const override {
    return for_each_target(key, identity, [](const UniformTarget& u) { return u.matrix(); });
  }
  /// An approximate trapdoor takes its targets only as they were hashed.
  KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& identity,
                      Rng& rng) const override {
    return {identity, for_each_target(key, identity, [&](const UniformTarget& u) {
              return issuer.trapdoor.sample_preimage(u, rng);
            })};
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
};

}  // namespace postern::schemes
