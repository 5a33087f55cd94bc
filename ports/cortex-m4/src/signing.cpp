#include "signing.hpp"

#include <cstring>

#include "chacha20.hpp"
#include "entropy.hpp"
#include "fiat_shamir/gap_code.hpp"
#include "fiat_shamir/hashing.hpp"
#include "length_prefix.hpp"
#include "postern/crypto_sign/bliss-1/api.h"
#include "postern/support/detail/declassify.hpp"
#include "protocols.hpp"
#include "sampler.hpp"
#include "shake256.hpp"
#include "tables.hpp"

namespace postern::m4 {
namespace {

using detail::Challenge;
using detail::kPrefixBytes;
using Response = Memory<2 * kDegree>;

class MessageHash final : public detail::ChallengeHash {
 public:
  [[gnu::noinline]] MessageHash(const postern_m4_verifying_key& key,
                                std::span<const std::byte> message) {
    Shake256 hash;
    detail::begin_hash(hash, kSet.label, "message").absorb(std::as_bytes(std::span(key.digest)));
    hash.absorb(message).squeeze(digest_);
  }

  std::span<const std::byte, 64> digest() const { return digest_; }

  void stream(std::size_t /*count*/, std::span<const std::byte> commitment,
              std::span<std::byte> out) override {
    Shake256 hash;
    detail::begin_hash(hash, kSet.label, "challenge")
        .absorb(digest_)
        .absorb(commitment)
        .squeeze(out);
    // A challenge is public, or else the hash of a mask that was thrown away.
    detail::declassify(out);
  }

 private:
  alignas(4) std::array<std::byte, 64> digest_;
};

// Returns the count of bytes. The challenge's own are the spare room that the pairs need.
[[gnu::noinline]] std::size_t pack(std::byte* out, const Response& z, const Challenge& challenge) {
  detail::BitWriter writer(out);
  kPairCode.put(writer, std::span(z).first(kDegree), std::span(z).last(kDegree));
  detail::put_gaps(writer, kSet, challenge.ascending(), 0);
  return writer.end() - out;
}

// A challenge with too few terms, or a response out of bounds, is left for the verifier to refuse.
[[gnu::noinline]] bool unpack(std::span<const std::byte> packed, Response& z,
                              Challenge& challenge) {
  detail::BitReader reader(packed);
  kPairCode.get(reader, std::span(z).first(kDegree), std::span(z).last(kDegree));
  challenge = detail::get_gaps(reader, kSet, 0);
  return !reader.overran() && reader.skip_padding() && reader.rest().empty();
}

}  // namespace

std::size_t sign(std::byte* sm, std::span<const std::byte> message,
                 const postern_m4_signing_key& key) {
  const detail::Protocol* protocol = protocol_of(key.verifying_key.set);
  std::array<std::byte, 32> fresh;
  if (protocol == nullptr || !detail::draw_entropy(fresh)) return 0;
  MessageHash hash(key.verifying_key, message);
  [&]() __attribute__((noinline)) {
    detail::key_masks<Shake256>(fresh, std::as_bytes(std::span(key.seed)), hash.digest(),
                                kSampler.use);
  }();
  ChaCha20 random(fresh);

  const detail::Signer signer{.factors = key.verifying_key.factor,
                              .rotations = key.rotations,
                              .ternary_rotations = {},
                              .correlations = key.correlations,
                              .gaussian = &kSampler.source};
  Response z;
  Challenge challenge;
  Memory<kDegree + kDegree / 2> scratch;  // u, and a byte for each entry of the commitment.
  if (protocol->sign(signer, z, challenge, scratch, 1, hash, random) == 0) return 0;
  detail::declassify(std::span(z));  // Published.

  // The message waits past the longest signature, where it cannot be overwritten.
  std::byte* const waiting = sm + CRYPTO_BYTES;
  if (!message.empty()) std::memmove(waiting, message.data(), message.size());
  const std::size_t length = pack(sm + kPrefixBytes, z, challenge);
  detail::write_length(sm, length);
  std::memmove(sm + kPrefixBytes + length, waiting, message.size());
  return kPrefixBytes + length + message.size();
}

std::optional<std::span<const std::byte>> open(std::span<const std::byte> sm,
                                               const postern_m4_verifying_key& key) {
  const detail::Protocol* protocol = protocol_of(key.set);
  const auto packed =
      detail::part_after_length(sm.first(std::min<std::size_t>(sm.size(), CRYPTO_BYTES)));
  Response z;
  Challenge challenge;
  if (protocol == nullptr || !packed || !unpack(*packed, z, challenge)) return std::nullopt;
  const auto message = sm.subspan(kPrefixBytes + packed->size());
  MessageHash hash(key, message);
  Memory<kDegree> scratch;
  if (!protocol->verify({.factors = key.factor, .rotations = {}}, z, challenge, scratch, hash))
    return std::nullopt;
  return message;
}

}  // namespace postern::m4
