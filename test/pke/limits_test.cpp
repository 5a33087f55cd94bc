// The levels that encryption can promise, and the sizes that it can store.
#include <gmock/gmock.h>

#include "helpers/refusal.hpp"
#include "kit.hpp"
#include "pke/toys.hpp"
#include "postern/support/parallel.hpp"
#include "postern/trapdoor/security.hpp"

namespace postern::test {
namespace {

using enum EncryptionScheme;

double lattice_bits(const EncryptionParams& params) {
  const std::size_t degree = params.ring().degree();
  return estimate_lwe({degree, params.ring().modulus(), Stddev::smoothing(), 4 * degree}).bits();
}

EncryptionSpec spec_of(EncryptionScheme scheme, std::size_t level) {
  return {
      .scheme = scheme,
      .attributes = scheme == cp_abe || scheme == kp_abe ? kLetters : std::vector<std::string>(),
      .depth = scheme == hibe || scheme == kp_abe ? std::optional<std::size_t>(1) : std::nullopt,
      .security_bits = level};
}

TEST(EncryptionLevels, StopAtWhatSeedsAndDigestsAllow) {
  for (const EncryptionScheme scheme : {gpv_ibe, hibe, cp_abe, kp_abe}) {
    const std::size_t most = scheme == hibe ? 128 : 256;
    const EncryptionParams params(spec_of(scheme, most));
    EXPECT_EQ(params.security_bits(), most) << params.name();
    EXPECT_GE(lattice_bits(params), 1.04 * static_cast<double>(most)) << params.name();

    EncryptionSpec beyond = spec_of(scheme, most + 1);
    const std::string cause = "allow only " + std::to_string(most);
    EXPECT_REFUSED(cause, EncryptionParams(beyond));
    beyond.trapdoor_params = params.trapdoor_params();
    EXPECT_REFUSED(cause, EncryptionParams(beyond));
  }
  EXPECT_EQ(EncryptionParams::named("kem-128").security_bits(), 256);
}

TEST(EncryptionLevels, HoldForARingOfOnesOwn) {
  for (const EncryptionScheme scheme : {gpv_ibe, hibe, cp_abe, kp_abe}) {
    EncryptionSpec spec = spec_of(scheme, 0);
    const EncryptionParams toy(spec);
    spec.trapdoor_params = toy.trapdoor_params();
    EXPECT_EQ(EncryptionParams(spec), toy);
    spec.security_bits = EncryptionSpec().security_bits;
    EXPECT_REFUSED("where the level 128 needs 133.12", EncryptionParams(spec));
    EXPECT_EQ(from_bytes<EncryptionParams>(to_bytes(toy)), toy);
  }
}

// ibe-128 has 174.6 bits, which is 1.04 times 167.9.
TEST(EncryptionLevels, AskTheSameMarginOfEveryRing) {
  EncryptionSpec spec = spec_of(gpv_ibe, 167);
  spec.trapdoor_params = EncryptionParams::named("ibe-128").trapdoor_params();
  EXPECT_EQ(EncryptionParams(spec).name(), "ibe-128");
  spec.security_bits = 168;
  EXPECT_REFUSED("an estimated 174.6", EncryptionParams(spec));

  spec = spec_of(gpv_ibe, 1);
  spec.trapdoor_params = TrapdoorParams(
      {.degree = 2048, .modulus_bits = 36, .base = 512, .trapdoor_stddev = Stddev(0.2)});
  EXPECT_REFUSED("an estimated 0.02", EncryptionParams(spec));
}

TEST(CiphertextSize, IsKnownToTheByteBeforehand) {
  auto rng = Rng::from_seed("size");
  EncryptionSpec spec = spec_of(cp_abe, 0);
  for (const TrapdoorSpec& ring :
       {TrapdoorSpec{.degree = 256, .modulus_bits = 23, .prime_count = 2, .base = 256},
        {.degree = 512, .moduli = {Integer(1) << 41}, .base = 256}}) {
    spec.trapdoor_params = TrapdoorParams(ring);
    const EncryptionKey key = MasterKey::generate(EncryptionParams(spec), rng).encryption_key();
    for (const char* policy : {"a", "a and not b or c or d and e and f"}) {
      const Ciphertext sent = key.encapsulate(Label::policy(policy), rng).ciphertext;
      EXPECT_EQ(detail::stored_ciphertext_bytes(key.params(), sent.label()), to_bytes(sent).size());
    }
  }
}

// A clause has 2 + 512 * 48 columns of 4096 coefficients in 48 bits, or 576 MiB.
TEST(CiphertextSize, RefusesAPolicyThatCouldNotBeStored) {
  auto rng = Rng::from_seed("oversize");
  EncryptionSpec spec{.scheme = cp_abe, .security_bits = 0};
  for (std::size_t i = 0; i < kMaxAttributes; ++i) spec.attributes.push_back(std::to_string(i));
  spec.trapdoor_params = TrapdoorParams({.degree = 4096, .modulus_bits = 48});
  const EncryptionKey key = MasterKey::generate(EncryptionParams(spec), rng).encryption_key();
  const Label policy = Label::policy("0 or 1 or 2 or 3");
  const ByteVector bytes = random_bytes(kMessageBytes, rng);
  EXPECT_REFUSED("2304 MiB, past the limit of 2 GiB", key.encapsulate(policy, rng));
  EXPECT_REFUSED("use fewer clauses", key.cpa_encrypt(policy, bytes, bytes));
}

// These two compare with the ciphertext as they go, and must not skip what the key does not use.
TEST(Abe, RejectsAChangeInAnyColumn) {
  auto rng = Rng::from_seed("columns");
  const Label held = Label::attributes({"a"});
  const Label policy = Label::policy("a or b");
  const ThreadLimit threads(2);
  for (const EncryptionScheme scheme : {cp_abe, kp_abe}) {
    EncryptionSpec spec = spec_of(scheme, 0);
    spec.attributes = {"a", "b", "c"};
    const DecryptionKey key =
        key_for(EncryptionParams(spec), scheme == cp_abe ? held : policy, rng);
    const auto [shared_key, sent] =
        key.encryption_key().encapsulate(scheme == cp_abe ? policy : held, rng);
    ASSERT_EQ(key.decapsulate(sent), shared_key);
    const Poly<> one = Poly<>::constant(key.params().ring(), 1);
    for (std::size_t part = 0; part < sent.parts().size(); ++part) {
      for (std::size_t col = 0; col < sent.parts()[part].row.cols(); ++col) {
        auto parts = sent.parts();
        Matrix<>& row = parts[part].row;
        row.set_block(0, col, row.entry(0, col) + one);
        EXPECT_NE(key.decapsulate({sent.params(), sent.key_fingerprint(), sent.label(), parts}),
                  shared_key)
            << part << ", " << col;
      }
    }
  }
}

}  // namespace
}  // namespace postern::test
