// The KEM around every scheme: Fujisaki and Okamoto's transform, with implicit rejection. It is
// compiled here, where no user's flags can turn a mask into a branch.
#include "kit.hpp"

namespace postern {
namespace {

using detail::add_label;
using detail::canonical_label;
using detail::concat;
using detail::kInternal;
using detail::library_xof;
using detail::scheme_of;
using detail::SecretBytes;

struct Derived {
  ByteVector shared_key, coins;
};

// The shared key and the whole ciphertext follow from the message, so a receiver can check both.
Derived derive(const EncryptionKey& key, const Label& label, Bytes message) {
  const ByteVector both = add_label(library_xof("kem", key.fingerprint()), label)
                              .add(message.span())
                              .bytes(2 * kMessageBytes);
  const auto middle = both.begin() + kMessageBytes;
  return {ByteVector(both.begin(), middle), ByteVector(middle, both.end())};
}

// The residues enter by their digests: packing them for SHAKE would take several times as long.
ByteVector rejection_key(const SecretBytes<32>& secret, const Ciphertext& ciphertext) {
  Xof xof = add_label(library_xof("reject", secret.bytes, ciphertext.key_fingerprint()),
                      ciphertext.label());
  for (const auto& [row, carrier] : ciphertext.parts())
    xof.add(detail::residue_digests(row), detail::residue_digests(carrier));
  return xof.bytes(kMessageBytes);
}

// All ones for 1, and zero for 0. The compiler must not see that there are only two values, or it
// may branch.
std::byte mask_of(unsigned bit) {
  asm volatile("" : "+r"(bit));
  return static_cast<std::byte>(0 - bit);
}

// The parameters keep one part under the limit, but not the sum of several.
void require_storable(const EncryptionParams& params, const Label& label) {
  if (params.facts().most_parts == 1) return;
  if (const std::uint64_t bytes = detail::stored_ciphertext_bytes(params, label);
      bytes >= kMaxStoredBytes)
    throw ParameterError(concat("a ciphertext for ", detail::describe_label(label), " would take ",
                                bytes >> 20, " MiB, past the limit of ", kMaxStoredBytes >> 30,
                                " GiB; use fewer clauses, or encrypt for each one separately"));
}

Ciphertext encrypted(const EncryptionKey& key, Label canonical, Bytes message, Bytes coins) {
  require_storable(key.params(), canonical);
  Encryptor out(kInternal, key.parts(kInternal), message, coins);
  scheme_of(key.params()).encrypt(key.parts(kInternal), canonical, out);
  return {key.params(), key.fingerprint(), std::move(canonical), std::move(out).parts(kInternal)};
}

// The label is the sender's, so a scheme that refuses it has been given a foreign ciphertext.
auto on_received(const auto& step) {
  try {
    return step();
  } catch (const ParameterError& error) {
    throw DecryptionError(concat("the ciphertext does not suit this key: ", error.what()));
  }
}

}  // namespace

Ciphertext EncryptionKey::cpa_encrypt(const Label& label, Bytes message, Bytes coins) const {
  if (coins.span().size() != kMessageBytes)
    throw ParameterError(
        concat(coins.span().size(), " bytes cannot be the coins; give ", kMessageBytes));
  return encrypted(*this, canonical_label(params(), label), message, coins);
}

Poly<> DecryptionKey::cpa_phase(const Ciphertext& ciphertext) const {
  if (ciphertext.key_fingerprint() != public_.fingerprint() || ciphertext.params() != params())
    throw DecryptionError(
        "the ciphertext was made with another public key; use a secret key that belongs to it");
  std::optional<Poly<>> phase = on_received(
      [&] { return scheme_of(params()).phase(public_.parts(kInternal), *material_, ciphertext); });
  if (!phase) detail::refuse_ciphertext(label(), ciphertext.label());
  return std::move(*phase);
}

Encapsulation EncryptionKey::encapsulate(const Label& label, Rng& rng) const {
  Label canonical = canonical_label(params(), label);
  // A receiver learns the message, so under a replayed generator no other may be sent the same one.
  SecretBytes<kMessageBytes> message;
  add_label(library_xof("kem message", detail::draw_secret(rng).bytes, fingerprint()), canonical)
      .fill(message.bytes);
  auto [shared_key, coins] = derive(*this, canonical, message.bytes);
  return {std::move(shared_key), encrypted(*this, std::move(canonical), message.bytes, coins)};
}

// From the phase on, nothing may branch: a difference in time would be a decryption oracle.
ByteVector DecryptionKey::decapsulate(const Ciphertext& ciphertext) const {
  const ByteVector message = decode_message(cpa_phase(ciphertext), params().facts().code);
  auto [shared_key, coins] = derive(public_, ciphertext.label(), message);
  const ByteVector rejection = rejection_key(rejection_secret_, ciphertext);
  const PublicParts& key = public_.parts(kInternal);
  const Encryptor::Receiver receiver{ciphertext.parts(), label(), *target_};
  Encryptor again(kInternal, key, message, coins, &receiver);
  on_received([&] { scheme_of(params()).encrypt(key, ciphertext.label(), again); });
  const std::byte accept = mask_of(again.agrees(kInternal));
  for (std::size_t i = 0; i < kMessageBytes; ++i)
    shared_key[i] = (shared_key[i] & accept) | (rejection[i] & ~accept);
  return std::move(shared_key);
}

}  // namespace postern
