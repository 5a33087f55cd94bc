// The hash-and-sign signatures of Gentry, Peikert and Vaikuntanathan, over a ring as in section 4.4
// of Gür et al. Departures: there a signature carries no salt, and its norm is not tested. Both
// are needed. The trapdoor may be of any family. B is the parameters' norm_bound(), and d their
// rank. docs/references.md gives the papers, and docs/notation.md the other letters.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "postern/signature/detail/falcon.hpp"
#include "postern/signature/message.hpp"
#include "postern/trapdoor/trap_gen.hpp"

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
    detail::require_same_shape(detail::shape_of(tail_),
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

  /// A signature holds only under the context, any text, that it was made with. Falcon
  /// has no context, so its keys throw ParameterError for any but the empty one.
  Message begin_message(std::string_view context = {}) const;

  /// False for any signature that is not this key's on this message.
  [[nodiscard]] bool verify(const Message& message, const Signature& signature) const;
  [[nodiscard]] bool verify(Bytes message, const Signature& signature,
                            std::string_view context = {}) const {
    return verify(begin_message(context).end_with(detail::kInternal, message), signature);
  }

  /// The whole preimage that a signature stands for, short or not.
  ShortMatrix preimage(const Message& message, const Signature& signature) const;

  friend bool operator==(const VerifyingKey&, const VerifyingKey&) = default;

 private:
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

  /// The same key, signing by other methods or at another precision. Files do not keep these.
  /// Throws ParameterError if the options set a width, which the parameters fix.
  [[nodiscard]] SigningKey with_sampler(const SamplerOptions& options) const;

  /// Mixes a secret of the key and the message into `rng`, so a replayed generator does no harm.
  Signature sign(const Message& message, Rng& rng) const {
    return sign_with(message, nullptr, rng);
  }
  Signature sign(Bytes message, Rng& rng, std::string_view context = {}) const {
    return sign(begin_message(context).end_with(detail::kInternal, message), rng);
  }

  /// The same in two steps, of which the first needs no message. It adds the system's entropy to
  /// `rng`, so no seed reproduces such a signature.
  Perturbation sample_perturbation(Rng& rng) const { return sampler_.sample_perturbation(rng); }
  Signature sign(const Message& message, Perturbation&& perturbation, Rng& rng) const {
    return sign_with(message, &perturbation, rng);
  }
  Signature sign(Bytes message, Perturbation&& perturbation, Rng& rng,
                 std::string_view context = {}) const {
    return sign(begin_message(context).end_with(detail::kInternal, message),
                std::move(perturbation), rng);
  }

  /// @cond Internal
  SigningKey(detail::Internal, const Trapdoor& trapdoor, const detail::SecretBytes<32>& secret)
      : trapdoor_(trapdoor),
        sampler_(trapdoor.sampler()),
        verifying_key_(trapdoor.public_matrix()),
        secret_(secret) {}
  const Trapdoor& trapdoor(detail::Internal) const noexcept { return trapdoor_; }
  const detail::SecretBytes<32>& secret(detail::Internal) const noexcept { return secret_; }
  /// @endcond

 private:
  Signature sign_with(const Message& message, Perturbation* offline, Rng& rng) const;
  Rng signing_stream(const detail::MessageDigest& digest, const Perturbation* offline,
                     Rng& rng) const;

  Trapdoor trapdoor_;
  PreimageSampler sampler_;
  VerifyingKey verifying_key_;
  detail::SecretBytes<32> secret_;
};

namespace detail {

// H(salt, message), a uniform column. Falcon's is SHAKE256 of just those two. Every other set
// hashes the salt and the message's digest, which also covers the public key and the context.
class TargetHash {
 public:
  // Both must outlive it. Throws ParameterError unless the key began the message.
  TargetHash(const VerifyingKey& key, const Message& message);

  Matrix<> operator()(const Signature::Salt& salt) const;
  MessageDigest digest() const;

 private:
  const VerifyingKey& key_;
  const Message& message_;
  std::optional<MessageDigest> digest_;  // None for Falcon, whose verifier would not use it.
};

}  // namespace detail

// KeyGen: (A, T) <- TrapGen. The secret bytes key the streams of signing.
inline SigningKey SigningKey::generate(const TrapdoorParams& params, Rng& rng) {
  Rng stream = detail::key_stream("signing key", params, rng);
  if (detail::is_falcon(params)) return detail::generate_falcon_key(params, stream);
  detail::SecretBytes<32> secret;
  stream.fill(secret.bytes);
  return {detail::kInternal, generate_trapdoor(params, stream).trapdoor, secret};
}

// Sign:  salt <- uniform
//        u     = H(salt, message)
//        x    <- SamplePre(A, u)       start again if |x| > B, or if x overflows Falcon's format
//        send the salt, and x without its first d rows
inline Signature SigningKey::sign_with(const Message& message, Perturbation* offline,
                                       Rng& rng) const {
  const detail::TargetHash hash(verifying_key_, message);
  Rng stream = signing_stream(hash.digest(), offline, rng);
  const detail::FamilySampler& family = detail::family_of(sampler_);
  const std::size_t d = params().rank();

  constexpr int kAttempts = 256;  // Even at the smallest sizes most preimages meet the bound.
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Signature::Salt salt;
    stream.fill(salt);
    detail::declassify(std::span(salt));  // Part of the signature, if this attempt is kept.
    const Matrix<> u = hash(salt);
    ShortMatrix x = offline != nullptr && attempt == 0
                        ? family.preimage(u, std::move(*offline), stream)
                        : family.preimage(u, family.perturb(stream), stream);
    // The distribution of x, and so of these verdicts, is the same for every key.
    if (detail::declassified(x.squared_norm_exceeds(params().squared_norm_bound()))) continue;
    ShortMatrix tail = std::move(x).row_range(d, params().cols() - d);
    if (detail::is_falcon(params()) && !detail::declassified(detail::fits_falcon_signature(tail)))
      continue;
    return {params(), salt, detail::published(std::move(tail))};
  }
  throw ParameterError(detail::concat("none of ", kAttempts, " preimages met the norm bound ",
                                      params().norm_bound(),
                                      "; the key's parameters are inconsistent"));
}

// Verify:  u    = H(salt, message)
//          head = u - A' tail, centred      where A = [I | A'], so that A [head; tail] = u
//          accept if |head|^2 + |tail|^2 <= B^2
inline bool VerifyingKey::verify(const Message& message, const Signature& signature) const {
  if (signature.params() != params()) return false;
  const Integer tail_square = signature.tail().squared_norm();
  if (tail_square > params().squared_norm_bound()) return false;  // Spares a long product.

  Matrix<> u = detail::TargetHash(*this, message)(signature.salt());
  const ShortMatrix head = matrix_.head_for(detail::Identity{}, std::move(u), signature.tail());
  return head.squared_norm() + tail_square <= params().squared_norm_bound();
}

}  // namespace postern
