#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "postern/signature/message.hpp"
#include "postern/trapdoor/trapdoor.hpp"

namespace postern {

class SigningKey;
class VerifyingKey;
class Signature;

/// Gentry, Peikert and Vaikuntanathan's signatures, as a SignatureScheme.
struct Gpv {
  using Params = TrapdoorParams;
  using SigningKey = postern::SigningKey;
  using VerifyingKey = postern::VerifyingKey;
  using Signature = postern::Signature;
};

/// A GPV signature: a salt, and a short preimage of the salted message's hash.
class Signature {
 public:
  using Salt = std::array<std::byte, 40>;

  /// `tail` is the preimage without its first d polynomials, which the verifier recomputes.
  Signature(const TrapdoorParams& params, const Salt& salt, ShortMatrix tail)
      : params_(params), salt_(salt), tail_(std::move(tail)) {
    detail::require_same_shape(detail::grid_of(tail_).shape(),
                               {params.cols() - params.rank(), 1, params.ring().degree()});
  }

  const TrapdoorParams& params() const noexcept { return params_; }
  const Salt& salt() const noexcept { return salt_; }
  const ShortMatrix& tail() const noexcept { return tail_; }

  friend bool operator==(const Signature&, const Signature&) = default;

 private:
  TrapdoorParams params_;
  Salt salt_;
  ShortMatrix tail_;
};

/// A GPV public key. A cheap handle, safe to share between threads.
class VerifyingKey {
 public:
  using Scheme = Gpv;

  explicit VerifyingKey(const PublicMatrix& matrix);

  const TrapdoorParams& params() const noexcept { return matrix_.params(); }
  const PublicMatrix& public_matrix() const noexcept { return matrix_; }
  const Fingerprint& fingerprint() const { return matrix_.fingerprint(); }

  /// A signature holds only under the context, any text, that it was made with.
  Message begin_message(std::string_view context = {}) const;

  /// False for any signature that is not this key's on this message.
  [[nodiscard]] bool verify(const Message& message, const Signature& signature) const;
  [[nodiscard]] bool verify(Bytes message, const Signature& signature,
                            std::string_view context = {}) const {
    return verify(begin_message(context).update(message), signature);
  }

  /// The whole preimage that a signature stands for, short or not.
  ShortMatrix preimage(const Message& message, const Signature& signature) const;

  friend bool operator==(const VerifyingKey&, const VerifyingKey&) = default;

 private:
  ShortMatrix recover_head(const Message& message, const Signature& signature) const;

  PublicMatrix matrix_;
};

/// A GPV secret key. It keeps its trapdoor to itself, because preimages of chosen targets are
/// forgeries. A cheap handle, safe to share between threads that each have their own Rng.
class SigningKey {
 public:
  using Scheme = Gpv;

  static SigningKey generate(const TrapdoorParams& params, Rng& rng);

  const TrapdoorParams& params() const noexcept { return trapdoor_.params(); }
  const VerifyingKey& verifying_key() const noexcept { return verifying_key_; }
  Message begin_message(std::string_view context = {}) const {
    return verifying_key_.begin_message(context);
  }

  /// Mixes a secret of the key and the message into `rng`, so a replayed generator does no harm.
  Signature sign(const Message& message, Rng& rng) const;
  Signature sign(Bytes message, Rng& rng, std::string_view context = {}) const {
    return sign(begin_message(context).update(message), rng);
  }

  /// The same in two steps, of which the first needs no message. It adds the system's entropy to
  /// `rng`, so no seed reproduces such a signature.
  Perturbation sample_perturbation(Rng& rng) const { return trapdoor_.sample_perturbation(rng); }
  Signature sign(const Message& message, Perturbation&& perturbation, Rng& rng) const;
  Signature sign(Bytes message, Perturbation&& perturbation, Rng& rng,
                 std::string_view context = {}) const {
    return sign(begin_message(context).update(message), std::move(perturbation), rng);
  }

  /// @cond Internal
  SigningKey(detail::Internal, const Trapdoor& trapdoor, const detail::SecretBytes<32>& secret)
      : trapdoor_(trapdoor), verifying_key_(trapdoor.public_matrix()), secret_(secret) {}
  const Trapdoor& trapdoor(detail::Internal) const noexcept { return trapdoor_; }
  const detail::SecretBytes<32>& secret(detail::Internal) const noexcept { return secret_; }
  /// @endcond

 private:
  Signature sign_with(const Message& message, Perturbation* first, Rng& rng) const;

  Trapdoor trapdoor_;
  VerifyingKey verifying_key_;
  detail::SecretBytes<32> secret_;
};

}  // namespace postern
