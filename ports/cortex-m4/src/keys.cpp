#include "keys.hpp"

#include <algorithm>
#include <cstring>

#include "chacha20.hpp"
#include "entropy.hpp"
#include "fiat_shamir/hashing.hpp"
#include "postern/support/detail/bits.hpp"
#include "postern/support/detail/declassify.hpp"
#include "protocols.hpp"
#include "shake256.hpp"

namespace postern::m4 {
namespace {

using detail::declassified;

// sk is f and g, the digest of the public key, that key, and the set's byte.
constexpr std::size_t kPublicBits = 14;
constexpr std::size_t kSecretBits = 2;
constexpr std::int32_t kSecretOffset = 2;
constexpr std::size_t kDigestAt = 2 * kDegree * kSecretBits / 8;
constexpr std::size_t kPublicKeyAt = kDigestAt + 32;
static_assert(8 * PackedPublicKey::extent == kDegree * kPublicBits);
static_assert(PackedSecretKey::extent == kPublicKeyAt + PackedPublicKey::extent + 1);

[[gnu::noinline]] void pack(std::byte* out, ConstCoefficients values, std::size_t bits,
                            std::int32_t offset) {
  detail::BitWriter writer(out);
  for (const Coefficient value : values)
    writer.put(static_cast<std::uint32_t>(value + offset), bits);
}

[[gnu::noinline]] void unpack(Coefficients values, std::span<const std::byte> in, std::size_t bits,
                              std::int32_t offset) {
  detail::BitReader reader(in);
  for (Coefficient& value : values) {
    value = static_cast<Coefficient>(
        (static_cast<std::int32_t>(reader.ahead()) & ((1 << bits) - 1)) - offset);
    reader.skip(bits);
  }
}

[[gnu::noinline]] void hash_public_key(ConstCoefficients a, std::span<std::byte> digest) {
  Shake256 hash;
  detail::begin_hash(hash, kSet.label, "key");
  std::array<std::int32_t, 16> words;
  for (; !a.empty(); a = a.subspan(words.size())) {
    std::ranges::copy(a.first(words.size()), words.begin());
    hash.absorb(std::as_bytes(std::span(words)));
  }
  hash.squeeze(digest);
}

[[gnu::noinline]] void hash_secret(const detail::Protocol& protocol, std::string_view purpose,
                                   std::span<const std::byte> secret, std::span<std::byte> out) {
  Shake256 hash;
  detail::begin_hash(hash, protocol.set().name, purpose).absorb(secret).squeeze(out);
}

}  // namespace

bool make_keypair(std::uint8_t set_byte, std::span<std::byte, PackedPublicKey::extent> pk,
                  std::span<std::byte, PackedSecretKey::extent> sk) {
  const detail::Protocol& protocol = *protocol_of(set_byte);
  std::array<std::byte, 32> seed;
  if (!detail::draw_entropy(seed)) return false;
  hash_secret(protocol, "device-key-generation", seed, seed);
  ChaCha20 random(seed);

  Memory<2 * kDegree> secret, scratch;
  const Coefficients a = std::span(scratch).last(kDegree);
  if (!protocol.generate_key(secret, {}, a, scratch, random)) return false;
  detail::declassify(a);  // Published.
  pack(pk.data(), a, kPublicBits, 0);
  pack(sk.data(), secret, kSecretBits, kSecretOffset);
  hash_public_key(a, sk.subspan(kDigestAt, 32));
  std::memcpy(&sk[kPublicKeyAt], pk.data(), pk.size());
  sk.back() = std::byte{set_byte};
  return true;
}

bool prepare(postern_m4_verifying_key& key, PackedPublicKey pk) {
  unpack(key.factor, pk, kPublicBits, 0);
  if (!detail::all_within(key.factor, kModulus - 1)) return false;
  hash_public_key(key.factor, std::as_writable_bytes(std::span(key.digest)));
  kRing.transform(key.factor, key.factor);
  key.set = kBliss1;
  return true;
}

bool prepare(postern_m4_signing_key& key, PackedSecretKey sk) {
  static_assert(sizeof key.rotations == 2 * detail::rotation_entries(kDegree));
  const auto set_byte = std::to_integer<std::uint8_t>(sk.back());
  const detail::Protocol* protocol = protocol_of(set_byte);
  postern_m4_verifying_key& verifying_key = key.verifying_key;
  if (protocol == nullptr ||
      !prepare(verifying_key, sk.subspan<kPublicKeyAt, PackedPublicKey::extent>()) ||
      std::memcmp(verifying_key.digest, &sk[kDigestAt], sizeof verifying_key.digest) != 0)
    return false;

  Memory<2 * kDegree> secret, scratch;
  unpack(secret, sk, kSecretBits, kSecretOffset);
  const Coefficients difference = std::span(scratch).first(kDegree);
  const Coefficients a = std::span(scratch).last(kDegree);
  const bool is_key = protocol->derive_public_key(secret, {}, a, scratch);
  // The public key of a changed secret is as secret as that is.
  unpack(difference, sk.subspan(kPublicKeyAt), kPublicBits, 0);
  for (std::size_t i = 0; i < kDegree; ++i) difference[i] ^= a[i];
  if (!declassified(detail::all_hold(is_key, detail::all_within(difference, 0)))) return false;

  protocol->write_tables(secret, {key.rotations, {}, key.correlations}, scratch);
  hash_secret(*protocol, "device-signing", sk.first(kDigestAt),
              std::as_writable_bytes(std::span(key.seed)));
  verifying_key.set = set_byte;
  return true;
}

bool has_short_shifts(PackedSecretKey sk) {
  Memory<2 * kDegree> secret, scratch;
  unpack(secret, sk, kSecretBits, kSecretOffset);
  // A key that fails is refused.
  return declassified(
      protocol_of(std::to_integer<std::uint8_t>(sk.back()))->has_short_shifts(secret, scratch));
}

}  // namespace postern::m4
