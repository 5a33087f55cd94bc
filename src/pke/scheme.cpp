// What a scheme does unless it says otherwise.
#include "postern/pke/scheme.hpp"

#include <algorithm>

#include "kit.hpp"
#include "policies/words.hpp"
#include "postern/pke/search.hpp"

namespace postern {
namespace {

[[noreturn]] void refuse_without(const EncryptionSetting& setting, std::string_view call) {
  throw ParameterError(detail::concat(detail::entry_of(setting).facts.name, " has no `", call,
                                      "`, which this needs; override it in the scheme's class"));
}

// Every level, every attribute, or a policy of the first attribute.
Label label_to_try(const EncryptionSetting& setting, Label::Kind kind) {
  if (kind == Label::Kind::fields) refuse_without(setting, "trial");
  if (kind == Label::Kind::attributes) return Label::attributes(setting.attributes());
  if (kind == Label::Kind::policy)
    return Label::policy(detail::name_as_word(setting.attributes().front()));
  if (kind == Label::Kind::none) return {};
  const bool deep = detail::entry_of(setting).option(detail::kDepthOption) != nullptr;
  return Label::path(std::vector<std::string>(deep ? setting.option(detail::kDepthOption) : 1,
                                              "carol@example.org"));
}

}  // namespace

std::optional<Matrix<>> detail::joined(std::vector<Matrix<>> blocks) {
  if (blocks.empty()) return std::nullopt;
  return blocks.size() == 1 ? std::move(blocks.front()) : beside(blocks);
}

std::size_t CpaScheme::blocks(const EncryptionSetting& /*setting*/) const { return 0; }
std::size_t CpaScheme::y_cols(const EncryptionSetting& /*setting*/) const { return 0; }

SetupResult CpaScheme::setup(const PublicParts& key, const ByteVector& /*coins*/) const {
  refuse_without(key.setting(), "setup");
}

std::vector<Matrix<>> CpaScheme::blocks_for(const PublicParts& /*key*/,
                                            const Label& /*label*/) const {
  return {};
}

Matrix<> CpaScheme::target_for(const PublicParts& key, const Label& /*label*/) const {
  return key.target();
}

// Under A alone, two preimages of one target differ by a short vector in its kernel.
KeyMaterial CpaScheme::extract(const PublicParts& key, const Issuer& issuer, const Label& label,
                               Rng& rng) const {
  if (issuer.label.kind() != Label::Kind::none) refuse_without(key.setting(), "extract");
  const std::optional<Matrix<>> extension = detail::joined(blocks_for(key, label));
  const Matrix<> target = target_for(key, label);
  if (extension) return {label, sample_left(issuer.trapdoor, *extension, target, rng)};
  const SchemeFacts& facts = detail::entry_of(key.setting()).facts;
  if (facts.keys != KeySource::store || target == key.target())
    throw ParameterError(detail::concat(
        "keys of ", facts.name, " lie under A alone, where two for one target give the trapdoor ",
        "away; give it `blocks_for`, or else KeySource::store and a `target_for` each label"));
  return {label, issuer.trapdoor.sample_preimage(target, rng)};
}

bool CpaScheme::fits(const PublicParts& key, const KeyMaterial& secret) const {
  const PublicMatrix& a = key.matrix();
  const ShortMatrix& x = secret.x;
  const std::optional<Matrix<>> extension = detail::joined(blocks_for(key, secret.label));
  const Matrix<> target = target_for(key, secret.label);
  return x.rows() == a.cols() + (extension ? extension->cols() : 0) && x.cols() == target.cols() &&
         (extension ? beside(a, *extension) * x : a * x) == target;
}

void CpaScheme::encrypt(const PublicParts& key, const Label& label, Encryptor& out) const {
  out.dual_regev(blocks_for(key, label), out.target_for(*this, label));
}

std::optional<Poly<>> CpaScheme::phase(const PublicParts& /*key*/, const KeyMaterial& secret,
                                       const Ciphertext& ciphertext) const {
  if (secret.label != ciphertext.label()) return std::nullopt;
  return ciphertext.parts().front().phase(secret.x);
}

std::optional<KeyMaterial> CpaScheme::combine(const PublicParts& /*key*/,
                                              const KeyMaterial& /*first*/,
                                              const KeyMaterial& /*second*/) const {
  return std::nullopt;
}

Matrix<> CpaScheme::head(const PublicParts& key) const { return key.matrix(); }

std::size_t CpaScheme::widest_row(const EncryptionSetting& setting) const {
  return setting.columns(blocks(setting));
}

std::vector<std::size_t> CpaScheme::columns(const EncryptionSetting& setting,
                                            const Label& /*label*/) const {
  return {widest_row(setting)};
}

Label CpaScheme::canonical(const EncryptionSetting& /*setting*/, const Label& label) const {
  return label;
}

Label CpaScheme::respelled(const EncryptionSetting& setting, const Label& label) const {
  return canonical(setting, label);
}

SeededNoise CpaScheme::block_noise(const EncryptionSetting& setting) const {
  const std::size_t count = blocks(setting);
  return count == 0 ? SeededNoise::narrow() : SeededNoise::near(setting.hiding_stddev(count));
}

double CpaScheme::key_noise(const EncryptionSetting& setting, const KeyMaterial& /*secret*/) const {
  return noise(setting);
}

double CpaScheme::log2_failure(const EncryptionSetting& setting) const {
  return postern::log2_failure(setting.ring().modulus(), noise(setting));
}

// Without an authority, only the scheme knows its noise, and a guess would rate it too high.
LweProblem CpaScheme::lwe(const EncryptionSetting& setting) const {
  if (detail::entry_of(setting).facts.keys == KeySource::receiver) refuse_without(setting, "lwe");
  return detail::lwe_under(setting.trapdoor());
}

SchemeTrial CpaScheme::trial(const EncryptionSetting& setting) const {
  const SchemeFacts& facts = detail::entry_of(setting).facts;
  return {{label_to_try(setting, facts.key_label)}, label_to_try(setting, facts.ciphertext_label)};
}

}  // namespace postern
