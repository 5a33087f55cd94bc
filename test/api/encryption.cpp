#include <algorithm>

#include "tour.hpp"

namespace tour {
namespace {

using namespace postern;

ByteSource source_of(std::span<const std::byte> rest) {
  return [rest](std::span<std::byte> out) mutable {
    const std::size_t count = std::min(rest.size(), out.size());
    std::ranges::copy(rest.first(count), out.begin());
    rest = rest.subspan(count);
    return count;
  };
}

ByteSink sink_to(ByteVector& all) {
  return [&](std::span<const std::byte> part) { all.insert(all.end(), part.begin(), part.end()); };
}

bool opens(const DecryptionKey& key, const Label& label, Rng& rng) {
  const auto [shared_key, ciphertext] = key.encryption_key().encapsulate(label, rng);
  return key.decapsulate(ciphertext) == shared_key;
}

void labels() {
  static_assert(kMaxIdentityBytes >= 1024 && kMaxAttributes >= 256 && kMaxAttributeBytes >= 64 &&
                kMaxPolicyBytes >= 65'536 && kMaxPolicyNames >= 512 && kMaxPolicyNesting >= 32 &&
                kMaxPolicyClauses >= 16 && kMaxEncryptionDepth >= 8 &&
                kMaxCiphertextBytes >= 1U << 30);
  const Label path = Label::path({"sales", "erin"});
  CHECK(Label(Label::Kind::identity, path.parts()) == path && path.to_string() == "sales/erin");
  CHECK(Label().kind() == Label::Kind::none && to_string(Label::Kind::policy) == "policy");
  CHECK(Label::attributes(split_attributes("a, b")) == Label(Label::Kind::attributes, {"a", "b"}));
}

void kem(const DecryptionKey& key, Rng& rng) {
  const EncryptionParams& params = key.params();
  CHECK(params.scheme() == EncryptionScheme::lpr && params.ring().degree() == 1024);
  CHECK(params.security_bits() > 128 && params.log2_failure() < -140);
  CHECK(params.noise_stddev() == key.noise_stddev() && params.ciphertext_bytes() > 0);

  const EncryptionKey& sender = key.encryption_key();
  const Encapsulation sent = sender.encapsulate(rng);
  const Ciphertext& ciphertext = sent.ciphertext;
  const Fingerprint fingerprint = ciphertext.key_fingerprint();
  const Ciphertext copy(ciphertext.params(), fingerprint, ciphertext.label(), ciphertext.parts());
  CHECK(key.decapsulate(copy) == sent.shared_key && sent.shared_key.size() == kMessageBytes);
  CHECK(fingerprint == sender.fingerprint() && sender.params() == params);
  const Ciphertext bare = sender.cpa_encrypt({}, sent.shared_key, Xof("coins").bytes(32));
  CHECK(decode_message(key.cpa_phase(bare)) == sent.shared_key);
}

void streams(const DecryptionKey& key, Rng& rng) {
  const ByteVector plain = Xof("data").bytes(100);
  const ByteVector whole = encrypt(key.encryption_key(), {}, plain, rng, Aead::chacha20_poly1305);
  CHECK(starts_like_encrypted(whole) && decrypt(key, whole) == plain);
  CHECK(throws<DecryptionError>([&] { return decrypt(key, plain); }));

  ByteVector sealed;
  ByteVector opened;
  encrypt_stream(key.encryption_key(), {}, source_of(plain), sink_to(sealed), rng,
                 Aead::aes_256_gcm);
  decrypt_stream(key, source_of(sealed), sink_to(opened));
  const StreamHeader header = read_stream_header(source_of(sealed));
  CHECK(opened == plain && to_string(header.aead) == "aes-256-gcm");
  CHECK(header.ciphertext.params().name() == "kem-128");
}

void identities(Rng& rng) {
  const auto named = EncryptionParams::named("ibe-128");
  const EncryptionParams params(EncryptionSpec{.scheme = EncryptionScheme::gpv_ibe,
                                               .trapdoor_params = named.trapdoor_params()});
  const AuthorityFiles files{.master_key = "ibe.key", .public_key = "ibe.pub", .store = "issued"};
  const auto authority = IdentityAuthority::create(params, files, rng, {.replace = true});
  const IdentityAuthority reopened(load<MasterKey>(files.master_key), files.store);
  CHECK(authority.encryption_key() == load<EncryptionKey>(files.public_key));
  CHECK(opens(reopened.extract("carol"), Label::identity("carol"), rng));

  const auto master = MasterKey::generate(
      EncryptionParams({.scheme = EncryptionScheme::hibe, .depth = 2, .security_bits = 0}), rng);
  const DecryptionKey sales =
      master.extract(Label::identity("sales"), rng, ExtractOptions{.may_delegate = true});
  const DecryptionKey erin = sales.delegate(Label::path({"sales", "erin"}), rng, {});
  CHECK(sales.can_delegate() && opens(erin, erin.label(), rng) && master.params().depth() == 2);
  CHECK(master.encryption_key() == erin.encryption_key());
}

void attributes(Rng& rng) {
  const auto master = [&](EncryptionScheme scheme) {
    const EncryptionParams params({.scheme = scheme, .attributes = {"a", "b"}, .security_bits = 0});
    CHECK(params.attributes().size() == 2);
    return MasterKey::generate(params, rng);
  };
  const Label held = Label::attributes({"a"});
  const Label policy = Label::policy("a and not b");
  CHECK(opens(master(EncryptionScheme::cp_abe).extract(held, rng), policy, rng));
  CHECK(opens(master(EncryptionScheme::kp_abe).extract(policy, rng), held, rng));
}

void building_blocks(Rng& rng) {
  const TrapdoorParams params({.degree = 256, .modulus_bits = 40, .base = 32});
  const Ring& ring = params.ring();
  const ByteVector message = Xof("message").bytes(32);
  const ByteVector coins = Xof("coins").bytes(32);
  const Poly<> mask(Matrix<>(ring, binomial_noise(ring, coins, 0)));
  CHECK(decode_message(add_message(mask, message)) == message);
  const SeededNoise noise = SeededNoise::at_least(Stddev(5));
  CHECK(noise.stddev() >= Stddev(5) && noise != SeededNoise::narrow());
  CHECK(noise.sample(ring, coins, 0, 2).block(0, 1, 1, 1) == noise.sample(ring, coins, 1, 1));

  const auto [a, trapdoor] = generate_trapdoor(params, rng);
  const Matrix<> b = sample_uniform(ring, 1, 8, rng);
  const Poly<> u = sample_uniform(ring, rng);
  const RowBlocks blocks{
      .count = 1, .cols = 8, .noise = noise, .make = [&](std::size_t) { return to_ntt(b); }};
  const CpaCiphertext sent =
      dual_regev_encrypt(to_ntt(a.matrix()), blocks, to_ntt(u), message, coins);
  const ShortMatrix x = sample_left(trapdoor, b, u, rng);
  CHECK(sent.phase(x) == sent.carrier - Poly<>(sent.row * x));
  CHECK(decode_message(sent.phase(x)) == message);
}

}  // namespace

void encryption(Rng& rng) {
  CHECK(std::ranges::count(EncryptionParams::names(), "kem-128") == 1);
  const auto key = DecryptionKey::generate(EncryptionParams::named("kem-128"), rng);
  labels();
  kem(key, rng);
  streams(key, rng);
  identities(rng);
  attributes(rng);
  building_blocks(rng);
}

}  // namespace tour
