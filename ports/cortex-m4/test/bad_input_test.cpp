// The simulator throws on a step past the end of any buffer, and on a call that does not end.
#include "images.hpp"
#include "simulator.hpp"

namespace postern::m4 {
namespace {

using testing::Each;

struct BadInput : testing::TestWithParam<const char*> {
  void expect_refused(const Data& changed) {
    ASSERT_FALSE(device.open(changed, verifier));
    ASSERT_THAT(device.output(), Each(0));
  }
  static Data flipped(Data data, std::size_t bit) {
    data[bit / 8] ^= 1 << bit % 8;
    return data;
  }
  static Data resized(Data data, std::size_t size) {
    data.resize(size);
    return data;
  }

  Simulator core{image()};
  Device device{core, GetParam(), "bad input"};
  KeyPair pair = device.crypto_sign_keypair().value();
  Data verifier = device.prepare_verifying_key(pair.pk).value();
  Data message = data_of("text");
  Data sm = device.crypto_sign(message, pair.sk).value();
  Rng rng = Rng::from_seed("bad input");
};
INSTANTIATE_TEST_SUITE_P(, BadInput, testing::ValuesIn(kSets));

TEST_P(BadInput, TheSimulatorSeesAStepPastTheEnd) {
  EXPECT_THROW(device.crypto_sign_open(sm, resized(pair.pk, pair.pk.size() - 1)),
               std::runtime_error);
}

TEST(Simulator, StopsACallThatDoesNotEnd) {
  EXPECT_THAT([] { Simulator(image("constant_time_parts")).call("never_end", {}); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("does not end")));
}

TEST_P(BadInput, RefusesEveryCutOrChangedSignature) {
  ASSERT_EQ(device.open(sm, verifier), message);
  for (std::size_t size = 0; size < sm.size(); ++size) expect_refused(resized(sm, size));
  for (std::size_t bit = 0; bit < 8 * sm.size();
       bit += bit + 100 < 8 * sm.size() ? by_depth(29, 1) : 1)
    expect_refused(flipped(sm, bit));
}

TEST_P(BadInput, RefusesEveryOtherLengthOfSignature) {
  const std::size_t length = sm.size() - 2 - message.size();
  for (const std::size_t other :
       {0UL, 1UL, length / 2, length - 1, length + 1, 1939UL, 1940UL, 65535UL}) {
    for (const Data& tail : {message, Data()}) {
      Data changed = resized(resized(sm, 2 + length), 2 + other);
      changed[0] = other & 0xff;
      changed[1] = other >> 8 & 0xff;
      changed.insert(changed.end(), tail.begin(), tail.end());
      expect_refused(changed);
    }
  }
}

TEST_P(BadInput, RefusesNoise) {
  for (std::size_t i = 0; i < by_depth(100, 3000); ++i) {
    const std::size_t length = rng() % 1940;
    Data noise = i < 20 ? Data(2 + length, i % 2 == 0 ? 0 : 0xff) : data_of(rng.bytes(2 + length));
    noise[0] = length & 0xff;
    noise[1] = length >> 8 & 0xff;
    expect_refused(noise);
  }
}

TEST_P(BadInput, RefusesCutChangedAndOversizeKeys) {
  for (const int more : {-896, -1, 1, 5000}) {
    EXPECT_FALSE(device.prepare_signing_key(resized(pair.sk, pair.sk.size() + more)));
    EXPECT_FALSE(device.prepare_verifying_key(resized(pair.pk, pair.pk.size() + more)));
  }
  for (std::size_t bit = 8 * pair.sk.size(); bit-- > 0;) {
    if (bit % by_depth(97, 3) != 0 && bit + 8 < 8 * pair.sk.size()) continue;
    ASSERT_FALSE(device.crypto_sign(message, flipped(pair.sk, bit))) << bit;
    ASSERT_FALSE(device.prepare_signing_key(flipped(pair.sk, bit))) << bit;
    ASSERT_THAT(device.output(), Each(0));
    if (bit < 8 * pair.pk.size()) {
      ASSERT_FALSE(device.crypto_sign_open(sm, flipped(pair.pk, bit))) << bit;
    }
  }
  EXPECT_FALSE(device.sign(message, Data(device.prepare_signing_key(pair.sk)->size())));
  EXPECT_FALSE(device.open(sm, Data(verifier.size())));
}

TEST_P(BadInput, RefusesACoefficientOfQ) {
  Data pk(pair.pk.size());
  for (const int value : {kModulus - 1, kModulus}) {
    pk[0] = static_cast<unsigned char>(value);
    pk[1] = static_cast<unsigned char>(value >> 8);
    EXPECT_EQ(device.prepare_verifying_key(pk).has_value(), value < kModulus);
  }
}

TEST_P(BadInput, MakesNothingWithoutEntropy) {
  device.has_entropy = false;
  EXPECT_FALSE(device.crypto_sign_keypair());
  EXPECT_THAT(device.output(), Each(0));
  EXPECT_FALSE(device.crypto_sign(message, pair.sk));
}

TEST_P(BadInput, RefusesNullPointersAndImpossibleLengths) {
  const std::uint32_t out = core.put(0, Data(4000));
  const std::uint32_t length = core.put(1, Data(8));
  const auto size = static_cast<std::uint32_t>(sm.size());
  const std::uint32_t in = core.put(2, sm);
  const std::uint32_t pk = core.put(3, pair.pk);
  const std::uint32_t sk = core.put(4, pair.sk);
  const std::string set =
      GetParam() == std::string("bliss-1") ? "postern_bliss_1_" : "postern_bliss_b_1_";
  for (const auto& [function, key] : {std::pair("crypto_sign_open", pk), {"crypto_sign", sk}}) {
    const auto call = [&](std::size_t index, std::uint32_t value) {
      Arguments arguments{out, length, in, 0, size, 0, key};
      arguments[index] = value;
      core.write(core.image().address_of("entropy"), rng.bytes(32));
      return core.call(set + function, arguments);
    };
    EXPECT_EQ(call(0, out), 0);
    for (const std::size_t pointer : {0, 1, 2, 6})
      EXPECT_EQ(call(pointer, 0), -1) << function << pointer;
    EXPECT_EQ(call(5, 1), -1) << function;  // 2^32 more, which a size_t would lose.
    EXPECT_EQ(call(4, 0xffffffff), -1) << function;
  }
}

TEST_P(BadInput, SignsAndOpensInPlace) {
  const Data text = data_of(rng.bytes(3000));
  const std::uint32_t signer = core.put(2, device.prepare_signing_key(pair.sk).value());
  const std::uint32_t length = core.put(1, Data(4));
  for (const std::uint32_t offset : {0, 1, 700, 1941}) {
    const std::uint32_t room = core.put(0, Data(1941 + text.size()));
    core.write(room + offset, bytes_of(text));
    core.write(core.image().address_of("entropy"), rng.bytes(32));
    ASSERT_EQ(core.call("postern_m4_sign", {room, length, room + offset, 3000, signer}), 0);
    const std::uint32_t size = core.get<std::uint32_t>(length, 1)[0];
    ASSERT_EQ(core.call("postern_m4_open", {room, length, room, size, core.put(3, verifier)}), 0);
    EXPECT_EQ(core.get(room, core.get<std::uint32_t>(length, 1)[0]), text);
  }
}

// Both sets hash alike, so only the test of N_kappa stands between a relabelled key and a leak.
TEST(RelabelledKey, IsPreparedAsBlissOnlyIfItPassesTheBound) {
  Simulator core(image());
  Device greedy(core, "bliss-b-1", "relabel");
  Device plain(core, "bliss-1", "relabel");
  int prepared = 0;
  for (int i = 0; i < 25; ++i) {
    Data sk = greedy.crypto_sign_keypair().value().sk;
    EXPECT_FALSE(plain.crypto_sign({}, sk));
    oracle::Polynomials secret(2, oracle::Coefficients(kDegree));
    for (std::size_t j = 0; j < 2 * kDegree; ++j)
      secret[j / kDegree][j % kDegree] = (sk[j / 4] >> j % 4 * 2 & 3) - 2;
    sk.back() = plain.set().set_byte;
    const bool passes = model_of("bliss-1").longest_shift(secret) <= 46478;
    EXPECT_EQ(plain.prepare_signing_key(sk).has_value(), passes);
    prepared += passes;
  }
  EXPECT_THAT(prepared, testing::AllOf(testing::Gt(0), testing::Lt(25)));
}

}  // namespace
}  // namespace postern::m4
