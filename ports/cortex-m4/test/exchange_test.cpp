// The port and the library, on each other's keys and signatures.
#include <boost/algorithm/hex.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "fiat_shamir/gap_code.hpp"
#include "fiat_shamir/huffman.hpp"
#include "fiat_shamir/keys.hpp"
#include "images.hpp"
#include "length_prefix.hpp"
#include "oracle/statistics.hpp"
#include "packing.hpp"
#include "postern/signature/files.hpp"
#include "qemu.hpp"
#include "simulator.hpp"

namespace postern::m4 {
namespace {

using oracle::Coefficients;
using oracle::Polynomials;

struct Exchange : testing::TestWithParam<const char*> {
  // Unlike the library's encoder, this takes every z1 that the code has room for, and any weight.
  Data signed_message(const Polynomials& signature, std::string_view message) const {
    const detail::ParameterSet& set = detail::set_of(params);
    static const detail::HuffmanTables huffman(std::get<detail::BlissSet>(set.family));
    std::vector<std::vector<std::int32_t>> narrow;
    for (const Coefficients& part : signature) narrow.emplace_back(part.begin(), part.end());
    ByteVector sm(4096);
    std::size_t length = 0;
    {
      detail::BitWriter writer(&sm[2]);
      huffman.code().put(writer, narrow[0], narrow[1]);
      detail::put_gaps(writer, set,
                       detail::challenge_of(narrow[2], std::ranges::count(narrow[2], 1)), 0);
      length = writer.end() - &sm[2];
    }
    detail::write_length(sm.data(), length);
    Data data = data_of(std::span(sm).first(2 + length));
    data.insert(data.end(), message.begin(), message.end());
    return data;
  }

  bool device_accepts(const Polynomials& key, const Polynomials& signature,
                      const std::string& message) {
    const Data pk = data_of(packing.pack(FiatShamirVerifyingKey(params, key)));
    return device.crypto_sign_open(signed_message(signature, message), pk) == data_of(message);
  }

  // The verdict on this response with the right hash, which anyone can give it under the key a = 1.
  bool accepts_response(const Coefficients& z1, const Coefficients& z2) {
    Polynomials key{Coefficients(kDegree)};
    key[0][0] = 1;
    for (std::string message;; message += "?") {
      Polynomials forged{z1, z2, Coefficients(kDegree)};
      forged[2] = model.challenge(key, message, forged);
      if (!std::ranges::equal(z1, forged[2], [](auto z, auto c) { return z * c == 0; })) continue;
      for (std::size_t i = 0; i < kDegree; ++i) forged[0][i] += forged[2][i];
      const bool accepted = device_accepts(key, forged, message);
      EXPECT_EQ(accepted, FiatShamirVerifyingKey(params, key).verify(message, {params, forged}));
      return accepted;
    }
  }

  FiatShamirSignature signature_in(const Data& sm) const {
    return packing.unpack_signature(detail::part_after_length(bytes_of(sm)).value());
  }

  Qemu board{image()};
  Device device{board, GetParam(), "exchange"};
  const oracle::SignatureModel& model = model_of(GetParam());
  FiatShamirParams params = FiatShamirParams::named(GetParam());
  detail::Packing<FiatShamir> packing{device.set()};
  Rng rng = Rng::from_seed(GetParam());
};
INSTANTIATE_TEST_SUITE_P(, Exchange, testing::ValuesIn(kSets));

TEST_P(Exchange, TheLibraryAcceptsTheDevicesKeysAndSignatures) {
  for (const char* sampler : kSamplers) {
    Qemu other(image(sampler));
    Device signer(other, GetParam(), sampler);
    for (std::size_t keys = 0; keys < by_depth(5, 50); ++keys) {
      const auto [pk, sk] = signer.crypto_sign_keypair().value();
      // As a file, the secret meets every test of key generation.
      const auto key = from_bytes<FiatShamirSigningKey>(
          to_bytes(packing.unpack_signing_key(bytes_of(sk).first(288))));
      ASSERT_EQ(data_of(packing.pack(key.verifying_key())), pk);
      const Data prepared = signer.prepare_signing_key(sk).value();
      for (int i = 0; i < 20; ++i) {
        const Data message = data_of(rng.bytes(i == 0 ? 0 : rng() % 400));
        const Data sm =
            (i % 4 == 0 ? signer.crypto_sign(message, sk) : signer.sign(message, prepared)).value();
        Data opened(sm.size());
        unsigned long long length = 0;
        ASSERT_EQ(device.set().open(opened.data(), &length, sm.data(), sm.size(), pk.data()), 0)
            << sampler;
        opened.resize(length);
        ASSERT_EQ(opened, message);
      }
    }
  }
}

TEST_P(Exchange, TheDeviceAcceptsTheLibrarysKeysAndSignatures) {
  for (std::size_t keys = 0; keys < by_depth(5, 50); ++keys) {
    const auto key = FiatShamirSigningKey::generate(params, rng);
    const Data pk = data_of(packing.pack(key.verifying_key()));
    const Data prepared = device.prepare_verifying_key(pk).value();
    for (int i = 0; i < 20; ++i) {
      const std::string message(i == 1 ? 100'000 : rng() % 400, static_cast<char>(i));
      const Data sm = signed_message(key.sign(message, rng).polynomials(), message);
      ASSERT_EQ(i % 4 == 0 ? device.crypto_sign_open(sm, pk) : device.open(sm, prepared),
                data_of(message));
    }
    Data sk = data_of(packing.pack(key));
    sk.insert(sk.end(), pk.begin(), pk.end());
    sk.push_back(device.set().set_byte);
    const Data sm = device.sign(data_of("text"), device.prepare_signing_key(sk).value()).value();
    ASSERT_TRUE(key.verifying_key().verify("text", signature_in(sm)));
  }
}

TEST_P(Exchange, GivesTheVerdictsOfTheVectors) {
  const auto file = nlohmann::json::parse(
      std::ifstream(POSTERN_TEST_DATA "/fiat_shamir/" + model.name + ".json"));
  ASSERT_EQ(file["cases"].size(), 4U);
  for (const auto& item : file["cases"]) {
    std::string message;
    boost::algorithm::unhex(item["message"].get<std::string>(), std::back_inserter(message));
    const auto& parts = item["signature"];
    EXPECT_EQ(device_accepts({file["public_key"]["a"].get<Coefficients>()},
                             {parts["z1"].get<Coefficients>(), parts["z2"].get<Coefficients>(),
                              parts["c"].get<Coefficients>()},
                             message),
              item["valid"].get<bool>())
        << item.value("why", "");
  }
}

TEST_P(Exchange, AcceptsAResponseOnEachBoundAndNoFurther) {
  const Coefficients zeros(kDegree);
  for (const std::size_t i : {std::size_t{0}, kDegree - 1}) {
    for (const std::int64_t value : {2100, -2100, 2101, -2101}) {
      Coefficients z1 = zeros;
      z1[i] = value;
      EXPECT_EQ(accepts_response(z1, zeros), std::abs(value) == 2100) << value;
    }
  }
  // The longest codewords, and then z1 takes up what is left of the norm.
  Coefficients z1 = zeros, z2 = zeros;
  for (std::size_t i = 0; i < 15; ++i) z2[i] = i % 2 == 0 ? 2 : -2;
  std::int64_t room = model.limit * model.limit - model.weight - 15 * (4 << 20);
  for (std::size_t i = 0; room > 0; ++i) {
    z1[i] = std::min(model.bound, static_cast<std::int64_t>(std::sqrt(room)));
    room -= z1[i] * z1[i];
  }
  EXPECT_TRUE(accepts_response(z1, z2));
  z1.back() = 1;
  EXPECT_FALSE(accepts_response(z1, z2));
}

// Rejection must leave z1 a centred Gaussian, and with no lean toward the shift v. Without it, the
// mean square of the lean would exceed 1 by <v,v> / sigma^2, about 0.08 for BLISS.
TEST_P(Exchange, ResponsesHideTheKey) {
  Qemu quickest(image("ziggurat"));
  Device signer(quickest, GetParam(), "hiding");
  const Data sk = signer.crypto_sign_keypair().value().sk;
  const Data prepared = signer.prepare_signing_key(sk).value();
  const auto key = packing.unpack_signing_key(bytes_of(sk).first(288));
  const std::int32_t* f = detail::state_of(key).values.data();
  const Polynomials secret{{f, f + kDegree}, {f + kDegree, f + 2 * kDegree}};
  Coefficients entries;
  std::vector<double> leans;
  while (leans.size() < by_depth(1000, 40'000)) {
    const Polynomials signature = signature_in(signer.sign({}, prepared).value()).polynomials();
    const Coefficients v = model.shift(secret, signature[2]);
    const auto product = [&](const Coefficients& z) {
      return std::inner_product(z.begin(), z.end(), v.begin(), 0.0);
    };
    leans.push_back(product(signature[0]) / std::sqrt(product({v.begin(), v.begin() + kDegree})));
    if (leans.size() <= 4000)
      entries.insert(entries.end(), signature[0].begin(), signature[0].end());
  }
  EXPECT_LT(oracle::discrete_gaussian_score(entries, 0, model.stddev), oracle::kScoreLimit);
  EXPECT_LT(oracle::normal_score(leans, model.stddev), oracle::kScoreLimit);
}

TEST_P(Exchange, RejectsAtThePredictedRate) {
  const Image quickest = image("ziggurat");
  const std::uint32_t rounding = quickest.start_of("detail::bliss_round");
  double attempts = 0;
  Simulator core(
      quickest,
      {.block = [&](std::uint32_t address) { attempts += address == rounding; }, .access = {}});
  Device signer(core, GetParam(), "rate");
  const Data prepared = signer.prepare_signing_key(signer.crypto_sign_keypair().value().sk).value();
  const std::size_t count = by_depth(200, 3000);
  for (std::size_t i = 0; i < count; ++i) ASSERT_TRUE(signer.sign({}, prepared));
  const auto signatures = static_cast<double>(count);
  EXPECT_NEAR(attempts / signatures, model.attempts,
              4 * std::sqrt(model.attempts * (model.attempts - 1) / signatures));
}

TEST_P(Exchange, AReplayedSourceNeverPairsOneMaskWithTwoMessages) {
  const Data sk = device.crypto_sign_keypair().value().sk;
  const auto z1 = [&](std::string_view message) {
    return signature_in(
               Device(board, GetParam(), "replayed").crypto_sign(data_of(message), sk).value())
        .polynomials()[0];
  };
  const Coefficients first = z1("one");
  const Coefficients second = z1("two");
  EXPECT_EQ(z1("one"), first);
  // With one mask, entries would differ by twice a shift at most: about 5, against 240.
  std::int64_t distance = 0;
  for (std::size_t i = 0; i < kDegree; ++i) distance += std::abs(first[i] - second[i]);
  EXPECT_GT(distance, 200 * 512);
}

// A signer that draws in another way must also key its stream in another: raise kSamplerVersion.
TEST(Firmware, GivesPinnedBytesForItsEntropy) {
  Data all;
  for (const char* sampler : kSamplers) {
    Qemu board(image(sampler));
    for (const char* set : kSets) {
      Device device(board, set, "pinned");
      const Data sk = device.crypto_sign_keypair().value().sk;
      for (const Data& part : {sk, device.crypto_sign(data_of("text"), sk).value()})
        all.insert(all.end(), part.begin(), part.end());
    }
  }
  const auto digest = std::bit_cast<std::array<std::uint64_t, 4>>(detail::sha256(bytes_of(all)));
  EXPECT_EQ(digest[0], 9303407046691520279U);
}

TEST_P(Exchange, OpensAndSignsWithTheStoredSamples) {
  const auto sample = [&](const char* part) {
    std::ifstream in(POSTERN_TEST_DATA "/crypto_sign/" + model.name + "/" + part, std::ios::binary);
    return Data(std::istreambuf_iterator<char>(in), {});
  };
  EXPECT_EQ(device.crypto_sign_open(sample("sm"), sample("pk")),
            data_of("Stored once, and read by every later build."));
  EXPECT_EQ(device.crypto_sign_open(device.crypto_sign(data_of("new"), sample("sk")).value(),
                                    sample("pk")),
            data_of("new"));
}

}  // namespace
}  // namespace postern::m4
