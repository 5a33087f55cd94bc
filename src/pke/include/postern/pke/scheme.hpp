// The one interface of every encryption scheme, built in or not. docs/tutorial.md writes one, and
// docs/kit.md describes each part.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "postern/lattice/blocks.hpp"
#include "postern/pke/circuit.hpp"
#include "postern/pke/keys.hpp"
#include "postern/pke/public_parts.hpp"
#include "postern/trapdoor/extension.hpp"
#include "postern/trapdoor/security.hpp"

namespace postern {

class CpaScheme;

/// The secret of a user's key.
struct KeyMaterial {
  Label label;
  ShortMatrix x;      ///< Of any shape. No column may be longer than q / 16.
  Circuit circuit{};  ///< Only a key whose label is a policy may have one.
  /// What `extract` gives a key that may delegate: a trapdoor for [A | blocks_for]. The other calls
  /// get the key without it.
  std::optional<Trapdoor> trapdoor{};
};

/// What a scheme's own setup adds to the public key, and the secret behind it. A receiver's key is
/// that x, and an authority keeps it beside its trapdoor.
struct SetupResult {
  Matrix<> y;
  ShortMatrix x;
};

/// Whoever derives a key: the master, or a key that delegates.
struct Issuer {
  const Trapdoor& trapdoor;
  Label label{};  ///< The master's is empty.
  ExtractOptions options{};
  /// The master's, if the scheme has a setup of its own.
  const ShortMatrix* setup_secret = nullptr;

  /// A trapdoor for the issuer's row and these further blocks, by one `delegate` for each. Throws
  /// ParameterError before the work if it would not fit in memory or in a file.
  Trapdoor delegate(const std::vector<Matrix<>>& blocks, Rng& rng) const;
};

/// Takes the parts of a ciphertext. In decapsulation it compares each with the one that was
/// received, in constant time, and keeps none.
class Encryptor {
 public:
  /// Adds a part by dual Regev, under [A | blocks] and for that target, or else the key's u.
  void dual_regev(std::vector<Matrix<>> blocks, const std::optional<Matrix<>>& target = {});
  /// The same for a long row. Each block is made when it is needed, on any thread.
  void dual_regev(std::size_t count, const std::function<Matrix<Form::ntt>(std::size_t)>& block);

  /// Adds a part of your own making, from the calls below. What they give is secret, so no branch
  /// or address may follow it.
  void add(CpaCiphertext part);
  Bytes message() const noexcept { return message_; }  ///< The 32 bytes to send.
  /// Each call of these two gives fresh values. The noise is a row of that many columns.
  Matrix<> uniform(std::size_t rows, std::size_t cols);
  ShortMatrix noise(SeededNoise noise, std::size_t cols);
  /// The coins of the next part, for any other randomness. They change only when a part is added.
  ByteVector coins() const;
  /// scheme.target_for(key, label). With `hashed_targets`, a receiver hashes its own only once.
  Matrix<> target_for(const CpaScheme& scheme, const Label& label) const;

  /// @cond Internal
  // What a decapsulation brings: the parts to compare with, and what its key keeps.
  struct Receiver {
    const std::vector<CpaCiphertext>& claimed;
    const Label& label;
    const detail::Lazy<Matrix<>>& target;
  };
  Encryptor(detail::Internal, const PublicParts& key, Bytes message, Bytes coins,
            const Receiver* receiver = nullptr)
      : key_(key), message_(message), coins_(coins), receiver_(receiver) {}
  std::vector<CpaCiphertext> parts(detail::Internal) && { return std::move(parts_); }
  unsigned agrees(detail::Internal) const;  // 1 or 0.
                                            /// @endcond

 private:
  void dual_regev(const RowBlocks& blocks, const Matrix<Form::ntt>& target);
  const CpaCiphertext& next_claimed();
  Xof next_draw();

  const PublicParts& key_;
  Bytes message_, coins_;
  const Receiver* receiver_;
  std::vector<CpaCiphertext> parts_;
  std::size_t count_ = 0;
  std::size_t draws_ = 0;
  unsigned agrees_ = 1;
};

/// Labels that work together, with which a sweep measures a scheme.
struct SchemeTrial {
  std::vector<Label> keys;  ///< Several are combined, from the first on.
  Label ciphertext;
};

/// A scheme that withstands chosen plaintexts. Derive from it, and pass your class to
/// define_scheme: the library adds the KEM, streams, files, the store, the search and sweeps.
///
/// Its calls run on many threads at once, so they must change nothing. Labels arrive with the kinds
/// that its facts name, and are public. Refuse one by throwing ParameterError.
///
/// A scheme whose ciphertexts have no columns beside A, and which has no tags and does not
/// delegate, needs only preimages. It may have any kind of trapdoor. All others are refused NTRU
/// and elliptic ones.
class CpaScheme {
 public:
  CpaScheme() = default;
  CpaScheme(const CpaScheme&) = delete;
  CpaScheme& operator=(const CpaScheme&) = delete;
  virtual ~CpaScheme() = default;

  /// @name Every scheme has these
  /// @{
  virtual SchemeFacts facts() const = 0;
  /// The width of the noise in `phase`, for the worst key that the setting is to allow.
  virtual double noise(const EncryptionSetting& setting) const = 0;
  /// @}

  /// @name The equation of a key
  /// A key for a label is a short x with [A | blocks_for] x = target_for. The library generates A
  /// and its trapdoor.
  /// @{
  /// How many uniform blocks the public key has. The default is none.
  virtual std::size_t blocks(const EncryptionSetting& setting) const;
  /// The default is none.
  virtual std::vector<Matrix<>> blocks_for(const PublicParts& key, const Label& label) const;
  /// The default is the public key's u.
  virtual Matrix<> target_for(const PublicParts& key, const Label& label) const;
  /// @}

  /// @name The algorithms
  /// The defaults are those of identity-based encryption under that equation.
  /// @{
  /// The default is sample_left, at the width of the issuer's trapdoor.
  virtual KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& label,
                              Rng& rng) const;
  /// Whether a secret from a file, of any shape, belongs to the public key and to its label.
  virtual bool fits(const PublicParts& key, const KeyMaterial& secret) const;
  /// It must be a function of its arguments, since decapsulation runs it again.
  virtual void encrypt(const PublicParts& key, const Label& label, Encryptor& out) const;
  /// floor(q/2) times the coded message, plus noise; or nothing, if the labels do not match. By
  /// default they must be equal.
  virtual std::optional<Poly<>> phase(const PublicParts& key, const KeyMaterial& secret,
                                      const Ciphertext& ciphertext) const;
  /// The key that two keys make together, or by default nothing.
  virtual std::optional<KeyMaterial> combine(const PublicParts& key, const KeyMaterial& first,
                                             const KeyMaterial& second) const;
  /// @}

  /// @name A setup of its own
  /// A scheme without an authority needs this.
  /// @{
  /// The columns of y, which has d rows. Unless it is 0, the default, `setup` is called.
  virtual std::size_t y_cols(const EncryptionSetting& setting) const;
  /// The coins are 32 secret, uniform bytes.
  virtual SetupResult setup(const PublicParts& key, const ByteVector& coins) const;
  /// @}

  /// @name The shape of a ciphertext
  /// @{
  /// The start of the row. The default is A.
  virtual Matrix<> head(const PublicParts& key) const;
  /// The columns in the row of a part, or the most if `columns` varies them. The default is those
  /// of A and all the blocks.
  virtual std::size_t widest_row(const EncryptionSetting& setting) const;
  /// The columns of each part for this label. The default is one part, of the widest row.
  virtual std::vector<std::size_t> columns(const EncryptionSetting& setting,
                                           const Label& label) const;
  /// The label that a ciphertext gets when this one is asked for. The default is the same.
  virtual Label canonical(const EncryptionSetting& setting, const Label& label) const;
  /// The spelling that a ciphertext which already has this label must have. The default is
  /// `canonical`, but stored ciphertexts may need to keep what that now drops.
  virtual Label respelled(const EncryptionSetting& setting, const Label& label) const;
  /// @}

  /// @name Noise and hardness
  /// @{
  /// The default is near the setting's hiding_stddev for all the blocks.
  virtual SeededNoise block_noise(const EncryptionSetting& setting) const;
  /// For one key. The default is `noise`.
  virtual double key_noise(const EncryptionSetting& setting, const KeyMaterial& secret) const;
  /// The default is that of Gaussian noise.
  virtual double log2_failure(const EncryptionSetting& setting) const;
  /// What must be hard. The default is the problem under the trapdoor, which covers dual Regev.
  virtual LweProblem lwe(const EncryptionSetting& setting) const;
  /// A scheme whose labels are fields needs this to be swept.
  virtual SchemeTrial trial(const EncryptionSetting& setting) const;
  /// @}
};

/// Makes a scheme known to this process, so that it can have parameters and its files can be
/// loaded. Throws ParameterError if its facts do not agree, or if its name is taken.
EncryptionScheme define_scheme(std::unique_ptr<const CpaScheme> scheme);
/// The same for a class. Later calls for that class return the same value.
template <std::derived_from<CpaScheme> Scheme>
EncryptionScheme define_scheme() {
  static const EncryptionScheme kDefined = define_scheme(std::make_unique<const Scheme>());
  return kDefined;
}

}  // namespace postern
