// The key-policy ABE of Boneh, Gentry, Gorbunov, Halevi, Nikolaenko, Segev, Vaikuntanathan and
// Vinayagamurthy. A ciphertext has the block B_i + x_i G for each attribute, and a key for the
// policy f is a preimage under [A | B_f + G]. circuit.hpp has the gates.
#pragma once

#include <functional>

#include "postern/pke/scheme.hpp"

namespace postern::schemes {

/// Attribute-based encryption, where keys have a policy and ciphertexts attributes.
class KpAbe : public CpaScheme {
 public:
  SchemeFacts facts() const override {
    return {.name = "kp-abe",
            .keys = KeySource::authority,
            .key_label = Label::Kind::policy,
            .ciphertext_label = Label::Kind::attributes,
            .options = {{"depth", 3, 1, kMaxEncryptionDepth, "levels of gates"}}};
  }
  std::size_t blocks(const EncryptionSetting& setting) const override {
    return setting.attributes().size();
  }

  KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& policy,
                      Rng& rng) const override {
    const EncryptionSetting& setting = key.setting();
    const WidthGates widths = widths_of(setting);
    const Circuit circuit(Policy(policy, setting.attributes()), widths, [&](WireWidths output) {
      return setting.tolerates(noise_after(setting, output));
    });
    const PreimageSampler sampler =
        issuer.trapdoor.sampler({.stddev = setting.key_stddev(circuit.evaluate(widths).proof_cap)});
    const Matrix<> extension =
        circuit.public_block(setting.gadget(), std::bind_front(&PublicParts::block, &key));
    return {policy, sample_left(sampler, extension, key.target(), rng), circuit};
  }
  bool fits(const PublicParts& key, const KeyMaterial& secret) const override {
    const EncryptionSetting& setting = key.setting();
    if (secret.x.rows() != setting.columns(1) || secret.x.cols() != key.target().cols() ||
        !setting.tolerates(key_noise(setting, secret)) ||
        !secret.circuit.computes(Policy(secret.label, setting.attributes())))
      return false;
    const Matrix<> extension = secret.circuit.public_block(
        setting.gadget(), std::bind_front(&PublicParts::expand_block, &key));
    return beside(key.matrix(), extension) * secret.x == key.target();
  }

  void encrypt(const PublicParts& key, const Label& attributes, Encryptor& out) const override {
    const EncryptionSetting& setting = key.setting();
    const std::vector<bool> held = held_attributes(attributes, setting.attributes());
    const auto g = Matrix<Form::ntt>::identity(key.ring(), setting.rank()) * setting.gadget();
    out.dual_regev(held.size(), [&](std::size_t i) {
      return held[i] ? key.block_ntt(i) + g : key.block_ntt(i);
    });
  }
  std::optional<Poly<>> phase(const PublicParts& key, const KeyMaterial& secret,
                              const Ciphertext& ciphertext) const override {
    const std::vector<bool> held = held_attributes(ciphertext.label(), key.setting().attributes());
    if (!secret.circuit.admits(held)) return std::nullopt;
    // Encrypting again needs every block in NTT form, so no other is kept.
    const Matrix<> output = secret.circuit.ciphertext_block(
        key.setting().gadget(), [&](std::size_t i) { return to_coeff(key.block_ntt(i)); },
        [&](std::size_t i) { return ciphertext.block(i); }, held);
    return ciphertext.with_blocks(output).phase(secret.x);
  }

  SeededNoise block_noise(const EncryptionSetting& setting) const override {
    return SeededNoise::at_least(setting.hiding_stddev(blocks(setting)));
  }
  /// The worst policy that the depth promises is a full tree.
  double noise(const EncryptionSetting& setting) const override {
    const WidthGates widths = widths_of(setting);
    WireWidths tree = widths.input(0);
    for (std::size_t level = 0; level < setting.option("depth"); ++level)
      tree = widths.nand(tree, tree);
    return noise_after(setting, tree);
  }
  double key_noise(const EncryptionSetting& setting, const KeyMaterial& secret) const override {
    return noise_after(setting, secret.circuit.evaluate(widths_of(setting)));
  }
  SchemeTrial trial(const EncryptionSetting& setting) const override {
    return {{Label::policy(full_tree(setting.attributes(), setting.option("depth"), 0))},
            Label::attributes(setting.attributes())};
  }

 private:
  static WidthGates widths_of(const EncryptionSetting& setting) {
    return {
        setting.gadget(),
        setting.rank(),
        {setting.block_noise().stddev().value(), setting.proof_cap(setting.attributes().size())}};
  }
  static double noise_after(const EncryptionSetting& setting, WireWidths output) {
    return setting.dual_noise(setting.key_stddev(output.proof_cap), 1, Stddev(output.noise));
  }

  // Its levels are `and` and `or` by turns, and its leaves are the names in turn.
  static std::string full_tree(const std::vector<std::string>& names, std::size_t depth,
                               std::size_t place) {
    if (depth == 0) return '"' + names[place % names.size()] + '"';
    return '(' + full_tree(names, depth - 1, 2 * place) + (depth % 2 == 1 ? " and " : " or ") +
           full_tree(names, depth - 1, 2 * place + 1) + ')';
  }
};

}  // namespace postern::schemes
