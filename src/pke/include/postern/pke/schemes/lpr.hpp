// Lyubashevsky, Peikert and Regev's encryption. The public key is y = a x + e, and a ciphertext is
// r [a, y] plus noise.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "postern/pke/scheme.hpp"

namespace postern::schemes {

/// Public-key encryption from Ring-LWE.
class Lpr : public CpaScheme {
 public:
  SchemeFacts facts() const override {
    return {.name = "lpr",
            .keys = KeySource::receiver,
            .key_label = Label::Kind::none,
            .ciphertext_label = Label::Kind::none,
            .ring = RingSpec{.degree = 1024, .moduli = {12289}},
            .sets = {{"kem-128"}}};
  }

  std::size_t y_cols(const EncryptionSetting& /*setting*/) const override { return 1; }
  SetupResult setup(const PublicParts& key, const ByteVector& coins) const override {
    ShortMatrix x = binomial_noise(key.ring(), coins, 0);
    return {a(key) * x + binomial_noise(key.ring(), coins, 1), std::move(x)};
  }
  bool fits(const PublicParts& key, const KeyMaterial& secret) const override {
    return secret.x.rows() == 1 && secret.x.cols() == 1 &&
           (key.y() - a(key) * secret.x).centred().infinity_norm() <= kLargest;
  }

  Matrix<> head(const PublicParts& key) const override { return beside(a(key), key.y()); }
  std::size_t widest_row(const EncryptionSetting& /*setting*/) const override { return 1; }
  void encrypt(const PublicParts& key, const Label& /*label*/, Encryptor& out) const override {
    const auto small = [&, coins = out.coins()](std::size_t index) {
      return binomial_noise(key.ring(), coins, index);
    };
    const Matrix<> products = to_coeff(to_ntt(Matrix<>(key.ring(), small(0))) * key.head());
    out.add({products.col_range(0, 1) + small(1),
             add_message(products.col_range(1, 1) + small(2), out.message())});
  }

  /// r e - e' x + e'': 2n products, and one term more.
  double noise(const EncryptionSetting& setting) const override {
    constexpr double kVariance = kStddev * kStddev;
    return std::sqrt(products(setting) * kVariance * kVariance + kVariance);
  }
  LweProblem lwe(const EncryptionSetting& setting) const override {
    const Ring& ring = setting.ring();
    return {ring.degree(), ring.modulus(), Stddev(kStddev), 2 * ring.degree()};
  }
  /// Products have a heavier tail than a Gaussian, so this is Chernoff's bound on their exact law:
  /// Pr[noise >= T] <= E[exp(t noise)] / exp(t T), for two tails of 256 coefficients.
  double log2_failure(const EncryptionSetting& setting) const override {
    constexpr int kBits = 2 * kLargest;
    const auto moment = [](double t) { return std::pow(std::cosh(t / 2), kBits); };
    const double threshold = setting.ring().modulus().to_double() / 4 - 1;
    double least = 0;
    for (int step = 1; step <= 500; ++step) {
      const double t = step / 2000.0;
      double product_moment = 0;
      double chance = std::ldexp(1, -kBits);
      for (int ones = 0; ones <= kBits; ++ones) {
        product_moment += chance * moment((ones - kLargest) * t);
        chance *= static_cast<double>(kBits - ones) / (ones + 1);
      }
      least = std::min(least, products(setting) * std::log(product_moment) + std::log(moment(t)) -
                                  t * threshold);
    }
    return least / std::numbers::ln2 + std::log2(2 * 8 * kMessageBytes);
  }

 private:
  // Of binomial_noise.
  static constexpr int kLargest = 8;
  static constexpr double kStddev = 2;

  static Matrix<> a(const PublicParts& key) { return key.uniform(1, "lpr"); }
  static double products(const EncryptionSetting& setting) {
    return 2 * static_cast<double>(setting.ring().degree());
  }
};

}  // namespace postern::schemes
