// The C interface beside the library, the test vectors and the stored samples.
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "crypto_sign/layouts.hpp"
#include "crypto_sign/unchecked_packing.hpp"

namespace postern::test {
namespace {

std::string contents_of(const std::string& path) {
  std::ifstream file(POSTERN_TEST_DATA + path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return (std::ostringstream() << file.rdbuf()).str();
}

// Keys come from either side by turns, and both sides sign with each.
template <class Scheme>
void exchange_signatures(const CryptoSignSet& set) {
  using Key = typename Scheme::SigningKey;
  const std::size_t count = count_from("POSTERN_SIGNATURES", 8);
  const std::size_t per_key = std::min<std::size_t>(25, count / 2);
  Rng rng = Rng::from_seed("exchange");
  std::optional<Key> key;
  KeyPair keys;
  for (std::size_t i = 0; i < count; ++i) {
    if (i % (2 * per_key) == 0) {
      keys = keypair(set).value();
      key = key_in<Key>(set, keys.sk);
      ASSERT_EQ(laid_out(set, *key).pk, keys.pk);
      ASSERT_EQ(laid_out(set, *key).sk, keys.sk);
    } else if (i % per_key == 0) {
      key = Key::generate(Scheme::Params::named(set.name), rng);
      keys = laid_out(set, *key);
    }
    const std::string message(as_text(Bytes(rng.bytes(i))));
    const std::string sm = sign(set, message, keys.sk).value();
    ASSERT_EQ(sm.substr(2 + prefix_of(sm)), message);
    ASSERT_TRUE(
        key->verifying_key().verify(message, signature_in<typename Scheme::Signature>(set, sm)))
        << "message " << i;
    ASSERT_EQ(open(set, signed_message(set, key->sign(message, rng), message), keys.pk), message)
        << "message " << i;
  }
}

using Agreement = EachCSet;

TEST_P(Agreement, ItAndTheLibraryAcceptEachOthersKeysAndSignatures) {
  is_gpv(set) ? exchange_signatures<Gpv>(set) : exchange_signatures<FiatShamir>(set);
}

TEST_P(Agreement, StoredSamplesOpenAndSign) {
  const std::string folder = "/crypto_sign/" + std::string(set.name);
  const KeyPair sample{contents_of(folder + "/pk"), contents_of(folder + "/sk")};
  ASSERT_EQ(sample.pk.size(), set.public_key_bytes);
  ASSERT_EQ(sample.sk.size(), set.secret_key_bytes);
  EXPECT_EQ(open(set, contents_of(folder + "/sm"), sample.pk),
            "Stored once, and read by every later build.");
  EXPECT_EQ(open(set, sign(set, "new", sample.sk).value(), sample.pk), "new");
}

INSTANTIATE_TEST_SUITE_P(CryptoSign, Agreement, testing::ValuesIn(detail::kCryptoSignSets),
                         EachCSet::name);

TEST(FalconInC, TakesTheKeysAndSignaturesOfAnotherLibrary) {
  seed_entropy("falcon");
  for (const std::string name : {"falcon-512", "falcon-1024"}) {
    const CryptoSignSet& set = *detail::find_crypto_sign_set(name);
    const auto theirs = [&](const char* part) { return contents_of("/falcon/" + name + part); };
    const std::string message = contents_of("/falcon/message");
    const std::string pk = theirs("/pk");
    EXPECT_EQ(open(set, prefixed(theirs("/padded")) + message, pk), message);
    const std::string sk = theirs("/sk") + pk + static_cast<char>(set.set_byte);
    EXPECT_EQ(open(set, sign(set, "new", sk).value(), pk), "new");
  }
}

FiatShamir::Polynomials polynomials_in(const nlohmann::json& object,
                                       std::span<const std::string_view> names) {
  FiatShamir::Polynomials polynomials;
  for (const std::string_view name : names)
    polynomials.push_back(object.at(std::string(name)).get<std::vector<std::int64_t>>());
  return polynomials;
}

TEST(Vectors, EachCaseGetsItsVerdict) {
  int opened = 0;
  int refused = 0;
  for (const oracle::SignatureModel& model : oracle::SignatureModel::all()) {
    const CryptoSignSet& set = *detail::find_crypto_sign_set(model.name);
    const auto params = FiatShamirParams::named(model.name);
    const auto file = nlohmann::json::parse(contents_of("/fiat_shamir/" + model.name + ".json"));
    const std::string pk =
        packed_key(model, polynomials_in(file["public_key"], params.key_names()));
    for (const auto& item : file.at("cases")) {
      const std::string hex = item.at("message");
      std::string message;
      for (std::size_t i = 0; i < hex.size(); i += 2)
        message += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
      const auto signature = polynomials_in(item.at("signature"), params.signature_names());
      const auto result = open(set, prefixed(packed_signature(model, signature)) + message, pk);
      EXPECT_EQ(result, item.at("valid") ? std::optional(message) : std::nullopt)
          << model.name << ": " << item.value("why", "valid");
      ++(result ? opened : refused);
    }
  }
  EXPECT_EQ(opened, 15);
  EXPECT_EQ(refused, 45);
}

}  // namespace
}  // namespace postern::test
