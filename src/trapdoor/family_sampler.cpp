// What keeps any family's randomness from serving twice: keyed streams, and perturbations that are
// spent by use.
#include "postern/trapdoor/detail/family_sampler.hpp"

#include <bit>

#include "postern/lattice/hashing.hpp"
#include "postern/support/detail/fork.hpp"
#include "postern/support/error.hpp"

namespace postern {

using detail::FamilySampler;
using detail::SecretBytes;
using detail::Shake256;

struct Perturbation::State {
  std::shared_ptr<const FamilySampler> owner;
  FamilySampler::Offline offline;
  std::uint64_t fork_depth = detail::fork_depth();
  SecretBytes<32> nonce{};  // Set if it was drawn offline.
};

Perturbation::Perturbation(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Perturbation::Perturbation(Perturbation&&) noexcept = default;
Perturbation& Perturbation::operator=(Perturbation&&) noexcept = default;
Perturbation::~Perturbation() = default;

Perturbation::State& Perturbation::usable() const {
  if (!state_) throw StateError("this perturbation was already used or moved; sample a new one");
  if (state_->fork_depth != detail::fork_depth())
    throw StateError(
        "this perturbation belongs to the parent process; sample a new one after fork");
  return *state_;
}

std::span<const std::byte> Perturbation::nonce(detail::Internal) const {
  return usable().nonce.bytes;
}

ShortMatrix Perturbation::reveal(detail::Internal) const {
  return std::get<detail::PerturbationSampler::Parts>(usable().offline).p;
}

Perturbation FamilySampler::perturb(Rng& stream) const {
  return Perturbation(std::make_unique<Perturbation::State>(
      Perturbation::State{shared_from_this(), draw_offline(stream)}));
}

Perturbation FamilySampler::perturb_offline(Rng& rng) const {
  Rng stream = unrepeatable(rng);
  Perturbation perturbation = perturb(stream);
  stream.fill(perturbation.state_->nonce.bytes);
  return perturbation;
}

FamilySampler::Offline FamilySampler::spend(Perturbation&& perturbation) const {
  if (perturbation.usable().owner.get() != this)
    throw ParameterError(
        "this perturbation was made by another key or sampler; use it with that one");
  const Perturbation spent = std::move(perturbation);
  return std::move(spent.state_->offline);
}

void FamilySampler::absorb_settings(Shake256& hash) const {
  const auto [stddev, bottom_stddev, method, gadget_method, precision] = settings();
  hash.field(kSamplerVersion)
      .field(std::bit_cast<std::uint64_t>(stddev.value()))
      .field(std::bit_cast<std::uint64_t>(bottom_stddev.value()))
      .field(static_cast<std::uint64_t>(method))
      .field(static_cast<std::uint64_t>(gadget_method))
      .field(static_cast<std::uint64_t>(precision));
}

Rng FamilySampler::stream_for(Rng& rng,
                              std::initializer_list<std::reference_wrapper<const Matrix<>>> inputs,
                              std::string_view purpose) const {
  // All that a preimage depends on, but for its target.
  const SecretBytes<32>& key = stream_key_.get([&] {
    SecretBytes<32> digest;
    auto hash = Shake256::for_purpose("preimage sampler");
    hash.field(secret_digest().bytes).field(matrix().fingerprint());
    absorb_settings(hash);
    hash.squeeze(digest.bytes);
    return digest;
  });
  SecretBytes<32> fresh;
  rng.fill(fresh.bytes);
  auto hash = Shake256::for_purpose(purpose);
  hash.field(key.bytes).field(fresh.bytes);
  for (const Matrix<>& input : inputs) hash.field(residue_digests(input));
  return rng_from_hash(hash);
}

}  // namespace postern
