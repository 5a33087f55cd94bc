// Schemes that stand for a program's own. Stored samples are theirs, so they must not change.
#pragma once

#include <cmath>

#include "postern/pke/scheme.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::test {

// An authority with a setup of its own: y = A R, and the keys under [A | y + level G] come from R.
// A label is a name and a level. It exercises the interface, and is not meant to be secure.
class Levels : public CpaScheme {
 public:
  SchemeFacts facts() const override {
    return {.name = "levels",
            .keys = KeySource::authority,
            .options = {{"top", 9, 1, 99}, {"depth", 1, 1, 2}, {"bottom", 1, 1, 99}}};
  }
  std::size_t blocks(const EncryptionSetting& /*s*/) const override { return 1; }
  std::size_t y_cols(const EncryptionSetting& s) const override { return s.block_cols(); }
  SetupResult setup(const PublicParts& key, const ByteVector& coins) const override {
    auto rng = Rng::from_seed(coins);
    const EncryptionSetting& s = key.setting();
    const ShortMatrix r = sample_ternary(key.ring(), s.columns(0), s.block_cols(), rng);
    return {key.matrix() * r, r};
  }
  std::vector<Matrix<>> blocks_for(const PublicParts& key, const Label& label) const override {
    return {key.y() + tag(key, label) * key.setting().gadget()};
  }
  Matrix<> target_for(const PublicParts& key, const Label& label) const override {
    return key.uniform(message_cols(key.ring()), "name", std::get<0>(label.as<std::string, int>()));
  }
  KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& label,
                      Rng& rng) const override {
    const Trapdoor right =
        right_trapdoor(key.setting().trapdoor(), key.matrix(), *issuer.setup_secret,
                       tag(key, label), cap(key.setting()));
    return {label, right.sample_preimage(target_for(key, label), rng)};
  }
  double noise(const EncryptionSetting& s) const override {
    return s.dual_noise(preimage_stddev(s.gadget(), cap(s)), 1);
  }
  SchemeTrial trial(const EncryptionSetting& /*s*/) const override {
    return {{Label::of("zoë", 3)}, Label::of("zoë", 3)};
  }

 private:
  static double cap(const EncryptionSetting& s) {
    return singular_value_cap(s.ring().degree(), s.columns(0), s.block_cols(), Stddev(1.5));
  }
  static Matrix<> tag(const PublicParts& key, const Label& label) {
    const auto [name, level] = label.as<std::string, std::size_t>();
    if (level < key.setting().option("bottom") || level > key.setting().option("top"))
      throw ParameterError("there is no such level");
    return level * Matrix<>::identity(key.ring(), key.setting().rank());
  }
};

// LPR over a module, with no authority and a ring from the search: y = A x + e.
class ModuleKem : public CpaScheme {
 public:
  SchemeFacts facts() const override {
    return {.name = "module-kem",
            .keys = KeySource::receiver,
            .key_label = Label::Kind::none,
            .ciphertext_label = Label::Kind::none};
  }
  std::size_t y_cols(const EncryptionSetting& /*s*/) const override { return 1; }
  SetupResult setup(const PublicParts& key, const ByteVector& coins) const override {
    const ShortMatrix x = transpose(small(key, coins, 0));
    return {head(key) * x + transpose(small(key, coins, 1)), x};
  }
  bool fits(const PublicParts& key, const KeyMaterial& secret) const override {
    return secret.x.rows() == key.setting().rank() && secret.x.cols() == 1 &&
           (key.y() - head(key) * secret.x).centred().infinity_norm() < 20;
  }
  Matrix<> head(const PublicParts& key) const override {
    return key.uniform(key.setting().rank(), "a");
  }
  std::size_t widest_row(const EncryptionSetting& s) const override { return s.rank(); }
  void encrypt(const PublicParts& key, const Label& /*label*/, Encryptor& out) const override {
    const auto draw = [&](std::size_t cols) {
      return out.noise(SeededNoise::near(Stddev(kWidth)), cols);
    };
    const ShortMatrix r = draw(key.setting().rank());
    const Matrix<> row = r * head(key) + draw(r.cols());
    out.add({row, add_message(r * key.y() + draw(1), out.message())});
  }
  double noise(const EncryptionSetting& s) const override {
    return kWidth * kWidth * std::sqrt(2 * s.rank() * s.ring().degree());
  }
  LweProblem lwe(const EncryptionSetting& s) const override {
    const std::size_t dimension = s.rank() * s.ring().degree();
    return {dimension, s.ring().modulus(), Stddev(kWidth), dimension + 256};
  }

 private:
  static constexpr double kWidth = 2.2;
  static ShortMatrix small(const PublicParts& key, Bytes coins, std::size_t index) {
    const std::size_t rank = key.setting().rank();
    return SeededNoise::near(Stddev(kWidth)).sample(key.ring(), coins, index * rank, rank);
  }
};

// Its keys have 8 columns.
inline EncryptionSpec levels_spec() {
  return {.scheme = define_scheme<Levels>(),
          .security_bits = 0,
          .trapdoor_params = TrapdoorParams({.degree = 32, .modulus_bits = 50, .base = 1 << 17}),
          .options = {{"top", 5}}};
}

inline EncryptionSpec module_kem_spec() {
  return {.scheme = define_scheme<ModuleKem>(),
          .security_bits = 0,
          .trapdoor_params = TrapdoorParams({.degree = 256, .modulus_bits = 16, .rank = 2})};
}

}  // namespace postern::test
