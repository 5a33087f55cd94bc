// A scheme written on the public API alone. It is a MAC, and so only has the shape of a signature.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "postern/lattice/hashing.hpp"
#include "postern/signature/batch.hpp"
#include "postern/signature/fiat_shamir.hpp"
#include "postern/signature/gpv.hpp"

namespace postern::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Toy {
  struct Params {
    static Params named(std::string_view /*name*/) { return {}; }
    std::string name() const { return "toy"; }
    bool operator==(const Params&) const = default;
  };

  struct Signature {
    Params params() const { return {}; }
    std::array<std::byte, 64> tag;
  };

  struct VerifyingKey {
    using Scheme = Toy;
    Params params() const { return {}; }
    Message begin_message(std::string_view context = {}) const {
      return {Xof("toy", context), fingerprint};
    }
    bool verify(const Message& message, const Signature& signature) const {
      return message.digest(fingerprint) == signature.tag;
    }
    bool verify(Bytes bytes, const Signature& signature, std::string_view context = {}) const {
      return verify(begin_message(context).update(bytes), signature);
    }
    Fingerprint fingerprint;
  };

  struct SigningKey {
    using Scheme = Toy;
    static SigningKey generate(const Params& /*params*/, Rng& rng) {
      SigningKey key{};
      rng.fill(key.partner.fingerprint);
      return key;
    }
    Params params() const { return {}; }
    const VerifyingKey& verifying_key() const { return partner; }
    Message begin_message(std::string_view context = {}) const {
      return partner.begin_message(context);
    }
    Signature sign(const Message& message, Rng& /*rng*/) const {
      return {message.digest(partner.fingerprint)};
    }
    Signature sign(Bytes bytes, Rng& rng, std::string_view context = {}) const {
      return sign(begin_message(context).update(bytes), rng);
    }
    VerifyingKey partner;
  };
};

static_assert(SignatureScheme<Toy>);

class OutsideScheme : public testing::Test {
 protected:
  Rng rng = Rng::from_seed("outside");
  const Toy::SigningKey key = Toy::SigningKey::generate({}, rng);
};

TEST_F(OutsideScheme, SignsAndVerifiesInBatches) {
  const std::vector<Message> pieces = {key.begin_message().update("on").update("e"),
                                       key.begin_message().update("two"),
                                       key.begin_message("context").update("three")};
  const auto signatures = sign_batch(key, pieces, rng);
  EXPECT_EQ(verify_batch(key.verifying_key(), pieces, signatures), std::vector(3, true));
  const std::vector<std::string> texts = {"one", "too", "three"};
  EXPECT_EQ(verify_batch(key.verifying_key(), texts, signatures),
            (std::vector{true, false, false}));
}

TEST_F(OutsideScheme, BindsAMessageToItsKey) {
  const auto other = Toy::SigningKey::generate({}, rng);
  EXPECT_FALSE(other.verifying_key().verify("hello", key.sign("hello", rng)));
  EXPECT_THAT([&] { other.sign(key.begin_message(), rng); },
              ThrowsMessage<ParameterError>(HasSubstr("another key")));
}

TEST_F(OutsideScheme, CannotChooseThePrefixOfABuiltInKey) {
  const auto refuses = [&](const auto& built_in) {
    const Fingerprint fingerprint = built_in.verifying_key().fingerprint();
    const auto signature = built_in.sign("hello", rng);
    const Message forged =
        Message(Xof("gpv message", fingerprint, ""), fingerprint).update("hello");
    const auto refusal = ThrowsMessage<ParameterError>(HasSubstr("a scheme of your own"));
    EXPECT_THAT([&] { built_in.sign(forged, rng); }, refusal);
    EXPECT_THAT([&] { return built_in.verifying_key().verify(forged, signature); }, refusal);
  };
  refuses(SigningKey::generate(TrapdoorParams::named("gpv-128"), rng));
  refuses(FiatShamirSigningKey::generate(FiatShamirParams::named("bliss-b-1"), rng));
}

}  // namespace
}  // namespace postern::test
