// Which schemes take which kinds of trapdoor, and the facts that shape a carrier.
#include "helpers/refusal.hpp"
#include "helpers/stored.hpp"
#include "pke/toys.hpp"
#include "postern/lattice/switch_modulus.hpp"
#include "postern/pke/schemes/ntru_ibe.hpp"
#include "postern/pke/search.hpp"

namespace postern::test {
namespace {

using enum EncryptionScheme;
using testing::HasSubstr;

const TrapdoorParams kNtru({.degree = 256, .modulus_bits = 36, .family = TrapdoorFamily::ntru});
const TrapdoorParams kElliptic({.degree = 256, .modulus_bits = 36, .base = 16, .elliptic = true});
const TrapdoorParams kTruncated(
    {.degree = 256, .modulus_bits = 36, .base = 16, .dropped_digits = 2, .elliptic = true});
const Label kCarol = Label::identity("carol");

EncryptionParams on(EncryptionScheme scheme, const TrapdoorParams& trapdoor) {
  const bool abe = scheme == cp_abe || scheme == kp_abe;
  return EncryptionParams({.scheme = scheme,
                           .attributes = abe ? kLetters : std::vector<std::string>(),
                           .security_bits = 0,
                           .trapdoor_params = trapdoor});
}

// It needs only preimages, of targets that are not marked as hashes.
struct Bare : CpaScheme {
  SchemeFacts facts() const override { return {.name = "bare", .keys = KeySource::store}; }
  Matrix<> target_for(const PublicParts& key, const Label& label) const override {
    return key.uniform(message_cols(key.ring()), "target", label.as<int>());
  }
  double noise(const EncryptionSetting& s) const override {
    return s.dual_noise(s.trapdoor().stddev(), 0);
  }
};

// Only its row tells that it calls sample_left.
struct Extended : Bare {
  SchemeFacts facts() const override { return {.name = "extended", .keys = KeySource::authority}; }
  std::vector<Matrix<>> blocks_for(const PublicParts& key, const Label& label) const override {
    return {key.uniform(40, "block", label.as<int>())};
  }
  std::size_t widest_row(const EncryptionSetting& s) const override { return s.columns(0) + 40; }
};

struct Rounded : Bare {
  SchemeFacts facts() const override {
    return {.name = "rounded", .keys = KeySource::store, .carrier_bits = 5};
  }
  double noise(const EncryptionSetting& s) const override {
    return std::hypot(Bare::noise(s), s.ring().modulus().to_double() / 32 / std::sqrt(12));
  }
};

struct WithFacts : Bare {
  explicit WithFacts(SchemeFacts given) : own(std::move(given)) {}
  SchemeFacts facts() const override { return own; }
  SchemeFacts own;
};

EncryptionScheme with_facts(SchemeFacts facts) {
  return define_scheme(std::make_unique<WithFacts>(std::move(facts)));
}

TEST(Families, ServeAnySchemeThatNeedsOnlyPreimages) {
  Rng rng = Rng::from_seed("preimages");
  for (const TrapdoorParams& trapdoor : {kNtru, kElliptic, kTruncated}) {
    const DecryptionKey key = key_for(on(define_scheme<Bare>(), trapdoor), Label::of(7), rng);
    EXPECT_TRUE(opens(loaded<DecryptionKey>(stored(key)), Label::of(7), rng));
    EXPECT_FALSE(opens(key, Label::of(8), rng));
  }
}

TEST(Families, AreRefusedToAnySchemeThatNeedsMore) {
  const EncryptionScheme receivers = with_facts(
      {.name = "receivers", .keys = KeySource::receiver, .key_label = Label::Kind::none});
  for (const EncryptionScheme scheme :
       {hibe, cp_abe, kp_abe, define_scheme<Extended>(), receivers}) {
    EXPECT_REFUSED("an NTRU trapdoor cannot serve it; choose the gadget family", on(scheme, kNtru));
    for (const TrapdoorParams& trapdoor : {kElliptic, kTruncated})
      EXPECT_REFUSED("an elliptic trapdoor cannot serve it; choose the gadget family",
                     on(scheme, trapdoor));
  }
  EXPECT_REFUSED("choose the gadget family",
                 EncryptionParams({.scheme = hibe, .family = TrapdoorFamily::ntru}));
  EXPECT_REFUSED("with one width", EncryptionParams({.scheme = hibe, .elliptic = true}));
}

TEST(Families, CannotBeForcedOnASchemeByAFile) {
  Rng rng = Rng::from_seed("hostile");
  const auto expect_refused = []<class T>(const T& object) {
    const std::string json = stored(object, FileForm::json);
    const auto as = [&](const std::string& scheme) {
      return refusal<T>(replaced(json, "\"ibe\"", '"' + scheme + '"'));
    };
    for (const char* scheme : {"hibe", "tag-ibe", "cp-abe", "kp-abe", "ntru-ibe-128"})
      EXPECT_NE(as(scheme), "accepted") << scheme;
    EXPECT_THAT(as("user-extended"), HasSubstr("choose the gadget family"));
    const std::string deeper =
        replaced(replaced(json, "\"ibe\"", "\"tag-ibe\""), "\"depth\": 0", "\"depth\": 1");
    EXPECT_THAT(refusal<T>(deeper), HasSubstr("choose the gadget family"));
  };
  define_scheme<Extended>();
  for (const TrapdoorParams& trapdoor : {kNtru, kElliptic, kTruncated}) {
    const MasterKey master = detail::generate_master_key(on(gpv_ibe, trapdoor), rng);
    const EncryptionKey& sender = master.encryption_key();
    expect_refused(master.params());
    expect_refused(master);
    expect_refused(sender);
    expect_refused(detail::derive_identity_key(master, kCarol));
    expect_refused(sender.encapsulate(kCarol, rng).ciphertext);
    EXPECT_THAT(refusal<EncryptionKey>(
                    replaced(stored(sender, FileForm::json), "\"ibe\"", "\"ntru-ibe-128\"")),
                HasSubstr("has one trapdoor"));
  }
}

TEST(Families, GuideTheSearch) {
  const EncryptionParams spherical({.scheme = gpv_ibe});
  const EncryptionParams elliptic({.scheme = gpv_ibe, .elliptic = true});
  EXPECT_TRUE(elliptic.trapdoor_params()->is_elliptic());
  EXPECT_GE(elliptic.security_bits(), 1.04 * 128);
  EXPECT_LE(elliptic.ciphertext_bytes(), spherical.ciphertext_bytes());

  const EncryptionParams ntru({.scheme = gpv_ibe, .family = TrapdoorFamily::ntru});
  const double s = 1.05 * 1.2 * std::sqrt(ntru.ring().modulus().to_double());
  EXPECT_EQ(ntru.ring().degree(), 2048);
  EXPECT_EQ(ntru.ring().modulus().bit_length(), 29);
  EXPECT_NEAR(ntru.noise_stddev() / (3.2 * std::sqrt(1 + 4096 * s * s)), 1, 1e-12);
  EXPECT_EQ(ntru.security_bits(),
            std::min(256.0, estimate_lwe({2048, ntru.ring().modulus(), Stddev(3.2), 4096}).bits()));

  EXPECT_REFUSED(
      "at n = 2048",
      EncryptionParams({.scheme = gpv_ibe, .security_bits = 256, .family = TrapdoorFamily::ntru}));
  EXPECT_REFUSED(
      "at n = 512,",
      EncryptionParams({.scheme = gpv_ibe, .degree = 512, .family = TrapdoorFamily::ntru}));
  EXPECT_REFUSED("guide a search",
                 EncryptionParams({.scheme = gpv_ibe, .trapdoor_params = kNtru, .elliptic = true}));
  EXPECT_REFUSED("guide a search",
                 EncryptionParams({.scheme = lpr, .family = TrapdoorFamily::ntru}));
}

// Under so hard a problem of the scheme's own, the master key is the weaker.
TEST(Families, RateTheRecoveryOfAnNtruKey) {
  const auto hard = [](const TrapdoorParams&) { return LweProblem{4096, 12289, Stddev(3), 4096}; };
  const TrapdoorParams found = search_params({.lwe = hard, .family = TrapdoorFamily::ntru});
  EXPECT_EQ(found.ring().degree(), 512);
  EXPECT_GE(estimate_security(found).key_recovery_bits, 1.04 * 128);
}

TEST(OneTrapdoor, AllowsNoOther) {
  const EncryptionParams own = EncryptionParams::named("NTRU_IBE_128");
  EXPECT_EQ(EncryptionParams({.scheme = ntru_ibe,
                              .trapdoor_params = own.trapdoor_params(),
                              .family = TrapdoorFamily::ntru}),
            own);
  EXPECT_REFUSED("has one trapdoor", on(ntru_ibe, kNtru));
  EXPECT_REFUSED("has one trapdoor", EncryptionParams({.scheme = ntru_ibe, .degree = 1024}));
  EXPECT_REFUSED("ask for less security",
                 EncryptionParams({.scheme = ntru_ibe, .security_bits = 129}));
}

TEST(OneTrapdoor, ServesAUsersCopyOfTheNtruIbe) {
  struct Copy : schemes::NtruIbe {};
  Rng rng = Rng::from_seed("copy");
  const DecryptionKey key =
      key_for(EncryptionParams({.scheme = define_scheme<Copy>()}), kCarol, rng);
  EXPECT_EQ(key.params().name(), "user-ntru-ibe-128");
  EXPECT_TRUE(opens(loaded<DecryptionKey>(stored(key)), kCarol, rng));
}

TEST(Carriers, AreRoundedByOneFact) {
  Rng rng = Rng::from_seed("rounded");
  for (const TrapdoorParams& trapdoor :
       {kNtru, TrapdoorParams({.degree = 64, .modulus_bits = 50, .base = 1024})}) {
    const EncryptionParams params = on(define_scheme<Rounded>(), trapdoor);
    const std::size_t bits = params.ring().modulus().bit_length();
    EXPECT_EQ(on(define_scheme<Bare>(), trapdoor).ciphertext_bytes() - params.ciphertext_bytes(),
              32 * (bits - 5));
    const DecryptionKey key = key_for(params, Label::of(1), rng);
    const auto [shared_key, ciphertext] = key.encryption_key().encapsulate(Label::of(1), rng);
    for (const FileForm form : kForms)
      EXPECT_EQ(key.decapsulate(loaded<Ciphertext>(stored(ciphertext, form))), shared_key);
    auto parts = ciphertext.parts();
    parts[0].carrier += 1;
    EXPECT_NE(key.decapsulate({params, ciphertext.key_fingerprint(), Label::of(1), parts}),
              shared_key);
  }
}

// Each carrier is a ramp across one of the points where the rounding steps up.
TEST(Carriers, AreRoundedAsSwitchModulusRounds) {
  struct Ramp : WithFacts {
    using WithFacts::WithFacts;
    static Poly<> near_step(const Ring& ring, std::size_t bits, int step) {
      std::vector<Integer> values(256);
      for (int i = 0; i < 256; ++i)
        values[i] = (ring.modulus() * (2 * step + 1) >> (bits + 1)) + i - 128;
      return {ring, values};
    }
    double noise(const EncryptionSetting& s) const override {
      return s.ring().modulus().to_double() / 100;
    }
    void encrypt(const PublicParts& key, const Label& label, Encryptor& out) const override {
      out.add({Matrix<>(key.ring(), 1, key.matrix().cols()),
               near_step(key.ring(), own.carrier_bits.value(), label.as<int>())});
    }
  };
  Rng rng = Rng::from_seed("steps");
  for (const std::size_t bits : {5, 6, 11}) {
    const EncryptionScheme scheme = define_scheme(std::make_unique<Ramp>(SchemeFacts{
        .name = "ramp-" + std::to_string(bits), .keys = KeySource::store, .carrier_bits = bits}));
    const Ring steps({.degree = 256, .moduli = {1 << bits}});
    for (const Integer& q : {Integer(1) << 32, (Integer(1) << 49) + 1, (Integer(1) << 50) - 27}) {
      const EncryptionParams params =
          on(scheme, TrapdoorParams({.degree = 256, .moduli = {q}, .base = 16}));
      const EncryptionKey key = detail::generate_master_key(params, rng).encryption_key();
      for (const int step : {0, (1 << bits) / 3, (1 << bits) - 1}) {
        const Ciphertext sent =
            loaded<Ciphertext>(stored(key.encapsulate(Label::of(step), rng).ciphertext));
        const Poly<> exact = Ramp::near_step(params.ring(), bits, step);
        EXPECT_TRUE(sent.parts()[0].carrier ==
                    switch_modulus(switch_modulus(exact, steps), params.ring()))
            << q << ", " << bits << ", " << step;
      }
    }
  }
}

TEST(Carriers, RefuseFactsThatCannotWork) {
  constexpr KeySource kStore = KeySource::store;
  EXPECT_REFUSED("from 1 to 11", with_facts({.name = "x", .keys = kStore, .carrier_bits = 0}));
  EXPECT_REFUSED("5 or more", with_facts({.name = "x", .keys = kStore, .carrier_bits = 4}));
  EXPECT_REFUSED("leaves out the rounding",
                 on(with_facts({.name = "forgetful", .keys = kStore, .carrier_bits = 5}),
                    TrapdoorParams({.degree = 256, .modulus_bits = 40})));
  EXPECT_REFUSED("give `carrier_bits`",
                 with_facts({.name = "x", .keys = kStore, .code = MessageCode::hadamard}));
  EXPECT_REFUSED(
      "leave out `trapdoor`",
      with_facts({.name = "x", .keys = kStore, .options = {{"size"}}, .trapdoor = TrapdoorSpec{}}));
  const TrapdoorParams narrow({.degree = 1024, .modulus_bits = 30});
  for (const TrapdoorSpec& spec : {TrapdoorSpec{.degree = 4, .moduli = {17}},
                                   {.degree = 256, .modulus_bits = 51},
                                   {.degree = 256, .modulus_bits = 20, .prime_count = 2}})
    EXPECT_REFUSED("cannot be rounded to 5 bits",
                   on(define_scheme<Rounded>(), TrapdoorParams(spec)));

  const EncryptionScheme coded = with_facts(
      {.name = "coded", .keys = kStore, .code = MessageCode::hadamard, .carrier_bits = 11});
  EXPECT_REFUSED("n >= 1024", on(coded, kNtru));
  Rng rng = Rng::from_seed("coded");
  EXPECT_REFUSED("does not write",
                 opens(key_for(on(coded, narrow), Label::of(1), rng), Label::of(1), rng));
  EXPECT_REFUSED("choose 2 or 8", binomial_noise(narrow.ring(), rng.bytes(32), 0, 3));
}

}  // namespace
}  // namespace postern::test
