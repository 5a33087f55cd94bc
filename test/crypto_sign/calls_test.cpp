// What api.h promises of bad input, of overlapping arrays and of entropy.
#include <set>

#include "crypto_sign/layouts.hpp"
#include "oracle/fiat_shamir.hpp"

namespace postern::test {
namespace {

const std::string kMessage = "attack at dawn";

// Both ends, both sides of each seam, and others spread evenly. POSTERN_PLACES sets how many.
std::set<std::size_t> places(std::size_t size, std::vector<std::size_t> seams = {}) {
  const std::size_t count = std::min(size, count_from("POSTERN_PLACES", 40));
  std::set<std::size_t> chosen;
  for (std::size_t i = 0; i < count; ++i) chosen.insert(i * size / count);
  seams.insert(seams.end(), {2, size - 1});
  for (const std::size_t seam : seams) chosen.insert({seam - 1, seam});
  return chosen;
}

std::string flipped(std::string bytes, std::size_t at) {
  bytes.at(at) = static_cast<char>(bytes[at] ^ 1 << (at % 8));
  return bytes;
}

// As a key is after a short read into a cleared array.
std::string cut(const std::string& key, std::size_t size) {
  return key.substr(0, size) + std::string(key.size() - size, '\0');
}

struct Calls : EachCSet {
  // GLP is malleable in z2 alone, so a changed signature may be right by the formulas.
  bool is_other_glp_signature(const std::string& changed) const {
    if (!set.name.starts_with("glp")) return false;
    const auto& model = oracle::SignatureModel::all().at(set.set_byte - 1);
    const auto before = signature_in<FiatShamirSignature>(set, sm).polynomials();
    const auto after = signature_in<FiatShamirSignature>(set, changed).polynomials();
    const auto key = with_envelope<FiatShamirVerifyingKey>(set, keys.pk).polynomials();
    return after[1] != before[1] && model.challenge(key, kMessage, after) == before[2];
  }

  const std::string sm = sign(set, kMessage, keys.sk).value();
  const std::string signature = sm.substr(2, prefix_of(sm));
};

TEST_P(Calls, RefuseAChangedOrCutSecretKey) {
  const std::size_t pk_start = set.secret_key_bytes - 1 - set.public_key_bytes;
  std::vector seams = {pk_start - 32, pk_start};
  if (is_gpv(set)) seams.insert(seams.end(), {32, pk_start - 64});
  for (const std::size_t at : places(set.secret_key_bytes, seams)) {
    EXPECT_FALSE(sign(set, kMessage, flipped(keys.sk, at))) << "byte " << at;
    EXPECT_FALSE(sign(set, kMessage, cut(keys.sk, at))) << "cut at " << at;
  }
  std::string mixed = keys.sk;
  mixed.replace(pk_start, set.public_key_bytes, keypair(set).value().pk);
  EXPECT_FALSE(sign(set, kMessage, mixed));
  if (!is_gpv(set) || is_falcon(set)) return;
  // Under a right digest: another seed, another trapdoor, and a coefficient out of range.
  const std::string secret = keys.sk.substr(0, pk_start - 32);
  const auto signs_with = [&](const std::string& changed) {
    return sign(set, kMessage, sealed_secret(changed) + keys.sk.substr(pk_start)).has_value();
  };
  EXPECT_TRUE(signs_with(secret));
  EXPECT_FALSE(signs_with(flipped(secret, 0)));
  for (const int value : {secret[32] == 0 ? 1 : 0, 127, -128})
    EXPECT_FALSE(signs_with(std::string(secret).replace(32, 1, 1, static_cast<char>(value))))
        << value;
}

TEST_P(Calls, RefuseTheSecretKeyOfAnotherSet) {
  for (const CryptoSignSet& other : detail::kCryptoSignSets) {
    std::string sk = keys.sk;
    sk.resize(other.secret_key_bytes);
    EXPECT_EQ(sign(other, kMessage, sk).has_value(), other.name == set.name) << other.name;
  }
}

TEST_P(Calls, RefuseAChangedOrCutPublicKey) {
  for (const std::size_t at : places(set.public_key_bytes)) {
    EXPECT_FALSE(open(set, sm, flipped(keys.pk, at))) << "byte " << at;
    const std::string shorter = cut(keys.pk, at);
    EXPECT_EQ(open(set, sm, shorter).has_value(), shorter == keys.pk) << "cut at " << at;
  }
  EXPECT_FALSE(open(set, sm, std::string(set.public_key_bytes, '\xff')));
  EXPECT_FALSE(open(set, sm, keypair(set).value().pk));
}

TEST_P(Calls, RefuseAChangedOrCutSignedMessage) {
  ASSERT_EQ(open(set, sm, keys.pk), kMessage);
  for (const std::size_t at : places(sm.size(), {2 + signature.size()})) {
    const std::string changed = flipped(sm, at);
    EXPECT_TRUE(!open(set, changed, keys.pk) || is_other_glp_signature(changed)) << "byte " << at;
    EXPECT_FALSE(open(set, sm.substr(0, at), keys.pk)) << "cut at " << at;
  }
  for (const std::size_t at : places(signature.size()))
    EXPECT_FALSE(open(set, prefixed(signature.substr(0, at)) + kMessage, keys.pk)) << "only " << at;
  EXPECT_FALSE(open(set, sm + '\0', keys.pk));
}

// Falcon's compact form would be a second signed message.
TEST_P(Calls, RefuseASignatureWithoutItsPadding) {
  const std::string compact = signature.substr(0, signature.find_last_not_of('\0') + 1);
  EXPECT_EQ(open(set, prefixed(compact) + kMessage, keys.pk).has_value(), compact == signature);
}

TEST_P(Calls, RefuseAnOversizeSignature) {
  for (const std::size_t size :
       {signature.size() + 1, set.added_bytes - 2, set.added_bytes - 1, std::size_t{65535}}) {
    for (const char filler : {'\0', '\xff'}) {
      const std::string longer = signature + std::string(size - signature.size(), filler);
      EXPECT_EQ(open(set, prefixed(longer) + kMessage, keys.pk).has_value(), longer == signature);
      EXPECT_FALSE(open(set, prefixed(std::string(size, filler)) + kMessage, keys.pk)) << size;
    }
  }
  EXPECT_FALSE(open(set, "\xff\xff" + sm.substr(2), keys.pk));
}

TEST_P(Calls, RefuseNullPointersAndImpossibleLengths) {
  const Guarded pk(keys.pk), sk(keys.sk), in(sm), out(std::string(set.added_bytes + 14, '\0'));
  Length length = 0;
  EXPECT_EQ(set.keypair(nullptr, sk.data()), -1);
  EXPECT_EQ(set.keypair(pk.data(), nullptr), -1);
  EXPECT_EQ(set.sign(nullptr, &length, in.data(), 1, sk.data()), -1);
  EXPECT_EQ(set.sign(out.data(), nullptr, in.data(), 1, sk.data()), -1);
  EXPECT_EQ(set.sign(out.data(), &length, nullptr, 1, sk.data()), -1);
  EXPECT_EQ(set.sign(out.data(), &length, in.data(), 1, nullptr), -1);
  EXPECT_EQ(set.sign(out.data(), &length, in.data(), ~Length{0}, sk.data()), -1);
  EXPECT_EQ(set.open(nullptr, &length, in.data(), sm.size(), pk.data()), -1);
  EXPECT_EQ(set.open(out.data(), nullptr, in.data(), sm.size(), pk.data()), -1);
  EXPECT_EQ(set.open(out.data(), &length, nullptr, sm.size(), pk.data()), -1);
  EXPECT_EQ(set.open(out.data(), &length, in.data(), sm.size(), nullptr), -1);
  EXPECT_EQ(set.open(out.data(), &length, in.data(), ~Length{0}, pk.data()), -1);

  ASSERT_EQ(set.sign(out.data(), &length, nullptr, 0, sk.data()), 0);
  EXPECT_EQ(open(set, out.text().substr(0, length), keys.pk), "");
}

// The message is longer than a signature, so that it overlaps its own copy too.
TEST_P(Calls, LetTheMessageOverlap) {
  const std::string message(as_text(Bytes(Rng::from_seed("long").bytes(70'000))));
  const Guarded pk(keys.pk), sk(keys.sk);
  const std::size_t room = set.added_bytes;
  for (const std::size_t start : {std::size_t{0}, room - 1, room, room + 1, 2 * room, 3 * room}) {
    const Guarded array(std::string(start, '-') + message + std::string(2 * room, '-'));
    unsigned char* const m = array.data() + start;
    unsigned char* const signed_at = array.data() + room;
    Length length = 0;
    ASSERT_EQ(set.sign(signed_at, &length, m, message.size(), sk.data()), 0);
    ASSERT_EQ(set.open(m, &length, signed_at, length, pk.data()), 0) << start;
    EXPECT_TRUE(array.text().substr(start, length) == message) << start;
  }

  const Guarded forged(flipped(sm, sm.size() - 1));
  Length length = 0;
  EXPECT_EQ(set.open(forged.data(), &length, forged.data(), sm.size(), pk.data()), -1);
  EXPECT_EQ(forged.text(), std::string(sm.size(), '\0'));
}

TEST_P(Calls, DrawOnlyOnRandombytes) {
  seed_entropy(set.name);
  EXPECT_EQ(keypair(set).value().sk, keys.sk);
  EXPECT_EQ(sign(set, kMessage, keys.sk), sm);
  EXPECT_NE(sign(set, kMessage, keys.sk).value(), sm);
  EXPECT_NE(keypair(set).value().pk, keys.pk);
  entropy = nullptr;  // Calling it throws.
  EXPECT_EQ(open(set, sm, keys.pk), kMessage);
}

TEST_P(Calls, FailWhenRandombytesDoes) {
  const decltype(entropy) failures[] = {
      [](std::span<std::byte> /*out*/) {},
      [](std::span<std::byte> out) { std::ranges::fill(out.first(16), std::byte{7}); },
      [](std::span<std::byte> /*out*/) { throw std::bad_alloc(); }};
  for (const auto& failure : failures) {
    entropy = failure;
    EXPECT_FALSE(keypair(set));
    EXPECT_FALSE(sign(set, kMessage, keys.sk));
  }
}

INSTANTIATE_TEST_SUITE_P(CryptoSign, Calls, testing::ValuesIn(detail::kCryptoSignSets),
                         EachCSet::name);

}  // namespace
}  // namespace postern::test
