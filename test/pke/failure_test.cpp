// The failure bound of ntru-ibe-128, at moduli so small that failures can be counted. The noise
// falls only as sqrt(q).
#include "helpers/refusal.hpp"
#include "pke/ntru_model.hpp"
#include "pke/toys.hpp"
#include "postern/pke/schemes/ntru_ibe.hpp"

namespace postern::test {
namespace {

class Cramped : public schemes::NtruIbe {
 public:
  Cramped(int modulus, bool admits_failures)
      : modulus_(modulus), admits_failures_(admits_failures) {}

  SchemeFacts facts() const override {
    SchemeFacts own = NtruIbe::facts();
    own.name = "cramped-" + std::to_string(modulus_);
    own.sets = {};
    own.trapdoor =
        TrapdoorSpec{.degree = 1024, .moduli = {modulus_}, .family = TrapdoorFamily::ntru};
    return own;
  }
  double log2_failure(const EncryptionSetting& setting) const override {
    return admits_failures_ ? NtruIbe::log2_failure(setting) : -1024;
  }

 private:
  int modulus_;
  bool admits_failures_;
};

EncryptionParams cramped(int modulus, bool admits_failures = false) {
  return EncryptionParams(
      {.scheme = define_scheme(std::make_unique<Cramped>(modulus, admits_failures)),
       .security_bits = 0});
}

struct Failures {
  double messages = 0, nibbles = 0;  // Over the messages that were sent.
};

Failures measure(const EncryptionParams& params, int keys, int messages_each) {
  Rng rng = Rng::from_seed("failures");
  const MasterKey master = detail::generate_master_key(params, rng);
  Failures rate;
  const double share = 1.0 / (keys * messages_each);
  for (int i = 0; i < keys; ++i) {
    const DecryptionKey key =
        detail::derive_identity_key(master, Label::identity(std::to_string(i)));
    for (int j = 0; j < messages_each; ++j) {
      const ByteVector message = rng.bytes(32);
      const Ciphertext sent = key.encryption_key().cpa_encrypt(key.label(), message, rng.bytes(32));
      const ByteVector read = decode_message(key.cpa_phase(sent), MessageCode::hadamard);
      if (read == message) continue;
      rate.messages += share;
      const model::Values right = model::nibbles(message), got = model::nibbles(read);
      for (std::size_t at = 0; at < 64; ++at) rate.nibbles += right[at] == got[at] ? 0 : share;
    }
  }
  return rate;
}

double bound_of(const EncryptionParams& params) {
  return model::failure_bound(params.ring().modulus().to_double(),
                              params.trapdoor_params()->stddev().value());
}

TEST(FailureBound, HoldsForMessagesWhereTheyFail) {
  const EncryptionParams params = cramped(215'297);
  const double bound = std::exp2(schemes::NtruIbe().log2_failure(detail::setting_of(params)));
  EXPECT_NEAR(bound / bound_of(params), 1, 1e-9);
  EXPECT_LT(bound, 1);
  const Failures rate = measure(params, 50, 200);
  RecordProperty("measured_and_bound", std::to_string(rate.messages) + " " + std::to_string(bound));
  EXPECT_GT(rate.messages, 0);
  EXPECT_LT(rate.messages, bound);
}

// The bound is a sum over the 64 nibbles, so it also bounds the mean number that are wrong.
TEST(FailureBound, HoldsForNibblesWhereFailuresAreCommon) {
  for (const int modulus : {147'457, 163'841, 184'321}) {
    const EncryptionParams params = cramped(modulus);
    const double bound = bound_of(params);
    EXPECT_LT(bound, 64);
    const Failures rate = measure(params, 20, 100);
    RecordProperty("nibbles_and_bound_" + std::to_string(modulus),
                   std::to_string(rate.nibbles) + " " + std::to_string(bound));
    EXPECT_GT(rate.nibbles, 0);
    EXPECT_LT(rate.nibbles, bound);

    // The same sum, with a Gaussian's true tail at the true width, is a much closer bound.
    const double spread = std::sqrt(8) * params.noise_stddev();
    const double closer = 64 * 15 * 256 * std::erfc(2 * modulus / spread / std::sqrt(2)) / 2;
    EXPECT_LT(rate.nibbles, closer);
    EXPECT_GT(rate.nibbles, closer / 20);
  }
}

TEST(FailureBound, MustReach128BitsInASchemeOfOneTrapdoor) {
  EXPECT_REFUSED("too small for decryption noise", cramped(1'038'337, true));
  EXPECT_LT(cramped(2'056'193, true).log2_failure(), -128);
}

}  // namespace
}  // namespace postern::test
