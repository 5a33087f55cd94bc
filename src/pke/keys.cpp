// Setup, extraction, delegation and combination, around any scheme.
#include "postern/pke/keys.hpp"

#include <algorithm>

#include "kit.hpp"
#include "postern/trapdoor/files.hpp"
#include "postern/trapdoor/trap_gen.hpp"

namespace postern {
namespace {

using detail::add_label;
using detail::add_parts;
using detail::concat;
using detail::describe_label;
using detail::kInternal;
using detail::library_xof;
using detail::scheme_of;
using detail::SecretBytes;

SecretBytes<32> secret_from(const Xof& xof) {
  SecretBytes<32> secret;
  xof.fill(secret.bytes);
  return secret;
}

Rng rng_from(const Xof& xof) { return Rng::from_seed(secret_from(xof).bytes); }

struct OwnSetup {
  EncryptionKey key;
  std::optional<ShortMatrix> x;
};

// The public key, with what the scheme's own setup adds to it, if it has one.
OwnSetup set_up(const EncryptionParams& params, const detail::Seed& seed,
                const std::optional<PublicMatrix>& matrix, const SecretBytes<32>& coins) {
  const CpaScheme& scheme = scheme_of(params);
  const EncryptionSetting& setting = detail::setting_of(params);
  const std::size_t cols = scheme.y_cols(setting);
  std::optional<ShortMatrix> x;
  const auto make_y = [&](const PublicParts& so_far) {
    SetupResult result = scheme.setup(so_far, {coins.bytes.begin(), coins.bytes.end()});
    if (result.y.ring() != params.ring() || result.y.rows() != setting.rank() ||
        result.y.cols() != cols || result.x.degree() != params.ring().degree())
      throw ParameterError(concat("the `setup` of ", params.name(), " gives a y of ",
                                  result.y.rows(), " x ", result.y.cols(), "; make it ",
                                  setting.rank(), " x ", cols, ", and keep y and x in the ring"));
    x = std::move(result.x);
    return std::move(result.y);
  };
  const EncryptionKey key(detail::Handle<PublicParts>::make(
      kInternal, params, seed, matrix, cols == 0 ? PublicParts::MakeY() : make_y));
  return {key, std::move(x)};
}

Issuer as_issuer(const MasterKey& master, ExtractOptions options = {}) {
  return {master.trapdoor(kInternal), {}, options, master.setup_secret(kInternal)};
}

DecryptionKey issue(const EncryptionKey& key, const Issuer& issuer, const SecretBytes<32>& secret,
                    const Label& label, Rng& rng) {
  const Label checked = detail::key_label(key.params(), label);
  if (label.kind() == Label::Kind::identity && !issuer.label.is_above(label))
    throw ParameterError(concat(detail::quote(label.to_string()), " does not lie below ",
                                detail::quote(issuer.label.to_string()),
                                detail::first_difference(label, issuer.label),
                                "; give a whole path that starts with it"));
  SecretBytes<32> rejection;
  rng.fill(rejection.bytes);
  add_label(library_xof("issue", secret.bytes, rejection.bytes), label).fill(rejection.bytes);
  // A scheme may draw from the generator directly, so no other key may get the same draws.
  Rng stream = rng_from(library_xof("issue stream", secret.bytes, rejection.bytes));
  return {key, scheme_of(key.params()).extract(key.parts(kInternal), issuer, checked, stream),
          rejection};
}

// What a file could not hold is refused now, and not when it is loaded.
KeyMaterial storable(const EncryptionParams& params, KeyMaterial material) {
  const SchemeFacts& facts = params.facts();
  if (material.label.kind() != facts.key_label || material.x.degree() != params.ring().degree() ||
      (facts.key_label != Label::Kind::policy && !material.circuit.gates(kInternal).empty()))
    throw ParameterError(concat(params.name(),
                                " made a key that no file can hold; give it a label ",
                                "of its kind, the ring's degree, and a circuit only for a policy"));
  material.trapdoor.reset();
  return material;
}

std::function<Trapdoor()> holding(const EncryptionParams& params,
                                  const std::optional<Trapdoor>& trapdoor) {
  if (!trapdoor) return nullptr;
  if (!params.facts().delegates)
    throw ParameterError(
        concat(params.name(), " gave a key a trapdoor; set `delegates` in its facts"));
  return [kept = *trapdoor] { return kept; };
}

}  // namespace

namespace detail {

MasterKey generate_master_key(const EncryptionParams& params, Rng& rng) {
  if (params.facts().keys == KeySource::receiver)
    throw ParameterError(concat(params.name(), " has no authority; call DecryptionKey::generate"));
  const TrapdoorParams& master = setting_of(params).trapdoor();
  Rng for_task =
      rng_from(add_task(library_xof("master key", draw_secret(rng).bytes, params.name()), params));
  Rng stream = key_stream("master key", master, for_task);
  const auto [matrix, trapdoor] = generate_trapdoor(master, stream);
  Seed seed;
  SecretBytes<32> secret;
  SecretBytes<32> coins;
  stream.fill(seed);
  stream.fill(secret.bytes);
  stream.fill(coins.bytes);
  auto [key, x] = set_up(params, seed, matrix, coins);
  return {kInternal, key, trapdoor, secret, std::move(x)};
}

DecryptionKey extract_unchecked(const MasterKey& master, const Label& label, Rng& rng,
                                ExtractOptions options) {
  return issue(master.encryption_key(), as_issuer(master, options), master.secret(kInternal), label,
               rng);
}

DecryptionKey generate_unchecked(const EncryptionParams& params, Rng& rng) {
  if (params.facts().keys != KeySource::receiver)
    throw ParameterError(
        concat("keys of ", params.name(), " come from an authority; extract one from it"));
  const auto hash = [&](std::string_view purpose, const auto&... fields) -> Xof {
    return setting_of(params)
        .kit_hash(kInternal, concat(params.facts().name, purpose))
        .add(fields...);
  };
  Xof for_key = hash(" key", draw_secret(rng).bytes, params.name());
  if (const auto& trapdoor = params.trapdoor_params())
    for_key = add_task(for_key.add(*trapdoor), params);
  const SecretBytes<32> coins = secret_from(for_key);
  Seed seed;
  hash(" public", coins.bytes).fill(seed);
  auto [key, x] = set_up(params, seed, std::nullopt, coins);
  if (!x)
    throw ParameterError(concat(params.name(), " has no authority; give it `y_cols` and `setup`"));
  return {key, {{}, std::move(*x)}, secret_from(hash(" rejection secret", coins.bytes))};
}

// One of the two may be public, so the rejection secret follows from both.
DecryptionKey combine_unchecked(const DecryptionKey& first, const DecryptionKey& second) {
  const EncryptionKey& key = first.encryption_key();
  if (second.encryption_key() != key)
    throw DecryptionError("the two keys belong to different public keys; take both from one");
  std::optional<KeyMaterial> both =
      scheme_of(key.params())
          .combine(key.parts(kInternal), first.material(kInternal), second.material(kInternal));
  if (!both)
    throw DecryptionError(concat("keys of ", key.params().name(), " for ",
                                 describe_label(first.label()), " and ",
                                 describe_label(second.label()),
                                 " do not make one; use two that match, in the scheme's order"));
  return {key, std::move(*both),
          secret_from(library_xof("combine", first.rejection_secret(kInternal).bytes,
                                  second.rejection_secret(kInternal).bytes))};
}

// The stores of the built-in schemes name keys by their labels. An outside scheme may have two
// labels for one equation, which must get one x.
Xof add_store_name(Xof xof, const EncryptionKey& key, const Label& label) {
  if (is_built_in(key.params())) return add_parts(std::move(xof), label);
  const PublicParts& parts = key.parts(kInternal);
  return xof.add(residue_digests(row_for(parts, label)),
                 residue_digests(scheme_of(key.params()).target_for(parts, label)));
}

// The store keeps x alone.
DecryptionKey derive_identity_key(const MasterKey& master, const Label& identity) {
  const EncryptionKey& key = master.encryption_key();
  const CpaScheme& scheme = scheme_of(key.params());
  const Label label = key_label(key.params(), identity);
  Rng rng =
      rng_from(add_store_name(library_xof("extract", master.secret(kInternal).bytes), key, label));
  KeyMaterial material = scheme.extract(key.parts(kInternal), as_issuer(master), label, rng);
  if (material.label != label)
    throw ParameterError(concat(key.params().name(), " spells ", describe_label(label), " as ",
                                quote(material.label.to_string()), ", so its store could issue ",
                                "two keys for it; ask for that spelling"));
  return restore_identity_key(master, label, std::move(material.x));
}

DecryptionKey restore_identity_key(const MasterKey& master, const Label& identity, ShortMatrix x) {
  const Xof rejection = library_xof("rejection secret", master.secret(kInternal).bytes);
  return {master.encryption_key(),
          {identity, std::move(x)},
          secret_from(add_parts(rejection, identity))};
}

}  // namespace detail

const EncryptionParams& EncryptionKey::params() const noexcept { return parts_->params(kInternal); }
const Fingerprint& EncryptionKey::fingerprint() const noexcept {
  return parts_->fingerprint(kInternal);
}

DecryptionKey::DecryptionKey(const EncryptionKey& public_key, KeyMaterial material,
                             const SecretBytes<32>& rejection_secret,
                             std::function<Trapdoor()> deferred)
    : public_(public_key),
      trapdoor_(detail::Handle<std::function<Trapdoor()>>::make(
          deferred ? std::move(deferred) : holding(params(), material.trapdoor))),
      material_(detail::Handle<KeyMaterial>::make(storable(params(), std::move(material)))),
      rejection_secret_(rejection_secret) {}

DecryptionKey DecryptionKey::generate(const EncryptionParams& params, Rng& rng) {
  return detail::checked(detail::generate_unchecked(params, rng));
}

const Label& DecryptionKey::label() const noexcept { return material_->label; }
bool DecryptionKey::can_delegate() const noexcept { return *trapdoor_ != nullptr; }

double DecryptionKey::noise_stddev() const {
  return scheme_of(params()).key_noise(detail::setting_of(params()), *material_);
}

DecryptionKey DecryptionKey::delegate(const Label& path, Rng& rng, ExtractOptions options) const {
  if (!can_delegate())
    throw ParameterError(concat("this key of ", params().name(), " cannot make others; use the ",
                                "master key, or a hierarchical key that may delegate"));
  return detail::checked(
      issue(public_, {trapdoor(kInternal), label(), options}, rejection_secret_, path, rng));
}

DecryptionKey DecryptionKey::combined_with(const DecryptionKey& other) const {
  return detail::checked(detail::combine_unchecked(*this, other));
}

MasterKey::MasterKey(detail::Internal, const EncryptionKey& public_key, const Trapdoor& trapdoor,
                     const SecretBytes<32>& secret, std::optional<ShortMatrix> setup_secret)
    : public_(public_key),
      trapdoor_(trapdoor),
      secret_(secret),
      setup_secret_(detail::Handle<std::optional<ShortMatrix>>::make(std::move(setup_secret))) {}

MasterKey MasterKey::generate(const EncryptionParams& params, Rng& rng) {
  if (params.facts().keys == KeySource::store)
    throw ParameterError(concat("a master key of ", params.name(),
                                " needs a store of issued keys; call IdentityAuthority::create"));
  return detail::generate_master_key(params, rng);
}

DecryptionKey MasterKey::extract(const Label& label, Rng& rng, ExtractOptions options) const {
  if (params().facts().keys == KeySource::store)
    throw ParameterError(concat(params().name(), " must never issue two keys for one identity; ",
                                "extract through an IdentityAuthority"));
  return detail::checked(detail::extract_unchecked(*this, label, rng, options));
}

}  // namespace postern
