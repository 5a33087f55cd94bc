// Zhang and Zhang's ciphertext-policy ABE. Attribute i has two blocks, B[i, 0] for those who lack
// it and B[i, 1] for those who hold it. A key uses one of each pair, and a ciphertext has those
// that its clause allows. An `or` is one part for each clause.
#pragma once

#include <algorithm>
#include <functional>

#include "postern/pke/scheme.hpp"

namespace postern::schemes {

/// Attribute-based encryption, where keys have attributes and ciphertexts a policy.
class CpAbe : public CpaScheme {
 public:
  SchemeFacts facts() const override {
    return {.name = "cp-abe",
            .keys = KeySource::authority,
            .key_label = Label::Kind::attributes,
            .ciphertext_label = Label::Kind::policy,
            .most_parts = kMaxPolicyClauses};
  }
  std::size_t blocks(const EncryptionSetting& setting) const override {
    return 2 * setting.attributes().size();
  }
  std::vector<Matrix<>> blocks_for(const PublicParts& key, const Label& attributes) const override {
    std::vector<Matrix<>> row;
    row.push_back(of_key(key.setting(), attributes, std::bind_front(&PublicParts::block, &key)));
    return row;
  }
  /// A receiver needs the blocks in NTT form alone, so this keeps none.
  bool fits(const PublicParts& key, const KeyMaterial& secret) const override {
    const EncryptionSetting& setting = key.setting();
    const auto expand = [&](std::size_t index) { return key.expand_block(index); };
    return secret.x.rows() == setting.columns(setting.attributes().size()) &&
           secret.x.cols() == key.target().cols() &&
           beside(key.matrix(), of_key(setting, secret.label, expand)) * secret.x == key.target();
  }

  Label canonical(const EncryptionSetting& setting, const Label& policy) const override {
    return spell_clauses(Policy(policy, setting.attributes()).clauses(), setting.attributes());
  }
  Label respelled(const EncryptionSetting& setting, const Label& policy) const override {
    return spell_clauses(clauses_of(setting, policy), setting.attributes());
  }
  std::vector<std::size_t> columns(const EncryptionSetting& setting,
                                   const Label& policy) const override {
    std::vector<std::size_t> counts;
    for (const Clause& clause : clauses_of(setting, policy))
      counts.push_back(setting.columns(allowed_by(setting, clause).size()));
    return counts;
  }
  void encrypt(const PublicParts& key, const Label& policy, Encryptor& out) const override {
    for (const Clause& clause : clauses_of(key.setting(), policy)) {
      const std::vector<std::size_t> allowed = allowed_by(key.setting(), clause);
      out.dual_regev(allowed.size(), [&](std::size_t i) { return key.block_ntt(allowed[i]); });
    }
  }
  std::optional<Poly<>> phase(const PublicParts& key, const KeyMaterial& secret,
                              const Ciphertext& ciphertext) const override {
    const EncryptionSetting& setting = key.setting();
    const std::vector<Clause> clauses = clauses_of(setting, ciphertext.label());
    for (std::size_t part = 0; part < clauses.size(); ++part) {
      const std::vector<std::size_t> allowed = allowed_by(setting, clauses[part]);
      if (!std::ranges::includes(allowed, used_by(setting, secret.label))) continue;
      const Matrix<> kept = of_key(setting, secret.label, [&](std::size_t block) {
        return ciphertext.block(std::ranges::lower_bound(allowed, block) - allowed.begin(), part);
      });
      return ciphertext.with_blocks(kept, part).phase(secret.x);
    }
    return std::nullopt;
  }

  /// The proof's short matrices lie only in blocks that its challenge lacks, so none needs hiding.
  SeededNoise block_noise(const EncryptionSetting& /*setting*/) const override {
    return SeededNoise::narrow();
  }
  double noise(const EncryptionSetting& setting) const override {
    return setting.dual_noise(setting.trapdoor().stddev(), setting.attributes().size());
  }

 private:
  // In: the label of a ciphertext.
  static std::vector<Clause> clauses_of(const EncryptionSetting& setting, const Label& policy) {
    return Policy(policy, setting.attributes()).clauses_as_written();
  }

  // B[i, bit] has the index 2 i + bit. Both lists rise.
  static std::vector<std::size_t> allowed_by(const EncryptionSetting& setting,
                                             const Clause& clause) {
    std::vector<std::size_t> indices;
    for (std::size_t block = 0; block < 2 * setting.attributes().size(); ++block)
      if (!(block % 2 == 0 ? clause.held : clause.lacked)[block / 2]) indices.push_back(block);
    return indices;
  }
  static std::vector<std::size_t> used_by(const EncryptionSetting& setting,
                                          const Label& attributes) {
    std::vector<std::size_t> indices;
    for (const bool held : held_attributes(attributes, setting.attributes()))
      indices.push_back(2 * indices.size() + (held ? 1 : 0));
    return indices;
  }

  // The matrices block(index) side by side, for each index that the key uses.
  static Matrix<> of_key(const EncryptionSetting& setting, const Label& attributes,
                         const auto& block) {
    const std::vector<std::size_t> used = used_by(setting, attributes);
    const std::size_t cols = setting.block_cols();
    std::optional<Matrix<>> row;
    for (std::size_t i = 0; i < used.size(); ++i) {
      const Matrix<>& next = block(used[i]);
      if (!row) row.emplace(setting.ring(), next.rows(), used.size() * cols);
      row->set_block(0, i * cols, next);
    }
    return std::move(row).value();
  }
};

}  // namespace postern::schemes
