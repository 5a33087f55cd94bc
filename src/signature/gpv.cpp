// What surrounds GPV's Sign and Verify: their checks, and the keys of their hashes.
#include "postern/signature/gpv.hpp"

#include "postern/lattice/blocks.hpp"

namespace postern {

using detail::Shake256;

VerifyingKey::VerifyingKey(const PublicMatrix& matrix) : matrix_(matrix) {
  if (!detail::is_key_matrix(matrix))
    throw ParameterError(
        "a tagged, delegated or imported matrix is no GPV key; use SigningKey::generate");
  matrix_.fingerprint();
}

Message VerifyingKey::begin_message(std::string_view context) const {
  const bool falcon = detail::is_falcon(params());
  if (falcon && !context.empty())
    throw ParameterError(
        detail::concat(params().name(), " cannot take the context ", detail::quote(context),
                       ", since Falcon has none; leave it out, or use a set such as ntru-128"));
  auto prefix = Shake256::for_purpose("gpv message");
  prefix.field(matrix_.fingerprint()).field(context);
  return {detail::kInternal, std::move(prefix), matrix_.fingerprint(),
          falcon ? detail::MessageHashing::after_salt : detail::MessageHashing::on_arrival};
}

detail::TargetHash::TargetHash(const VerifyingKey& key, const Message& message)
    : key_(key), message_(message) {
  message.require_key(kInternal, key.fingerprint());
  if (message.hashing(kInternal) == MessageHashing::on_arrival)
    digest_ = message.digest(key.fingerprint());
}

detail::MessageDigest detail::TargetHash::digest() const {
  return digest_ ? *digest_ : message_.digest(key_.fingerprint());
}

Matrix<> detail::TargetHash::operator()(const Signature::Salt& salt) const {
  const TrapdoorParams& params = key_.params();
  if (digest_)
    return expand_uniform(params.ring(), params.rank(), 1,
                          Shake256::for_purpose("gpv target").field(salt).field(*digest_));
  Shake256 hash;
  message_.replay(kInternal, hash.absorb(salt));
  return falcon_target(params.ring(), hash);
}

ShortMatrix VerifyingKey::preimage(const Message& message, const Signature& signature) const {
  if (signature.params() != params())
    throw ParameterError("this signature was made under other parameters; use its own key");
  Matrix<> u = detail::TargetHash(*this, message)(signature.salt());
  return above(matrix_.head_for(detail::Identity{}, std::move(u), signature.tail()),
               signature.tail())
      .tightened();
}

SigningKey SigningKey::with_sampler(const SamplerOptions& options) const {
  if (options.stddev || options.elliptic || options.bottom_stddev)
    throw ParameterError(
        "a signature has the widths of its parameters; set only the methods and the precision");
  SigningKey key = *this;
  key.sampler_ = trapdoor_.sampler(options);
  return key;
}

// The stream fixes the salt and so the target, which spares the sampler hashing that.
Rng SigningKey::signing_stream(const detail::MessageDigest& digest, const Perturbation* offline,
                               Rng& rng) const {
  detail::SecretBytes<32> fresh;
  rng.fill(fresh.bytes);
  auto hash = Shake256::for_purpose("gpv signing");
  const detail::FamilySampler& family = detail::family_of(sampler_);
  family.absorb_settings(hash);
  // The digest covers the public key, which fixes a gadget's T but not an NTRU basis.
  if (detail::is_ntru(params())) hash.field(family.secret_digest().bytes);
  return detail::rng_from_hash(hash.field(secret_.bytes)
                                   .field(fresh.bytes)
                                   .field(digest)
                                   .field(offline != nullptr ? offline->nonce(detail::kInternal)
                                                             : std::span<const std::byte>()));
}

}  // namespace postern
