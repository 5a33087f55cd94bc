// What the kit gives a scheme from outside, and what it refuses.
#include <bit>
#include <filesystem>

#include "helpers/refusal.hpp"
#include "helpers/scratch_folder.hpp"
#include "helpers/stored.hpp"
#include "pke/toys.hpp"
#include "pke/users_schemes.hpp"
#include "postern/pke/schemes/cp_abe.hpp"
#include "postern/pke/schemes/gpv_ibe.hpp"
#include "postern/pke/schemes/hibe.hpp"
#include "postern/pke/schemes/kp_abe.hpp"
#include "postern/pke/schemes/lpr.hpp"
#include "postern/postern.hpp"

namespace postern::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Label kZoe = Label::of("zoë", 3);

// The tag IBE, under facts and with faults that a test chooses.
struct Variant : CpaScheme {
  explicit Variant(SchemeFacts given) : own(std::move(given)) {}
  SchemeFacts facts() const override { return own; }
  std::size_t blocks(const EncryptionSetting& /*s*/) const override { return own.tags ? 1 : 0; }
  std::vector<Matrix<>> blocks_for(const PublicParts& key, const Label& label) const override {
    if (!own.tags) return {};
    return {key.tagged_block(0, label.to_string())};
  }
  double noise(const EncryptionSetting& s) const override {
    return s.dual_noise(s.trapdoor().stddev(), blocks(s));
  }

  SchemeFacts own;
};

template <class Scheme = Variant>
EncryptionScheme define(SchemeFacts facts) {
  return define_scheme(std::make_unique<Scheme>(std::move(facts)));
}

EncryptionParams toy(EncryptionScheme scheme) {
  return EncryptionParams({.scheme = scheme, .security_bits = 0});
}

class Kit : public testing::Test {
 protected:
  Rng rng = Rng::from_seed("kit");
  const ScratchFolder folder;
};

TEST_F(Kit, TheBuiltInSchemesWorkFromOutsideUnderADomainOfTheirOwn) {
  const struct {
    EncryptionScheme inside, outside;
    Label key{}, ciphertext{};
  } cases[] = {{EncryptionScheme::lpr, define_scheme<schemes::Lpr>()},
               {EncryptionScheme::gpv_ibe, define_scheme<schemes::GpvIbe>(), Label::identity("x"),
                Label::identity("x")},
               {EncryptionScheme::hibe, define_scheme<schemes::Hibe>(), Label::identity("x"),
                Label::path({"x", "y"})},
               {EncryptionScheme::cp_abe, define_scheme<schemes::CpAbe>(), Label::attributes({"a"}),
                Label::policy("a or b")},
               {EncryptionScheme::kp_abe, define_scheme<schemes::KpAbe>(), Label::policy("a or b"),
                Label::attributes({"a"})}};
  for (const auto& [inside, outside, own, sent] : cases) {
    const EncryptionParams built_in = toy_params(inside);
    const EncryptionParams params(
        {.scheme = outside, .attributes = built_in.attributes(), .security_bits = 0});
    EXPECT_EQ(params.name(), "user-" + built_in.name());
    EXPECT_EQ(params.trapdoor_params(), built_in.trapdoor_params());
    EXPECT_NE(params, built_in);
    const auto key = loaded<DecryptionKey>(stored(key_for(params, own, rng)));
    EXPECT_EQ(as_text(decrypt(key, encrypt(key.encryption_key(), sent, "text", rng))), "text");

    const auto hash_in = [](const EncryptionParams& of) {
      return detail::setting_of(of).hash("block").bytes(32);
    };
    EXPECT_NE(hash_in(params), hash_in(built_in));
    EXPECT_NE(hash_in(params), Xof("block").bytes(32));
  }
  EXPECT_EQ(EncryptionParams::named("user-ibe-128").trapdoor_params(),
            EncryptionParams::named("ibe-128").trapdoor_params());
}

TEST_F(Kit, EveryObjectOfAnOutsideSchemeSurvivesEveryFormAndNoCut) {
  const MasterKey master = MasterKey::generate(EncryptionParams(levels_spec()), rng);
  const DecryptionKey key = loaded<MasterKey>(stored(master, FileForm::json)).extract(kZoe, rng);
  const DecryptionKey receiver = DecryptionKey::generate(EncryptionParams(module_kem_spec()), rng);
  expect_round_trips(master);
  for (const DecryptionKey& each : {key, receiver}) {
    const auto [shared_key, ciphertext] = each.encryption_key().encapsulate(each.label(), rng);
    expect_round_trips(each.params());
    expect_round_trips(each.encryption_key());
    expect_round_trips(each);
    expect_round_trips(ciphertext);
    expect_one_encoding(each.params());
    EXPECT_EQ(
        loaded<DecryptionKey>(stored(each)).decapsulate(loaded<Ciphertext>(stored(ciphertext))),
        shared_key);
    auto parts = ciphertext.parts();
    parts[0].carrier += 1;
    EXPECT_NE(each.decapsulate({each.params(), ciphertext.key_fingerprint(), each.label(), parts}),
              shared_key);
  }
  EXPECT_EQ(key.params().options(), (OptionValues{{"bottom", 1}, {"depth", 1}, {"top", 5}}));
  EXPECT_FALSE(opens(key, Label::of("zoë", 4), rng));
}

TEST_F(Kit, FilesThatDoNotSuitTheSchemeAreRefused) {
  const MasterKey master = MasterKey::generate(EncryptionParams(levels_spec()), rng);
  const std::string key = stored(master.extract(kZoe, rng), FileForm::json);
  const struct {
    const char *from, *to, *cause;
  } edits[] = {{"user-levels", "user-other", "unknown scheme user-other; use its own program"},
               {"\"bottom\"", "\"least\"", "has other options than user-levels now has"},
               {"\"value\": 5", "\"value\": 100", "cannot have the top 100"},
               {"\"value\": 5", "\"value\": 6", "does not match its fingerprint"},
               {"\"3\"", "\"4\"", "does not belong"},
               {"\"3\"", "\"03\"", "in place of an integer"},
               {"\"cols\": 8", "\"cols\": 2000000000", "is damaged"}};
  for (const auto& [from, to, cause] : edits)
    EXPECT_THAT(refusal<DecryptionKey>(replaced(key, from, to)), HasSubstr(cause)) << to;

  std::string json = stored(master, FileForm::json);
  char& digit = json[json.find(',', json.find("\"x\":")) - 1];
  digit = digit == '1' ? '0' : '1';
  EXPECT_THAT(refusal<MasterKey>(json), HasSubstr("does not match its digest"));
}

TEST_F(Kit, AForeignLabelIsAFailureToDecrypt) {
  struct Lenient : Variant {
    using Variant::Variant;
    std::vector<Matrix<>> blocks_for(const PublicParts& key, const Label& label) const override {
      return {key.tagged_block(0, label.as<int>())};
    }
    std::optional<Poly<>> phase(const PublicParts& /*key*/, const KeyMaterial& secret,
                                const Ciphertext& sent) const override {
      return sent.parts()[0].phase(secret.x);
    }
  };
  const DecryptionKey key =
      key_for(toy(define<Lenient>({.name = "lenient", .keys = KeySource::authority, .tags = true})),
              Label::of(1), rng);
  const Ciphertext sent = key.encryption_key().encapsulate(Label::of(1), rng).ciphertext;
  EXPECT_TRUE(refuses<DecryptionError>("in place of an integer", [&] {
    key.decapsulate({sent.params(), sent.key_fingerprint(), Label::of("one"), sent.parts()});
  }));
}

// Were the second part never compared, a changed ciphertext would still give the shared key.
TEST_F(Kit, APartThatEncryptionDoesNotRepeatIsRejected) {
  struct Forgetful : Variant {
    using Variant::Variant;
    std::vector<std::size_t> columns(const EncryptionSetting& s,
                                     const Label& /*label*/) const override {
      return {s.columns(1), s.columns(1)};
    }
    void encrypt(const PublicParts& key, const Label& label, Encryptor& out) const override {
      out.dual_regev(blocks_for(key, label));
      if (calls++ != 2) out.dual_regev(blocks_for(key, label));
    }
    mutable int calls = 0;
  };
  const DecryptionKey key = key_for(
      toy(define<Forgetful>(
          {.name = "forgetful", .keys = KeySource::authority, .tags = true, .most_parts = 2})),
      kZoe, rng);
  const auto [shared_key, sent] = key.encryption_key().encapsulate(kZoe, rng);
  EXPECT_NE(sent.parts()[0].row, sent.parts()[1].row);
  EXPECT_EQ(key.decapsulate(sent), shared_key);
  EXPECT_NE(key.decapsulate(sent), shared_key);
}

TEST_F(Kit, KeysUnderAAloneNeedAStoreAndATargetEach) {
  for (const KeySource source : {KeySource::authority, KeySource::store}) {
    const EncryptionParams params = toy(
        define({.name = source == KeySource::store ? "one-target" : "no-store", .keys = source}));
    EXPECT_REFUSED("give the trapdoor away", key_for(params, kZoe, rng));
  }
}

TEST_F(Kit, AStoreIssuesOneKeyForAnyKindOfLabel) {
  const EncryptionParams params =
      toy(define({.name = "stored", .keys = KeySource::store, .tags = true}));
  const std::string master = "master", store = "store";
  const auto authority = IdentityAuthority::create(params, {master, "public", store}, rng);
  const DecryptionKey first = authority.extract(kZoe);
  const auto size = std::filesystem::file_size(store);
  EXPECT_EQ(stored(IdentityAuthority(load<MasterKey>(master), store).extract(kZoe)), stored(first));
  EXPECT_EQ(std::filesystem::file_size(store), size);
  EXPECT_TRUE(opens(authority.extract(Label::of("zoë3")), Label::of("zoë3"), rng));
  EXPECT_GT(std::filesystem::file_size(store), size);
  EXPECT_REFUSED("give it the fields of Label::of", authority.extract("zoë"));
  EXPECT_REFUSED("IdentityAuthority", load<MasterKey>(master).extract(kZoe, rng));
}

TEST_F(Kit, TwoLabelsOfOneEquationGetOneSecret) {
  struct Initials : Variant {
    using Variant::Variant;
    Matrix<> target_for(const PublicParts& key, const Label& label) const override {
      return key.uniform(1, "target", label.to_string().substr(0, 1));
    }
  };
  const EncryptionParams params =
      toy(define<Initials>({.name = "initials", .keys = KeySource::store}));
  const auto authority = IdentityAuthority::create(params, {"master", "public", "store"}, rng);
  const auto secret = [](const DecryptionKey& key) { return key.material(detail::kInternal).x; };
  const ShortMatrix first = secret(authority.extract(Label::of("carol")));
  const auto size = std::filesystem::file_size("store");
  EXPECT_EQ(secret(authority.extract(Label::of("chris"))), first);
  EXPECT_EQ(std::filesystem::file_size("store"), size);
  EXPECT_EQ(secret(detail::derive_identity_key(load<MasterKey>("master"), Label::of("cleo"))),
            first);
  EXPECT_NE(secret(authority.extract(Label::of("dave"))), first);
}

TEST_F(Kit, AKeyThatCouldNotBeLoadedIsNeverIssued) {
  struct Negated : Variant {
    using Variant::Variant;
    KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& label,
                        Rng& from) const override {
      return {label, label.as<Integer>() * Variant::extract(key, issuer, label, from).x};
    }
  };
  const EncryptionParams params =
      toy(define<Negated>({.name = "scaled", .keys = KeySource::authority, .tags = true}));
  EXPECT_REFUSED("its `fits` refuses", key_for(params, Label::of(-1), rng));
  EXPECT_REFUSED("longer than q / 16",
                 key_for(params, Label::of(params.ring().modulus() + 1), rng));
  const auto authority = IdentityAuthority::create(
      toy(define<Negated>({.name = "scaled-once", .keys = KeySource::store, .tags = true})),
      {"master", "public", "store"}, rng);
  const auto size = std::filesystem::file_size("store");
  EXPECT_REFUSED("its `fits` refuses", authority.extract(Label::of(-1)));
  EXPECT_EQ(std::filesystem::file_size("store"), size);
}

TEST_F(Kit, AStoreKnowsEveryKeyByItsEquation) {
  // A label is a multiple of u for the target, and then what only `extract` looks at.
  struct Hidden : Variant {
    using Variant::Variant;
    KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& label,
                        Rng& from) const override {
      const auto [multiple, note] = label.as<int, std::string>();
      if (note == "barred") throw ParameterError("that label is barred");
      return {label, issuer.trapdoor.sample_preimage(multiple * key.target(), from)};
    }
    bool fits(const PublicParts& /*key*/, const KeyMaterial& /*secret*/) const override {
      return true;
    }
  };
  const auto authority =
      IdentityAuthority::create(toy(define<Hidden>({.name = "hidden", .keys = KeySource::store})),
                                {"master", "public", "store"}, rng);
  const auto secret = [&](int multiple, const char* note) {
    return authority.extract(Label::of(multiple, note)).material(detail::kInternal).x;
  };
  EXPECT_EQ(secret(1, "one"), secret(1, "another"));
  EXPECT_REFUSED("state its equation", secret(2, "one"));
  EXPECT_REFUSED("is barred", secret(1, "barred"));
}

TEST_F(Kit, NoKeyLeavesWithTheMastersTrapdoorOrALabelThatCannotLoad) {
  struct Generous : Variant {
    using Variant::Variant;
    KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& label,
                        Rng& from) const override {
      KeyMaterial secret = Variant::extract(key, issuer, label, from);
      if (label.to_string() == "heir") secret.trapdoor = issuer.trapdoor;
      if (label.to_string() == "x/y") secret.label = Label::path({"x", "y"});
      return secret;
    }
  };
  const EncryptionParams params = toy(define<Generous>({.name = "generous",
                                                        .keys = KeySource::authority,
                                                        .key_label = Label::Kind::identity,
                                                        .tags = true,
                                                        .delegates = true}));
  EXPECT_REFUSED("take it from Issuer::delegate", key_for(params, Label::identity("heir"), rng));
  EXPECT_REFUSED("has 2 levels", key_for(params, Label::identity("x/y"), rng));
}

TEST_F(Kit, ASchemesPurposesAreApartFromTheKits) {
  const MasterKey master = MasterKey::generate(EncryptionParams(levels_spec()), rng);
  const PublicParts& key = master.encryption_key().parts(detail::kInternal);
  EXPECT_NE(key.uniform(key.target().cols(), "target"), key.target());
  EXPECT_NE(key.uniform(key.block(0).cols(), "block", 0), key.block(0));
}

TEST_F(Kit, ACarrierWithNoiseAfterItsMessageSurvivesAFile) {
  struct Late : ModuleKem {
    SchemeFacts facts() const override {
      SchemeFacts own = ModuleKem::facts();
      own.name = "late";
      return own;
    }
    void encrypt(const PublicParts& key, const Label& /*label*/, Encryptor& out) const override {
      const auto small = [&](std::size_t index) {
        return binomial_noise(key.ring(), out.coins(), index);
      };
      out.add({small(0) * head(key) + small(1),
               add_message(small(0) * key.y(), out.message()) + small(2)});
    }
  };
  const auto key =
      DecryptionKey::generate(EncryptionParams({.scheme = define_scheme<Late>()}), rng);
  ASSERT_GT(key.params().ring().degree(), 256);
  EXPECT_EQ(as_text(decrypt(key, encrypt(key.encryption_key(), {}, "text", rng))), "text");
}

TEST_F(Kit, EachDrawOfAnEncryptorIsFreshAndRepeatable) {
  const DecryptionKey key = DecryptionKey::generate(EncryptionParams(module_kem_spec()), rng);
  const ByteVector coins = rng.bytes(32);
  const auto draws = [&](Bytes from) {
    Encryptor out(detail::kInternal, key.encryption_key().parts(detail::kInternal), coins, from);
    const auto noise = [&] {
      return Matrix<>(key.params().ring(), out.noise(SeededNoise::narrow(), 1));
    };
    return std::vector{noise(), noise(), out.uniform(1, 1), out.uniform(1, 1)};
  };
  const std::vector<Matrix<>> first = draws(coins), other = draws(rng.bytes(32));
  EXPECT_TRUE(draws(coins) == first);
  for (const Matrix<>& draw : first)
    EXPECT_EQ(std::ranges::count(first, draw) + std::ranges::count(other, draw), 1);
}

TEST_F(Kit, EncryptsOneFileToAnotherOrLeavesNone) {
  const DecryptionKey key = DecryptionKey::generate(EncryptionParams(module_kem_spec()), rng);
  const EncryptionKey& sender = key.encryption_key();
  const Matrix<> data = sample_uniform(key.params().ring(), 1, 1000, rng);
  save("data", data);
  encrypt_file(sender, {}, "data", "sealed", rng);
  decrypt_file(key, "sealed", "opened");
  EXPECT_EQ(load<Matrix<>>("opened"), data);
  EXPECT_EQ(std::filesystem::status("opened").permissions(), std::filesystem::perms(0600));

  EXPECT_THROW(decrypt_file(key, "sealed", "opened"), SystemError);
  EXPECT_REFUSED("also the input",
                 encrypt_file(sender, {}, "data", "./data", rng, {.replace = true}));
  for (const char* unreadable : {"missing", "."})
    EXPECT_TRUE(refuses<SystemError>("cannot read",
                                     [&] { encrypt_file(sender, {}, unreadable, "none", rng); }));
  std::filesystem::resize_file("sealed", std::filesystem::file_size("sealed") - 1);
  EXPECT_THROW(decrypt_file(key, "sealed", "none"), DecryptionError);
  EXPECT_FALSE(std::filesystem::exists("none"));
}

TEST(Blocks, AreRefusedIfTheyWouldNotFitInMemory) {
  EncryptionSpec spec{.scheme = EncryptionScheme::cp_abe,
                      .security_bits = 0,
                      .trapdoor_params = TrapdoorParams(
                          {.degree = 256, .modulus_bits = 54, .base = 1 << 14, .rank = 64})};
  while (spec.attributes.size() < 256)
    spec.attributes.push_back(std::to_string(spec.attributes.size()));
  EXPECT_REFUSED("512 uniform blocks of rank 64 would take 13824 MiB", EncryptionParams(spec));
}

TEST_F(Kit, AnAnswerStoreRepeatsItsFirstAnswer) {
  const std::string file = "store";
  const Fingerprint owner{std::byte{1}};
  EXPECT_THROW(AnswerStore(file, owner), SystemError);
  const AnswerStore store = AnswerStore::create(file, owner);
  EXPECT_THROW(AnswerStore::create(file, owner), SystemError);
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms(0600));

  const auto draw = [&] { return sample_gaussian(8, 2, 2, Stddev(1000), rng); };
  const ShortMatrix first = store.answer(Xof("question", 1), draw);
  EXPECT_THROW(
      store.answer(Xof("question", 2), []() -> ShortMatrix { throw StateError("failed"); }),
      StateError);
  EXPECT_NE(store.answer(Xof("question", 2), draw), first);
  EXPECT_EQ(AnswerStore(file, owner).answer(Xof("question", 1), draw), first);
  EXPECT_THROW(AnswerStore(file, Fingerprint{}), FormatError);
  EXPECT_THROW(store.answer(Xof("question", 1), [] { return TrapdoorParams::named("gpv-128"); }),
               FormatError);
}

TEST_F(Kit, CombiningIsChecked) {
  struct Careless : Variant {
    using Variant::Variant;
    std::optional<KeyMaterial> combine(const PublicParts& /*key*/, const KeyMaterial& first,
                                       const KeyMaterial& second) const override {
      return KeyMaterial{first.label, first.x + second.x};
    }
  };
  const EncryptionParams params =
      toy(define<Careless>({.name = "careless", .keys = KeySource::authority, .tags = true}));
  const DecryptionKey key = key_for(params, kZoe, rng);
  EXPECT_REFUSED("its `fits` refuses", key.combined_with(key));
  EXPECT_TRUE(refuses<DecryptionError>("different public keys",
                                       [&] { key.combined_with(key_for(params, kZoe, rng)); }));
  const DecryptionKey plain = key_for(toy_params(EncryptionScheme::lpr), {}, rng);
  EXPECT_TRUE(refuses<DecryptionError>("do not make one", [&] { plain.combined_with(plain); }));
}

TEST(Facts, MustAgree) {
  constexpr KeySource kAuthority = KeySource::authority;
  const std::pair<SchemeFacts, const char*> faults[] = {
      {{.name = "x", .keys = {}}, "where its keys come from"},
      {{.name = "", .keys = kAuthority}, "cannot use the name"},
      {{.name = "Upper", .keys = kAuthority}, "cannot use the name"},
      {{.name = std::string(36, 'x'), .keys = kAuthority}, "cannot use the name"},
      {{.name = "x", .keys = KeySource::receiver}, "set `key_label`"},
      {{.name = "x", .keys = KeySource::store, .delegates = true}, "cannot delegate"},
      {{.name = "x", .keys = KeySource::store, .key_label = Label::Kind::policy}, "many spellings"},
      {{.name = "x", .keys = kAuthority, .options = {{"a"}, {"a"}}}, "an option twice"},
      {{.name = "x", .keys = kAuthority, .options = {{"a b"}}}, "lower-case letters"},
      {{.name = "x", .keys = kAuthority, .options = {{"degree"}}}, "every scheme has already"},
      {{.name = "x", .keys = kAuthority, .options = {{"a", 1, 2}}}, "from `least` to `most`"},
      {{.name = "x", .keys = kAuthority, .most_parts = 0}, "no part"},
      {{.name = "x", .keys = kAuthority, .ring = RingSpec{}}, "has one ring"},
      {{.name = "x", .keys = kAuthority, .sets = {{"x"}}}, "two sets of one name"},
      {{.name = "x", .keys = kAuthority, .sets = {{"y", {{"a", 1}}}}}, "unknown option"}};
  for (const auto& fault : faults) EXPECT_REFUSED(fault.second, define(fault.first));
  define({.name = "taken", .keys = kAuthority});
  EXPECT_REFUSED("define each scheme once", define({.name = "taken", .keys = kAuthority}));
  EXPECT_REFUSED("define each scheme once",
                 define({.name = "x", .keys = kAuthority, .sets = {{"taken"}}}));
}

TEST(Options, AreCheckedByName) {
  EncryptionSpec spec = levels_spec();
  spec.options = {{"top", 100}};
  EXPECT_REFUSED("cannot have the top 100; choose 1 to 99", EncryptionParams(spec));
  spec.options = {{"tpo", 1}};
  EXPECT_REFUSED("the tpo 1; choose among its options: top, depth, bottom", EncryptionParams(spec));
  spec.options = {{"depth", 1}};
  spec.depth = 2;
  EXPECT_REFUSED("two depths", EncryptionParams(spec));
  spec.options = {};
  EXPECT_EQ(EncryptionParams(spec).depth(), 2);
  spec.degree = 256;
  EXPECT_REFUSED("give only one", EncryptionParams(spec));
}

struct Place {
  std::vector<bool> flags;
  Integer offset;
  std::uint64_t serial;
  POSTERN_STORE_PUBLIC("place", flags, offset, serial);
};

TEST(FieldLabels, HaveTheDocumentedTextsAndNoOthers) {
  const Label label = Label::of("a, b", Place{{true, false}, -(Integer(1) << 70), UINT64_MAX},
                                std::vector<std::string>{""});
  EXPECT_THAT(label.parts(), ElementsAre("a, b", "2", "1", "0", "-1180591620717411303424",
                                         "18446744073709551615", "1", ""));
  const auto [text, place, list] = label.as<std::string, Place, std::vector<std::string>>();
  EXPECT_EQ(Label::of(text, place, list), label);

  for (const char* spelling : {"07", "+7", "-0", "2^3", " 7", "", "-", "7.0"})
    EXPECT_REFUSED("in place of an integer", Label::of(spelling).as<int>());
  EXPECT_REFUSED("outside -128 to 127", Label::of(128).as<std::int8_t>());
  EXPECT_REFUSED("outside 0 to 1", Label::of(2).as<bool>());
  EXPECT_REFUSED("too many", Label::of(1, 2).as<int>());
  EXPECT_REFUSED("too few", Label::of(UINT64_MAX, 1).as<std::vector<int>>());
  EXPECT_REFUSED("not made by Label::of", Label::identity("7").as<int>());
  EXPECT_REFUSED("keep it to 4096 fields", Label::of(std::vector<int>(4096)));
  EXPECT_REFUSED("65536 bytes", Label::of(std::vector(65, std::string(1024, 'x'))));
}

TEST(Circuits, EvaluateBlocksAndCiphertextsAlikeAtAnyRank) {
  auto rng = Rng::from_seed("circuits");
  const Gadget gadget(Ring({.degree = 8, .modulus_bits = 40}), 16);
  const Ring& ring = gadget.ring();
  const Matrix<> g = gadget.matrix(3);
  const Policy policy(Label::policy("2 of (a, not b, c)"), {"a", "b", "c"});
  const Circuit circuit(policy, WidthGates(gadget, 3, {1, 1}), [](WireWidths) { return true; });
  const Matrix<> w = sample_uniform(ring, 1, 3, rng);
  const Matrix<> all = sample_uniform(ring, 9, g.cols(), rng);
  const auto block = [&](std::size_t i) { return all.row_range(3 * i, 3); };
  const Matrix<> b_f = circuit.public_block(gadget, block) - g;
  for (unsigned bits = 0; bits < 8; ++bits) {
    const std::vector<bool> held = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
    const int output = std::popcount(bits ^ 2) >= 2 ? 1 : 0;
    EXPECT_EQ(circuit.admits(held), output == 1);
    const auto sent = [&](std::size_t i) { return w * (block(i) + (held[i] ? 1 : 0) * g); };
    EXPECT_EQ(circuit.ciphertext_block(gadget, block, sent, held), w * (b_f + output * g)) << bits;
  }
  EXPECT_FALSE(circuit.computes(Policy(Label::policy("2 of (a, b, c)"), {"a", "b", "c"})));
  EXPECT_REFUSED("only 2 bits", circuit.admits({true, true}));
  EXPECT_REFUSED("no gates", Circuit().admits({}));
  EXPECT_REFUSED("wrong kind", Policy(Label::identity("a"), {"a"}));
}

TEST(EncryptionSweep, MeasuresAnOutsideSchemeAndNamesItsFaults) {
  const auto run = [](const Sweep& sweep) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status =
        run_sweep(sweep, {"--format", "jsonl", "--min-time", "0", "--repeats", "1", "--seed", "1"});
    return std::to_string(status) + testing::internal::GetCapturedStdout() +
           testing::internal::GetCapturedStderr();
  };
  const std::string rows = run(encryption_sweep(levels_spec(), {{"top", "3,100"}}));
  EXPECT_THAT(rows, testing::StartsWith(R"(0{"scheme": "user-levels/)"));
  EXPECT_THAT(rows, testing::ContainsRegex(
                        R"("log2_noise": 33[0-9.]+, "log2_measured_noise": 33[0-9.]+,)"));
  EXPECT_THAT(rows, HasSubstr("cannot have the top 100"));
  EXPECT_REFUSED("cannot be swept over 'length'",
                 encryption_sweep(levels_spec(), {{"length", "1"}}));

  EncryptionSpec wider = levels_spec();
  wider.trapdoor_params = TrapdoorParams({.degree = 64, .modulus_bits = 50, .base = 1 << 17});
  EXPECT_NE(encryption_sweep(wider).name, encryption_sweep(levels_spec()).name);
  EXPECT_THAT(run(encryption_sweep(
                  {.scheme = EncryptionScheme::cp_abe, .attributes = {"a"}, .security_bits = 0},
                  {{"attribute_count", "2"}})),
              testing::AllOf(HasSubstr("attribute_count=2"), HasSubstr(R"("status": "ok")")));
  const auto clashing = define({.name = "clashing",
                                .keys = KeySource::authority,
                                .key_label = Label::Kind::identity,
                                .ciphertext_label = Label::Kind::identity,
                                .options = {{"n"}, {"seed"}, {"2d"}, {"out"}},
                                .tags = true});
  EXPECT_THAT(run(encryption_sweep({.scheme = clashing, .security_bits = 0}, {{"n", "7"}})),
              HasSubstr(R"("option_n": 7)"));

  struct Strict : ModuleKem {
    SchemeFacts facts() const override {
      SchemeFacts own = ModuleKem::facts();
      own.name = "strict";
      return own;
    }
    bool fits(const PublicParts& /*key*/, const KeyMaterial& /*secret*/) const override {
      return false;
    }
  };
  EXPECT_THAT(run(encryption_sweep({.scheme = define_scheme<Strict>(), .security_bits = 0})),
              testing::StartsWith("2postern: user-strict made a faulty key: its `fits`"));

  struct Boastful : Variant {
    using Variant::Variant;
    double noise(const EncryptionSetting& s) const override { return Variant::noise(s) / 3; }
  };
  constexpr Label::Kind kName = Label::Kind::identity;
  const auto scheme = define<Boastful>({.name = "boastful",
                                        .keys = KeySource::authority,
                                        .key_label = kName,
                                        .ciphertext_label = kName,
                                        .tags = true});
  EXPECT_THAT(run(encryption_sweep({.scheme = scheme, .security_bits = 0})),
              testing::AllOf(testing::StartsWith("2"), HasSubstr("`noise`")));
}

}  // namespace
}  // namespace postern::test
