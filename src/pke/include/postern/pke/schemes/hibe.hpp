// Agrawal, Boneh and Boyen's hierarchical IBE, with gadget trapdoors. A path has the row
// F = [A | B_1 + Tag(1, id_1) G | ... | B_j + Tag(j, id_j) G]. At depth 1 it is the tag IBE.
#pragma once

#include "postern/pke/scheme.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::schemes {

/// Hierarchical identity-based encryption, by tags.
class Hibe : public CpaScheme {
 public:
  SchemeFacts facts() const override {
    return {.name = "hibe",
            .keys = KeySource::authority,
            .key_label = Label::Kind::identity,
            .ciphertext_label = Label::Kind::identity,
            .options = {{"depth", 2, 1, kMaxEncryptionDepth, "levels"}},
            .tags = true,
            .delegates = true,
            .sets = {{"tag-ibe", {{"depth", 1}}}}};
  }
  std::size_t blocks(const EncryptionSetting& setting) const override {
    return setting.option("depth");
  }
  std::vector<Matrix<>> blocks_for(const PublicParts& key, const Label& path) const override {
    return levels_from(key, path, 0);
  }

  KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& path,
                      Rng& rng) const override {
    const std::vector<Matrix<>> below = levels_from(key, path, issuer.label.parts().size());
    std::optional<Trapdoor> own;
    const ByteVector seed = rng.bytes(32);
    if (issuer.options.may_delegate && path.parts().size() < blocks(key.setting())) {
      Rng for_trapdoor = Rng::from_seed(seed);
      own = issuer.delegate(below, for_trapdoor);
    }
    // At the parent's width any ancestor samples what the parent would, with no trapdoors between.
    const Stddev width = key_width(key.setting(), path.parts().size());
    const PreimageSampler sampler = width > issuer.trapdoor.stddev()
                                        ? issuer.trapdoor.sampler({.stddev = width})
                                        : issuer.trapdoor.sampler();
    return {path, sample_left(sampler, beside(below), key.target(), rng), {}, own};
  }

  std::vector<std::size_t> columns(const EncryptionSetting& setting,
                                   const Label& path) const override {
    return {setting.columns(path.parts().size())};
  }
  void encrypt(const PublicParts& key, const Label& path, Encryptor& out) const override {
    out.dual_regev(path.parts().size(), [&](std::size_t i) { return to_ntt(level(key, path, i)); });
  }
  /// An ancestor's row is the start of F and its target is the same, so it needs no trapdoor: less
  /// its last blocks, the ciphertext is one for the ancestor.
  std::optional<Poly<>> phase(const PublicParts& /*key*/, const KeyMaterial& secret,
                              const Ciphertext& ciphertext) const override {
    const CpaCiphertext& part = ciphertext.parts().front();
    if (secret.label == ciphertext.label()) return part.phase(secret.x);
    if (!secret.label.is_above(ciphertext.label())) return std::nullopt;
    return CpaCiphertext{part.row.col_range(0, secret.x.rows()), part.carrier}.phase(secret.x);
  }

  SeededNoise block_noise(const EncryptionSetting& setting) const override {
    return SeededNoise::at_least(setting.hiding_stddev(blocks(setting)));
  }
  double noise(const EncryptionSetting& setting) const override {
    return setting.dual_noise(key_width(setting, blocks(setting)), blocks(setting));
  }
  double key_noise(const EncryptionSetting& setting, const KeyMaterial& secret) const override {
    const std::size_t levels = secret.label.parts().size();
    return setting.dual_noise(key_width(setting, levels), levels);
  }

 private:
  // The block that one level adds to F. Levels count from 0.
  static Matrix<> level(const PublicParts& key, const Label& path, std::size_t index) {
    return key.tagged_block(index, index + 1, path.parts()[index]);
  }
  static std::vector<Matrix<>> levels_from(const PublicParts& key, const Label& path,
                                           std::size_t first) {
    std::vector<Matrix<>> levels;
    for (std::size_t i = first; i < path.parts().size(); ++i) levels.push_back(level(key, path, i));
    return levels;
  }

  // A key has the width of its parent's trapdoor, which each delegation widens.
  static Stddev key_width(const EncryptionSetting& setting, std::size_t levels) {
    const TrapdoorParams& master = setting.trapdoor();
    Stddev width = master.stddev();
    for (std::size_t above = 1; above < levels; ++above)
      width = setting.key_stddev(singular_value_cap(setting.ring().degree(), setting.columns(above),
                                                    master.trapdoor_cols(), width));
    return width;
  }
};

}  // namespace postern::schemes
