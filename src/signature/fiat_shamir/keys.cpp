#include "fiat_shamir/keys.hpp"

#include <algorithm>
#include <limits>

#include "postern/support/detail/declassify.hpp"
#include "postern/support/detail/shake_lanes.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/trapdoor/params.hpp"

namespace postern {
namespace {

using detail::Buffer;
using detail::concat;
using detail::Layout;
using detail::Setup;
using detail::Shake256;

Buffer<std::int32_t> flatten(const FiatShamirParams& params, detail::Names names,
                             const FiatShamir::Polynomials& polynomials, std::int64_t least,
                             std::int64_t most) {
  if (polynomials.size() != names.size())
    throw ParameterError(concat(polynomials.size(), " polynomials do not suit ", params.name(),
                                "; give ", names.size(), ", starting with ", names[0]));
  const std::size_t n = params.degree();
  Buffer<std::int32_t> values(names.size() * n);
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (polynomials[index].size() != n)
      throw ParameterError(concat(names[index], " has ", polynomials[index].size(),
                                  " coefficients; ", params.name(), " needs ", n));
    for (std::size_t i = 0; i < n; ++i) {
      const std::int64_t value = polynomials[index][i];
      if (value < least || value > most)
        throw ParameterError(concat(names[index], "[", i, "] is ", value, "; ", params.name(),
                                    " needs a value from ", least, " to ", most));
      values[index * n + i] = static_cast<std::int32_t>(value);
    }
  }
  return values;
}

FiatShamir::Polynomials split(detail::ConstCoefficients values, std::size_t degree) {
  FiatShamir::Polynomials polynomials;
  for (; !values.empty(); values = values.subspan(degree))
    polynomials.emplace_back(values.data(), values.data() + degree);
  return polynomials;
}

// A context has a purpose of its own, so no message without one can pass for a message with one.
Shake256& begin_digest(Shake256& hash, const FiatShamirVerifyingKey& key,
                       std::string_view context) {
  const std::string_view purpose = context.empty() ? "message" : "message-in-context";
  detail::begin_hash(hash, detail::set_of(key.params()).label, purpose)
      .absorb(detail::state_of(key).digest);
  return context.empty() ? hash : hash.field(context);
}

detail::MessageDigest digest_of(Bytes message, const FiatShamirVerifyingKey& key,
                                std::string_view context) {
  Shake256 hash;
  detail::MessageDigest digest;
  begin_digest(hash, key, context).absorb(message.span()).squeeze(digest);
  return digest;
}

using ScratchMemory = std::array<std::int32_t, detail::kScratchPolynomials * detail::kMostDegree>;

// On the stack, and wiped when it dies.
class Scratch {
 public:
  explicit Scratch(const FiatShamirParams& params) noexcept
      : size_(detail::kScratchPolynomials * params.degree()) {}
  ~Scratch() { detail::wipe(memory_.data(), size_ * sizeof(std::int32_t)); }
  detail::Coefficients span() noexcept { return {memory_.data(), size_}; }

 private:
  alignas(64) ScratchMemory memory_;
  std::size_t size_;
};

std::shared_ptr<const detail::PublicState> public_state(const detail::ParameterSet& set,
                                                        Buffer<std::int32_t> values) {
  const Setup& setup = Setup::of(set);
  auto state = std::make_shared<detail::PublicState>();
  Shake256 hash;
  detail::begin_hash(hash, set.label, "key").absorb(std::as_bytes(std::span(values)));
  hash.squeeze(state->digest);

  state->storage = Buffer<std::int32_t>(2 * values.size());
  if (Layout::of(set).shared.empty()) {
    setup.ring.prepare_factor(values, state->storage);
    state->tables = {.factors = state->storage, .rotations = {}};
  } else {
    for (std::size_t first = 0; first < values.size(); first += set.degree)
      detail::write_rotations(values.subspan(first, set.degree),
                              state->storage.subspan(2 * first, 2 * set.degree));
    state->tables = {.factors = setup.factors, .rotations = state->storage};
  }
  state->values = std::move(values);
  return state;
}

}  // namespace

FiatShamirParams FiatShamirParams::named(std::string_view name) {
  const std::string wanted = detail::canonical_name(name);
  for (const detail::ParameterSet& set : detail::kParameterSets)
    if (set.name == wanted) return FiatShamirParams(set);
  throw ParameterError(
      concat("there is no parameter set ", detail::quote(name),
             "; choose glp-1, glp-2, bliss-0 to bliss-4, bliss-b-0 to bliss-b-4, ring-tesla-1, "
             "ring-tesla-2 or ring-tesla-chopra"));
}

std::vector<std::string> FiatShamirParams::names() {
  std::vector<std::string> names;
  for (const detail::ParameterSet& set : detail::kParameterSets) names.emplace_back(set.name);
  return names;
}

std::string FiatShamirParams::name() const { return std::string(set_->name); }
FiatShamir::Family FiatShamirParams::family() const noexcept {
  return static_cast<FiatShamir::Family>(set_->family.index());
}
std::size_t FiatShamirParams::degree() const noexcept { return set_->degree; }
std::int64_t FiatShamirParams::modulus() const noexcept { return set_->modulus; }
double FiatShamirParams::security_bits() const noexcept { return set_->security_bits; }
detail::Names FiatShamirParams::key_names() const noexcept { return Layout::of(*set_).public_key; }
detail::Names FiatShamirParams::signature_names() const noexcept {
  return Layout::of(*set_).signature;
}

FiatShamirSignature::FiatShamirSignature(const FiatShamirParams& params,
                                         const FiatShamir::Polynomials& polynomials)
    : FiatShamirSignature(flatten(params, params.signature_names(), polynomials,
                                  std::numeric_limits<std::int32_t>::min(),
                                  std::numeric_limits<std::int32_t>::max()),
                          params) {}

FiatShamirSignature::FiatShamirSignature(Buffer<std::int32_t> values,
                                         const FiatShamirParams& params)
    : params_(params), values_(std::make_shared<Buffer<std::int32_t>>(std::move(values))) {}

FiatShamir::Polynomials FiatShamirSignature::polynomials() const {
  return split(*values_, params_.degree());
}

bool operator==(const FiatShamirSignature& a, const FiatShamirSignature& b) {
  return a.params_ == b.params_ && std::ranges::equal(*a.values_, *b.values_);
}

FiatShamirVerifyingKey::FiatShamirVerifyingKey(const FiatShamirParams& params,
                                               const FiatShamir::Polynomials& polynomials)
    : FiatShamirVerifyingKey(
          flatten(params, params.key_names(), polynomials, 0, params.modulus() - 1), params) {}

FiatShamirVerifyingKey::FiatShamirVerifyingKey(Buffer<std::int32_t> values,
                                               const FiatShamirParams& params)
    : params_(params), state_(public_state(detail::set_of(params), std::move(values))) {}

const Fingerprint& FiatShamirVerifyingKey::fingerprint() const noexcept { return state_->digest; }

FiatShamir::Polynomials FiatShamirVerifyingKey::polynomials() const {
  return split(state_->values, params_.degree());
}

Message FiatShamirVerifyingKey::begin_message(std::string_view context) const {
  Shake256 prefix;
  begin_digest(prefix, *this, context);
  return {detail::kInternal, std::move(prefix), state_->digest};
}

bool FiatShamirVerifyingKey::verify(const Message& message,
                                    const FiatShamirSignature& signature) const {
  return verify_digest(detail::digest_of(message, state_->digest), signature);
}

bool FiatShamirVerifyingKey::verify(Bytes message, const FiatShamirSignature& signature,
                                    std::string_view context) const {
  return verify_digest(digest_of(message, *this, context), signature);
}

bool FiatShamirVerifyingKey::verify_digest(const detail::MessageDigest& digest,
                                           const FiatShamirSignature& signature) const {
  if (signature.params() != params_) return false;
  detail::MessageChallengeHash hash(detail::set_of(params_), digest);
  alignas(64) ScratchMemory scratch;  // All that a verifier computes is public.
  const auto values = signature.values(detail::kInternal);
  return Setup::of(detail::set_of(params_))
      .protocol->verify(
          state_->tables, values.first(values.size() - params_.degree()),
          detail::challenge_of(values.last(params_.degree()), detail::set_of(params_).weight),
          std::span(scratch).first(detail::kScratchPolynomials * params_.degree()), hash);
}

bool operator==(const FiatShamirVerifyingKey& a, const FiatShamirVerifyingKey& b) {
  return a.params_ == b.params_ && a.state_->digest == b.state_->digest;
}

FiatShamirSigningKey FiatShamirSigningKey::generate(const FiatShamirParams& params, Rng& rng) {
  Rng stream = detail::rng_from_hash(Shake256::for_purpose("fiat-shamir key generation")
                                         .field(detail::draw_secret(rng).bytes)
                                         .field(params.name())
                                         .field(detail::kSamplerVersion));
  detail::SourceOf random(stream);
  Scratch scratch(params);
  const Setup& setup = Setup::of(detail::set_of(params));
  Buffer<std::int32_t> secret(Layout::of(detail::set_of(params)).secret.size() * params.degree());
  Buffer<std::int32_t> public_key(params.key_names().size() * params.degree());
  if (!setup.protocol->generate_key(secret, setup.factors, public_key, scratch.span(), random))
    throw StateError(
        concat("no candidate was a ", params.name(), " key; check the random generator"));
  return detail::assemble_key(params, std::move(secret), std::move(public_key));
}

FiatShamirSignature FiatShamirSigningKey::sign(const Message& message, Rng& rng) const {
  return sign_digest(detail::digest_of(message, detail::state_of(verifying_key_).digest), rng);
}

FiatShamirSignature FiatShamirSigningKey::sign(Bytes message, Rng& rng,
                                               std::string_view context) const {
  return sign_digest(digest_of(message, verifying_key_, context), rng);
}

FiatShamirSignature FiatShamirSigningKey::sign_digest(const detail::MessageDigest& digest,
                                                      Rng& rng) const {
  const detail::ParameterSet& set = detail::set_of(params());
  const GaussianMethod method =
      chosen_sampler_ ? chosen_sampler_->method() : GaussianMethod::constant_time;
  const std::array use = {static_cast<std::byte>(method), std::byte{detail::kSamplerVersion}};
  detail::SecretBytes<32> fresh;
  rng.fill(fresh.bytes);
  detail::key_masks<Shake256>(fresh.bytes, state_->seed.bytes, digest, use);
  Rng stream = Rng::from_seed(fresh.bytes);

  detail::SourceOf random(stream);
  detail::MessageChallengeHash hash(set, digest);
  Buffer<std::int32_t> values(params().signature_names().size() * set.degree);
  const detail::Protocol& protocol = *Setup::of(set).protocol;
  const std::size_t at_once = protocol.attempts_at_once(detail::Shake256Lanes::width());
  Buffer<std::int32_t> scratch(protocol.signing_scratch(at_once));
  const std::span all(values);
  detail::Challenge challenge;
  if (protocol.sign(detail::signer_of(*this, chosen_sampler_ ? &*chosen_sampler_ : nullptr),
                    all.first(all.size() - set.degree), challenge, scratch, at_once, hash,
                    random) == 0)
    throw StateError(concat("every attempt at a ", set.name,
                            " signature was rejected; load the key again, and check the memory"));
  detail::write_challenge(challenge, all.last(set.degree));
  values.publish();
  return {std::move(values), params()};
}

FiatShamirSigningKey FiatShamirSigningKey::with_sampler(GaussianMethod method) const {
  const auto* bliss = std::get_if<detail::BlissSet>(&detail::set_of(params()).family);
  if (bliss == nullptr)
    throw ParameterError(concat(params().name(), " signs without a Gaussian sampler; choose ",
                                to_string(method), " only for a BLISS key"));
  FiatShamirSigningKey key = *this;
  key.chosen_sampler_.emplace(Stddev(bliss->stddev), method);
  return key;
}

namespace detail {

std::optional<FiatShamirSigningKey> complete_key(const FiatShamirParams& params,
                                                 Buffer<std::int32_t> secret, KeyTests tests) {
  const Setup& setup = Setup::of(set_of(params));
  Buffer<std::int32_t> public_key(params.key_names().size() * params.degree());
  Scratch scratch(params);
  // A secret that fails is refused.
  if (!declassified(
          setup.protocol->derive_public_key(secret, setup.factors, public_key, scratch.span())) ||
      (tests == KeyTests::all &&
       !declassified(setup.protocol->has_short_shifts(secret, scratch.span()))))
    return std::nullopt;
  return assemble_key(params, std::move(secret), std::move(public_key));
}

FiatShamirSigningKey assemble_key(const FiatShamirParams& params, Buffer<std::int32_t> secret,
                                  Buffer<std::int32_t> public_key) {
  auto state = std::make_shared<SecretState>();
  const bool ternary = params.family() == FiatShamir::Family::glp;
  const auto* bliss = std::get_if<BlissSet>(&set_of(params).family);
  state->rotations = Buffer<std::int16_t>(ternary ? 0 : 2 * secret.size());
  state->ternary_rotations = Buffer<std::int8_t>(ternary ? 2 * secret.size() : 0);
  state->correlations =
      Buffer<std::int32_t>(bliss != nullptr && bliss->greedy ? params.degree() : 0);
  Setup::of(set_of(params))
      .protocol->write_tables(secret,
                              {state->rotations, state->ternary_rotations, state->correlations},
                              Scratch(params).span());
  declassify(std::span(public_key));  // Published.
  Shake256 hash;
  begin_hash(hash, set_of(params).name, "signing").absorb(std::as_bytes(std::span(secret)));
  hash.squeeze(state->seed.bytes);
  state->values = std::move(secret);
  return FiatShamirSigningKey({std::move(public_key), params},
                              Handle<SecretState>(std::move(state)));
}

Signer signer_of(const FiatShamirSigningKey& key, const TableGaussian* sampler) {
  const auto& usual = Setup::of(set_of(key.params())).gaussian;
  if (sampler == nullptr && usual) sampler = &*usual;
  return {.factors = state_of(key.verifying_key()).tables.factors,
          .rotations = state_of(key).rotations,
          .ternary_rotations = state_of(key).ternary_rotations,
          .correlations = state_of(key).correlations,
          .gaussian = sampler != nullptr ? &sampler->source(kInternal) : nullptr};
}

}  // namespace detail
}  // namespace postern
