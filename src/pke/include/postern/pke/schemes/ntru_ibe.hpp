// The GPV IBE on an NTRU trapdoor, as Ducas, Lyubashevsky and Prest have it, with a code and a
// rounded carrier. With A = [1, h], the identity's target u, and a key x0 + h x1 = u:
//
//     w, e0, e1 <- binomial noise of variance 1
//     c0 = w h + e0
//     c1 = w u + e1 + floor(q/2) Hadamard(message)          sent in 6 bits a coefficient
//     c1 - c0 x1 = floor(q/2) Hadamard(message) + w x0 - e0 x1 + e1, and the rounding
//
// A short w needs no column of 1 in the ciphertext, and so the key needs no x0.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "postern/pke/schemes/gpv_ibe.hpp"

namespace postern::schemes {

/// Identity-based encryption with small ciphertexts, from NTRU and Ring-LWE.
class NtruIbe : public GpvIbe {
 public:
  SchemeFacts facts() const override {
    constexpr int kModulus = 1'720'321;
    SchemeFacts own = GpvIbe::facts();
    own.name = "ntru-ibe";
    own.sets = {{.name = "ntru-ibe-128"}};
    own.trapdoor = TrapdoorSpec{.degree = 1024,
                                .moduli = {kModulus},
                                .trapdoor_cap = 1.05 * std::sqrt(kModulus),
                                .family = TrapdoorFamily::ntru};
    own.code = MessageCode::hadamard;
    own.carrier_bits = kCarrierBits;
    return own;
  }

  /// About 88% of preimages pass. The test sees only x, so it shows nothing of the trapdoor.
  KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& identity,
                      Rng& rng) const override {
    for (;;) {
      const ShortMatrix x = GpvIbe::extract(key, issuer, identity, rng).x;
      if (is_quiet(key.setting(), x)) return {identity, x.entry(1)};
    }
  }
  bool fits(const PublicParts& key, const KeyMaterial& secret) const override {
    const ShortMatrix& x1 = secret.x;
    if (x1.rows() != 1 || x1.cols() != 1) return false;
    const ShortMatrix x0 = (target_for(key, secret.label) - head(key) * x1).centred();
    return is_quiet(key.setting(), above(x0, x1));
  }

  Matrix<> head(const PublicParts& key) const override { return key.matrix().col_range(1, 1); }
  std::size_t widest_row(const EncryptionSetting& /*setting*/) const override { return 1; }
  void encrypt(const PublicParts& key, const Label& identity, Encryptor& out) const override {
    const auto small = [&, coins = out.coins()](std::size_t index) {
      return binomial_noise(key.ring(), coins, index, kNoiseBits);
    };
    const Matrix<Form::ntt> w = to_ntt(Matrix<>(key.ring(), small(0)));
    const Matrix<> mask = to_coeff(w * to_ntt(out.target_for(*this, identity))) + small(2);
    out.add({to_coeff(w * key.head()) + small(1),
             add_message(mask, out.message(), MessageCode::hadamard)});
  }

  /// Of an average key. The rounding is uniform over one step.
  double noise(const EncryptionSetting& setting) const override {
    return std::sqrt(mean_variance(setting) + 1 + step(setting) * step(setting) / 12);
  }
  LweProblem lwe(const EncryptionSetting& setting) const override {
    const Ring& ring = setting.ring();
    return {ring.degree(), ring.modulus(), Stddev(1), 2 * ring.degree()};
  }
  /// For every key that `fits`. Two words differ in 8 places, so a wrong one wins only if the sizes
  /// of 8 noises sum to 2 q, less half a step and 1 for each rounding. Under each of 256 signs,
  /// their sum is subgaussian with a variance of 8 (Lambda + 1). Each of 64 words has 15 rivals.
  double log2_failure(const EncryptionSetting& setting) const override {
    const double tau = 2 * setting.ring().modulus().to_double() - 8 * (step(setting) / 2 + 1);
    const double variance = 8 * (largest_variance(setting) + 1);
    return std::min(0.0, std::log2(64 * 15 * 256) - tau * tau / (2 * variance * std::numbers::ln2));
  }

 private:
  static constexpr std::size_t kCarrierBits = 6;
  static constexpr std::size_t kNoiseBits = 2;  // Two bits less two bits have the variance 1.

  static double step(const EncryptionSetting& setting) {
    return setting.ring().modulus().to_double() / (1 << kCarrierBits);
  }
  // 2 n s^2, and the most that Lambda may be.
  static double mean_variance(const EncryptionSetting& setting) {
    const double s = setting.trapdoor().stddev().value();
    return 2 * static_cast<double>(setting.ring().degree()) * s * s;
  }
  static double largest_variance(const EncryptionSetting& setting) {
    return 1.2 * mean_variance(setting);
  }
  static bool is_quiet(const EncryptionSetting& setting, const ShortMatrix& x) {
    return !hadamard_variance_exceeds(x, largest_variance(setting));
  }
};

}  // namespace postern::schemes
