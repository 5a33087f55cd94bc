// Gentry, Peikert and Vaikuntanathan's IBE: a key is a preimage of the identity's hash.
// Two keys of one identity differ by a short vector in A's kernel, and a few of those open
// everybody's mail. So keys are derived from a seed, and authority.cpp stores each one.
#include "scheme.hpp"

namespace postern::detail {
namespace {

UniformTarget target_of(const PublicParts& key, const Label& identity) {
  return UniformTarget::hashed(key.setting().master(),
                               library_xof("gpv", key.fingerprint, identity.parts().front()));
}

class GpvIbe final : public CpaScheme {
  Kinds kinds() const override { return {Label::Kind::identity, Label::Kind::identity}; }

  double noise(const Setting& setting, const KeyMaterial* /*key*/) const override {
    return setting.dual_noise(setting.master().stddev(), 0, 0);
  }

  Label canonical(const Setting& /*setting*/, const Label& identity) const override {
    require_levels(identity, 1);
    return identity;
  }
  std::vector<std::size_t> columns(const Setting& setting, const Label& /*label*/) const override {
    return {setting.columns(0)};
  }

  Parts encrypt(const PublicParts& key, const Label& identity, Bytes message,
                Bytes coins) const override {
    const auto u = to_ntt(Poly<>(target_of(key, identity).matrix()));
    return {dual_regev_encrypt(key.head(), {}, u, message, coins)};
  }

  KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& identity,
                      Rng& rng) const override {
    return {identity, issuer.trapdoor.sample_preimage(target_of(key, identity), rng)};
  }

  bool fits(const PublicParts& key, const KeyMaterial& secret) const override {
    require_levels(secret.label, 1);
    return key.matrix.value() * secret.x == target_of(key, secret.label).matrix();
  }

  Poly<> phase(const PublicParts& /*key*/, const KeyMaterial& secret,
               const Ciphertext& ciphertext) const override {
    if (secret.label != ciphertext.label()) refuse_ciphertext(secret.label, ciphertext.label());
    return ciphertext.parts().front().phase(secret.x);
  }
};

}  // namespace

const CpaScheme& gpv_ibe_scheme() {
  static const GpvIbe scheme;
  return scheme;
}

}  // namespace postern::detail
