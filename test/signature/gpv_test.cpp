#include "postern/signature/gpv.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/lattice/plain.hpp"
#include "helpers/refusal.hpp"
#include "postern/signature/batch.hpp"

namespace postern::test {
namespace {

class Gpv : public testing::Test {
 protected:
  Rng rng = Rng::from_seed("gpv");
  const TrapdoorParams params = TrapdoorParams::named("gpv-128");
  const SigningKey key = SigningKey::generate(params, rng);
  const VerifyingKey& verifier = key.verifying_key();
};

TEST_F(Gpv, BindsTheMessageTheContextAndTheKey) {
  const Signature signature = key.sign("hello", rng, "mail");
  EXPECT_TRUE(verifier.verify("hello", signature, "mail"));
  EXPECT_FALSE(verifier.verify("hellp", signature, "mail"));
  EXPECT_FALSE(verifier.verify(std::string("hello\0", 6), signature, "mail"));
  EXPECT_FALSE(verifier.verify("hello", signature));
  EXPECT_FALSE(verifier.verify("lhello", signature, "mai"));
  for (const char* name : {"gpv-128", "gpv-256"}) {
    const auto other = SigningKey::generate(TrapdoorParams::named(name), rng);
    EXPECT_FALSE(other.verifying_key().verify("hello", signature, "mail"));
    EXPECT_TRUE(other.verifying_key().verify("", other.sign("", rng)));
    EXPECT_REFUSED("another key", other.sign(key.begin_message(), rng));
  }
}

TEST_F(Gpv, SignsWithOtherSamplersFromUnrelatedStreams) {
  std::set<Signature::Salt> salts;
  for (const SamplerOptions& options :
       std::vector<SamplerOptions>{{},
                                   {.precision = Precision::high},  // The same, in a named set.
                                   {.precision = Precision::standard},
                                   {.method = PerturbationMethod::sample_pz},
                                   {.gadget_method = GadgetMethod::genise_micciancio}}) {
    const SigningKey other = key.with_sampler(options);
    Rng replayed = Rng::from_seed("replayed");
    const Signature signature = other.sign("hello", replayed);
    salts.insert(signature.salt());
    EXPECT_TRUE(verifier.verify("hello", signature));
    EXPECT_TRUE(verifier.verify("hello", other.sign("hello", other.sample_perturbation(rng), rng)));
    EXPECT_REFUSED("another key", other.sign("hello", key.sample_perturbation(rng), rng));
  }
  EXPECT_EQ(salts.size(), 4);
  EXPECT_REFUSED("widths of its parameters", key.with_sampler({.stddev = Stddev(1e7)}));
  EXPECT_REFUSED("widths of its parameters", key.with_sampler({.elliptic = true}));
  EXPECT_REFUSED("widths of its parameters", key.with_sampler({.bottom_stddev = Stddev(1e3)}));
}

TEST_F(Gpv, RejectsAnyChangeToASignature) {
  const Signature signature = key.sign("hello", rng);
  for (std::size_t i = 0; i < signature.salt().size(); ++i) {
    Signature::Salt salt = signature.salt();
    salt[i] ^= std::byte{1};
    EXPECT_FALSE(verifier.verify("hello", {params, salt, signature.tail()})) << i;
  }
  // Multiples of q keep A x = u, and the squares of the longer ones vanish modulo 2^64 and 2^128.
  const Integer& q = params.ring().modulus();
  for (const Integer& change : {Integer(1), q, q << 32, q << 64, -q << 500}) {
    for (const std::size_t at : {0, 5 * 1024 - 1}) {
      std::vector<Integer> tail = all_coefficients(signature.tail());
      tail[at] += change;
      EXPECT_FALSE(verifier.verify("hello", {params, signature.salt(), {1024, 5, 1, tail}}));
    }
  }
  const ShortMatrix zero = signature.tail() - signature.tail();
  EXPECT_FALSE(verifier.verify("hello", {params, signature.salt(), zero}));
  EXPECT_REFUSED("do not match", Signature(params, signature.salt(), zero.block(0, 0, 4, 1)));
}

TEST_F(Gpv, ReadsAMessageInAnyPieces) {
  Message message = key.begin_message("stream");
  message.update("he").update("").update(std::vector<std::uint8_t>{'l', 'l'});
  const Signature early = key.sign(message, rng);
  const Signature late = key.sign(message.update("o"), rng);
  EXPECT_TRUE(verifier.verify("hell", early, "stream"));
  EXPECT_TRUE(verifier.verify("hello", late, "stream"));
  EXPECT_TRUE(verifier.verify(verifier.begin_message("stream").update("h").update("ello"), late));

  const Message moved = std::move(message);
  EXPECT_TRUE(verifier.verify(moved, late));
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_SPENT("moved from", message.update("more"));
  EXPECT_SPENT("moved from", key.sign(message, rng));
  // NOLINTEND(bugprone-use-after-move)
}

TEST_F(Gpv, SurvivesAReplayedGenerator) {
  const auto replay = [](const SigningKey& signer, const char* message, const char* context) {
    Rng replayed = Rng::from_seed("replayed");
    return signer.sign(message, replayed, context);
  };
  const Signature first = replay(key, "one", "");
  EXPECT_TRUE(first == replay(key, "one", ""));
  for (const Signature& second : {replay(key, "two", ""), replay(key, "one", "context"),
                                  replay(SigningKey::generate(params, rng), "one", "")}) {
    EXPECT_NE(first.salt(), second.salt());
    // A shared perturbation would cancel, and leave the last rows hundreds of times closer.
    const double distance = (first.tail() - second.tail()).block(1, 0, 4, 1).norm();
    EXPECT_NEAR(distance / params.stddev().value(), std::sqrt(2 * 4096), 5);
  }
  EXPECT_NE(key.sign("one", rng).salt(), key.sign("one", rng).salt());
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_F(Gpv, SignsOnceWithAnOfflinePerturbation) {
  Perturbation p = key.sample_perturbation(rng);
  EXPECT_REFUSED("another key", SigningKey::generate(params, rng).sign("one", std::move(p), rng));
  EXPECT_TRUE(verifier.verify("one", key.sign("one", std::move(p), rng, "offline"), "offline"));
  EXPECT_SPENT("already used", key.sign("two", std::move(p), rng));

  // Two preimages of one target would differ by a short vector of the lattice.
  std::set<Signature::Salt> salts;
  for (int i = 0; i < 2; ++i) {
    Rng replayed = Rng::from_seed("replayed");
    salts.insert(key.sign("one", key.sample_perturbation(rng), replayed).salt());
  }
  EXPECT_EQ(salts.size(), 2U);
}
// NOLINTEND(bugprone-use-after-move)

TEST_F(Gpv, SignsAndVerifiesBatches) {
  std::vector<std::string> messages = {"a", "a", "b", "c"};
  const std::vector<Signature> signatures = sign_batch(key, messages, rng);
  EXPECT_NE(signatures[0].salt(), signatures[1].salt());
  messages[2] = "changed";
  EXPECT_EQ(verify_batch(verifier, messages, signatures), (std::vector{true, true, false, true}));
  messages.clear();
  EXPECT_REFUSED("4 signatures", verify_batch(verifier, messages, signatures));
  EXPECT_TRUE(sign_batch(key, messages, rng).empty());
}

// With six coefficients, norms at the bound are easy to hit, and honest preimages often miss it.
TEST(GpvNormBound, HoldsToTheLastUnit) {
  Rng rng = Rng::from_seed("bound");
  const TrapdoorParams params({.degree = 1, .moduli = {13}});
  const SigningKey key = SigningKey::generate(params, rng);
  const VerifyingKey& verifier = key.verifying_key();
  const Message message = key.begin_message().update("hello");
  for (int i = 0; i < 200; ++i) {
    ASSERT_TRUE(verifier.verify(message, key.sign(message, rng)));
    ASSERT_TRUE(verifier.verify(message, key.sign(message, key.sample_perturbation(rng), rng)));
  }

  const std::int64_t bound = params.squared_norm_bound().to_int64();
  std::set<std::int64_t> excesses;
  std::set<std::vector<Integer>> images;
  for (std::int64_t a = -25; a <= 25; ++a) {
    for (std::int64_t b = 0; b <= 50; ++b) {
      const auto rest = static_cast<std::int64_t>(std::sqrt(bound - a * a - b * b));
      const Signature signature(params, {}, {1, 5, 1, std::vector<std::int64_t>{a, 0, b, 0, rest}});
      const ShortMatrix x = verifier.preimage(message, signature);
      const std::int64_t excess = std::stoll(oracle::squared_norm(plain(x).coefficients)) - bound;
      ASSERT_EQ(verifier.verify(message, signature), excess <= 0) << excess;
      excesses.insert(excess);
      images.insert((verifier.public_matrix() * x).coefficients(0));
    }
  }
  EXPECT_TRUE(excesses.contains(0) && excesses.contains(1));
  EXPECT_EQ(images.size(), 1U);
}

TEST(GpvAtScale, SignsAtEveryRowOfGurEtAl) {
  const TrapdoorSpec rows[] = {{512, 24},   {1024, 27},    {2048, 55},   {4096, 108},
                               {8192, 214}, {4096, 54, 2}, {8192, 54, 4}};
  Rng rng = Rng::from_seed("rows");
  for (const TrapdoorSpec& row : rows) {
    const TrapdoorParams params(row);
    SCOPED_TRACE(params.ring().to_string());
    const SigningKey key = SigningKey::generate(params, rng);
    const Signature signature = key.sign("hello", rng);
    EXPECT_TRUE(key.verifying_key().verify("hello", signature));
    EXPECT_FALSE(key.verifying_key().verify("hello!", signature));
    const ShortMatrix x =
        key.verifying_key().preimage(key.begin_message().update("hello"), signature);
    EXPECT_NEAR(x.norm() / params.stddev().value(), std::sqrt(x.rows() * x.degree()), 3.5);
  }
}

}  // namespace
}  // namespace postern::test
