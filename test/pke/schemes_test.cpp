#include <cmath>
#include <cstring>
#include <functional>
#include <set>

#include "helpers/hex.hpp"
#include "helpers/refusal.hpp"
#include "helpers/stored.hpp"
#include "pke/toys.hpp"
#include "postern/lattice/hashing.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/lattice/tags.hpp"
#include "postern/math/primes.hpp"
#include "postern/support/parallel.hpp"

namespace postern::test {
namespace {

using enum EncryptionScheme;
using testing::ElementsAre;
using testing::HasSubstr;

const Ring kRing({.degree = 256, .moduli = {12289}});
const ByteVector kZeros(32);

TEST(SeededNoise, GivesTheKnownValues) {
  const auto start = [](SeededNoise noise, std::size_t count) {
    auto values = noise.sample(kRing, kZeros, 0, 1).to_int64();
    values.resize(count);
    return values;
  };
  EXPECT_THAT(start(SeededNoise::narrow(), 8), ElementsAre(2, 4, -5, 6, -1, 4, -4, -1));
  EXPECT_THAT(start(SeededNoise::at_least(Stddev(530)), 4), ElementsAre(301, -2874, -467, -1372));
  EXPECT_REFUSED("cannot reach", SeededNoise::at_least(Stddev(1e30)));
}

TEST(SeededNoise, InvertsTheGaussianDistribution) {
  const Ring ring({.degree = 16384, .moduli = {12289}});
  for (const SeededNoise noise : {SeededNoise::narrow(), SeededNoise::at_least(Stddev(8))}) {
    std::vector<long double> within;  // The weight of |y| <= i.
    for (int y = 0; y < 100; ++y)
      within.push_back(y == 0 ? 1
                              : within.back() +
                                    2 * std::exp(-0.5L * std::pow(y / noise.stddev().value(), 2)));
    const ByteVector bytes = detail::library_xof("noise", kZeros, 7U).bytes(8 * ring.degree());
    const auto values = noise.sample(ring, kZeros, 6, 2).block(0, 1, 1, 1).to_int64();
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[8 * i], 8);
      const auto magnitude =
          std::ranges::upper_bound(within, word * 0x1p-64L * within.back()) - within.begin();
      ASSERT_EQ(values[i], word % 2 == 0 ? magnitude : -magnitude) << i;
    }
  }
}

TEST(Messages, DecodeAtExactlyAQuarterOfTheModulus) {
  for (const Ring& ring : {kRing, Ring({.degree = 256, .moduli = {12291}}),
                           Ring({.degree = 256, .modulus_bits = 60, .prime_count = 3}),
                           Ring({.degree = 256, .moduli = {Integer(1) << 100}})}) {
    const Integer& q = ring.modulus();
    std::vector<Integer> values{0, q / 4, q / 4 + 1, q / 2, q / 2 + 1, -(q / 4) - 1, -(q / 4), -1};
    values.resize(256);
    EXPECT_EQ(decode_message(Poly<>(ring, values)).front(), std::byte{0b00111100}) << q;
  }
  const Ring small({.degree = 128, .moduli = {12289}});
  EXPECT_REFUSED("n >= 256", add_message(Poly<>(small), kZeros));
  EXPECT_REFUSED("3 bytes", add_message(Poly<>(kRing), "abc"));
}

struct Case {
  std::string name;
  std::function<EncryptionParams()> params;
  Label key{}, ciphertext{};
};

void PrintTo(const Case& item, std::ostream* out) { *out << item.name; }

EncryptionParams on_trapdoor(EncryptionScheme scheme, const TrapdoorSpec& spec) {
  return EncryptionParams({.scheme = scheme,
                           .depth = scheme == hibe ? std::optional<std::size_t>(1) : std::nullopt,
                           .security_bits = 0,
                           .trapdoor_params = TrapdoorParams(spec)});
}

// Module LWE, or at degree 1 plain LWE.
EncryptionParams at_rank(EncryptionScheme scheme, std::size_t degree, std::size_t rank) {
  const bool abe = scheme == cp_abe || scheme == kp_abe;
  const std::vector<Integer> moduli =
      scheme == hibe ? find_tag_primes(40, degree, 2) : find_ntt_primes(40, degree, 2);
  return EncryptionParams(
      {.scheme = scheme,
       .attributes = abe ? std::vector<std::string>{"a", "b"} : std::vector<std::string>(),
       .depth = scheme == kp_abe ? std::optional<std::size_t>(1) : std::nullopt,
       .security_bits = 0,
       .trapdoor_params =
           TrapdoorParams({.degree = degree, .moduli = moduli, .base = 1024, .rank = rank})});
}

const Label kCarol = Label::identity("carol");
const Label kAll = Label::attributes(kLetters);
const std::vector<Case> kCases = {
    {"Lpr", [] { return EncryptionParams::named("KEM_128"); }},
    {"Gpv", [] { return EncryptionParams::named("ibe-128"); }, kCarol, kCarol},
    {"ApproximateGpv",
     [] {
       return on_trapdoor(gpv_ibe,
                          {.degree = 256, .modulus_bits = 32, .base = 16, .dropped_digits = 3});
     },
     kCarol, kCarol},
    {"EllipticGpv",
     [] {
       return on_trapdoor(gpv_ibe,
                          {.degree = 256, .modulus_bits = 32, .base = 16, .elliptic = true});
     },
     kCarol, kCarol},
    {"WideBottomGpv",
     [] {
       return on_trapdoor(
           gpv_ibe, {.degree = 256, .modulus_bits = 32, .base = 16, .bottom_stddev = Stddev(5000)});
     },
     kCarol, kCarol},
    {"TruncatedGpv",
     [] {
       return on_trapdoor(
           gpv_ibe,
           {.degree = 256, .modulus_bits = 32, .base = 16, .dropped_digits = 3, .elliptic = true});
     },
     kCarol, kCarol},
    {"NtruGpv",
     [] {
       return on_trapdoor(gpv_ibe,
                          {.degree = 256, .modulus_bits = 28, .family = TrapdoorFamily::ntru});
     },
     kCarol, kCarol},
    {"SmallNtruGpv",
     [] {
       return on_trapdoor(gpv_ibe,
                          {.degree = 64, .modulus_bits = 28, .family = TrapdoorFamily::ntru});
     },
     kCarol, kCarol},
    {"TagIbe", [] { return toy_params(hibe, 1); }, kCarol, kCarol},
    {"EightTags",
     [] { return on_trapdoor(hibe, {.degree = 256, .modulus_bits = 48, .base = 4096}); }, kCarol,
     kCarol},
    {"HibeLevel2", [] { return toy_params(hibe, 3); }, Label::path({"x", "y"}),
     Label::path({"x", "y"})},
    {"HibeLevel3", [] { return toy_params(hibe, 3); }, Label::path({"x", "y", "z"}),
     Label::path({"x", "y", "z"})},
    {"CpAbe", [] { return toy_params(cp_abe); }, Label::attributes({"c", "a"}),
     Label::policy("b or a and not d")},
    {"KpAbeDepth1", [] { return toy_params(kp_abe, 1); }, Label::policy("a and b"), kAll},
    {"KpAbeDepth2", [] { return toy_params(kp_abe, 2); }, Label::policy("a and b or c and d"),
     kAll},
    {"KpAbeDepth3", [] { return toy_params(kp_abe, 3); },
     Label::policy("(a and b or c and d) and (e and f or g and h)"), kAll},
    {"ModuleGpv", [] { return at_rank(gpv_ibe, 256, 2); }, kCarol, kCarol},
    {"PlainGpv", [] { return at_rank(gpv_ibe, 1, 8); }, kCarol, kCarol},
    {"ModuleHibe", [] { return at_rank(hibe, 32, 2); }, Label::path({"x", "y"}),
     Label::path({"x", "y"})},
    {"ModuleCpAbe", [] { return at_rank(cp_abe, 64, 3); }, Label::attributes({"a"}),
     Label::policy("b or a")},
    {"ModuleKpAbe", [] { return at_rank(kp_abe, 64, 2); }, Label::policy("a and b"),
     Label::attributes({"a", "b"})},
};

class EveryScheme : public testing::TestWithParam<Case> {
 protected:
  Rng rng = Rng::from_seed(GetParam().name);
  const EncryptionParams params = GetParam().params();
  const Label& label = GetParam().ciphertext;
  const DecryptionKey key = key_for(params, GetParam().key, rng);
  const EncryptionKey& public_key = key.encryption_key();
};

INSTANTIATE_TEST_SUITE_P(, EveryScheme, testing::ValuesIn(kCases),
                         testing::PrintToStringParamName());

// Noise that is too small would be a security bug that no round trip shows.
TEST_P(EveryScheme, HasThePredictedNoise) {
  EXPECT_LT(params.log2_failure(), -128);
  EXPECT_LE(key.noise_stddev(), params.noise_stddev());
  constexpr int kKeys = 4;
  constexpr int kMessages = 4;
  double variance = 0;
  double measured = 0;
  for (int i = 0; i < kKeys; ++i) {
    const DecryptionKey fresh = key_for(params, GetParam().key, rng);
    for (int j = 0; j < kMessages; ++j) {
      const ByteVector message = random_bytes(32, rng);
      const Poly<> phase = fresh.cpa_phase(
          fresh.encryption_key().cpa_encrypt(label, message, random_bytes(32, rng)));
      EXPECT_EQ(decode_message(phase), message);
      measured += std::pow(measured_noise(phase, message), 2) / (kKeys * kMessages);
      const auto noise = (phase - add_message(Poly<>(phase.ring()), message)).centred();
      const std::vector<Integer> values = noise.coefficients(0);
      for (std::size_t at = 0; at < 256; ++at)
        variance += std::pow(values[at].to_double(), 2) / (256 * kKeys * kMessages);
    }
  }
  const double ratio = std::sqrt(variance) / key.noise_stddev();
  RecordProperty("measured_over_predicted", std::to_string(ratio));
  EXPECT_NEAR(ratio, 1, 0.06);
  EXPECT_NEAR(measured / variance, 1, 1e-9);
}

TEST_P(EveryScheme, RejectsAChangeAnywhereImplicitly) {
  const auto [shared_key, ciphertext] = public_key.encapsulate(label, rng);
  EXPECT_EQ(key.decapsulate(ciphertext), shared_key);
  std::vector<ByteVector> seen{shared_key};
  for (std::size_t part = 0; part < ciphertext.parts().size(); ++part) {
    const std::size_t columns = ciphertext.parts()[part].row.cols();
    for (const std::size_t col : std::set<std::size_t>{0, columns - 1, columns}) {
      auto parts = ciphertext.parts();
      auto& [row, carrier] = parts[part];
      col < columns ? row.set_block(0, col, row.entry(0, col) + 1) : void(carrier += 1);
      const Ciphertext changed(params, public_key.fingerprint(), ciphertext.label(), parts);
      const ByteVector rejection = key.decapsulate(changed);
      EXPECT_EQ(key.decapsulate(changed), rejection);
      EXPECT_THAT(seen, testing::Not(testing::Contains(rejection))) << part << ", " << col;
      seen.push_back(rejection);
    }
  }
}

TEST_P(EveryScheme, AWrongKeyGetsHalfTheBitsWrong) {
  const DecryptionKey other = key_for(params, GetParam().key, rng);
  const Ciphertext ciphertext = public_key.cpa_encrypt(label, kZeros, random_bytes(32, rng));
  EXPECT_THROW(other.decapsulate(ciphertext), DecryptionError);
  const Ciphertext readdressed(params, other.encryption_key().fingerprint(), ciphertext.label(),
                               ciphertext.parts());
  int wrong = 0;
  for (const std::byte byte : decode_message(other.cpa_phase(readdressed)))
    wrong += std::popcount(std::to_integer<unsigned>(byte));
  EXPECT_NEAR(wrong, 128, 40);
}

TEST_P(EveryScheme, SurvivesEveryFormAndThreadCount) {
  const auto [shared_key, ciphertext] = public_key.encapsulate(label, rng);
  EXPECT_LE(stored(ciphertext).size(), ciphertext.parts().size() * params.ciphertext_bytes() + 400);
  const ThreadLimit threads(2);
  for (const FileForm form : {FileForm::binary, FileForm::json}) {
    EXPECT_EQ(loaded<EncryptionParams>(stored(params, form)), params);
    EXPECT_EQ(loaded<EncryptionKey>(stored(public_key, form)), public_key);
    const auto copy = loaded<DecryptionKey>(stored(key, form));
    EXPECT_EQ(stored(copy), stored(key));
    EXPECT_EQ(copy.decapsulate(loaded<Ciphertext>(stored(ciphertext, form))), shared_key);
  }
  std::string json = stored(key, FileForm::json);
  char& digit = json[json.find_first_of(",]", json.find("\"x\":")) - 1];
  digit = digit == '1' ? '2' : '1';
  EXPECT_THAT(refusal<DecryptionKey>(json), HasSubstr("does not belong"));
}

// Past the checksum, a file with a changed length, count or name is refused or is read as written.
TEST(EncryptionFiles, HaveOneEncoding) {
  const auto change_bytes = []<class T>(const T& object, std::size_t first, std::size_t count) {
    const std::string file = stored(object);
    for (std::size_t at = first; at < first + count; ++at) {
      std::string changed = file;
      changed[at] = static_cast<char>(changed[at] ^ 1 << at % 3);
      changed = resealed(changed);
      if (refusal<T>(changed) != "accepted") continue;
      EXPECT_TRUE(stored(loaded<T>(changed)) == changed) << "byte " << at;
    }
  };
  Rng rng = Rng::from_seed("encodings");
  for (const Case& item : kCases) {
    const DecryptionKey key = key_for(item.params(), item.key, rng);
    const EncryptionKey& public_key = key.encryption_key();
    change_bytes(public_key.encapsulate(item.ciphertext, rng).ciphertext, kChecksumStart, 200);
    change_bytes(key, stored(public_key).size() - 70, 140);  // The task, label and circuit.
  }
}

template <class T>
T released(std::string_view scheme, std::string_view kind) {
  return load<T>(std::filesystem::path(POSTERN_TEST_DATA) / "format-1" / scheme / kind);
}

// If this changes, so does every GPV identity key: raise kSamplerVersion.
TEST(GpvIbe, KeysArePinned) {
  const DecryptionKey key =
      detail::derive_identity_key(released<MasterKey>("ibe-128", "master-key"), kCarol);
  EXPECT_EQ(hex(detail::sha256(to_bytes(key))).substr(0, 16), "690787063682e382");
}

// These are release 1.0.0's, and no seed enters them. If one changes, old files no longer decrypt.
TEST(Kem, CiphertextsArePinned) {
  const struct {
    const char *scheme, *bare_ciphertext, *shared_key, *rejection;
  } pins[] = {{"kem-128", "c0180688f9eabff1", "ddc244840d087f71", "59ff85d0887de828"},
              {"ibe-128", "5b677be312548ec7", "d59c864d99a96e4c", "e6e26562e04776b6"},
              {"ibe", "b05236b03d8b8d75", "cdcf907fdd129842", "2c80cefcc1f88f91"},
              {"tag-ibe", "f8583bcc4ae4d07d", "5ad78b333bc0d774", "d858f35edaa9c8f5"},
              {"hibe", "89ebe827503cb98a", "b0a4d53b8a6463b9", "24b61050e9d9de35"},
              {"cp-abe", "0ce8588b457a69cd", "c0d239e4ce30cf17", "d884279441ed9cab"},
              {"kp-abe", "689e7c65632b5b91", "4b679dd902cc10e8", "a929df7b39a33dd7"}};
  for (const auto& pin : pins) {
    SCOPED_TRACE(pin.scheme);
    const auto key = released<DecryptionKey>(pin.scheme, "decryption-key");
    const auto old = released<Ciphertext>(pin.scheme, "ciphertext");
    const Ciphertext bare = key.encryption_key().cpa_encrypt(old.label(), kZeros, kZeros);
    EXPECT_EQ(hex(detail::sha256(to_bytes(bare))).substr(0, 16), pin.bare_ciphertext);
    EXPECT_EQ(hex(key.decapsulate(old)).substr(0, 16), pin.shared_key);
    EXPECT_EQ(hex(key.decapsulate(bare)).substr(0, 16), pin.rejection);
  }
}

TEST(Hibe, KeysOpenTheirOwnPathAndThoseBelow) {
  Rng rng = Rng::from_seed("hibe");
  const MasterKey master = loaded<MasterKey>(stored(MasterKey::generate(toy_params(hibe, 3), rng)));
  const auto top = loaded<DecryptionKey>(stored(master.extract(Label::identity("x"), rng)));
  const DecryptionKey middle = top.delegate(Label::path({"x", "y"}), rng);
  const DecryptionKey leaf = middle.delegate(Label::path({"x", "y", "z"}), rng);
  const DecryptionKey barred = master.extract(top.label(), rng, {.may_delegate = false});
  for (const DecryptionKey* key : {&top, &middle, &leaf}) {
    EXPECT_TRUE(opens(*key, leaf.label(), rng));
    EXPECT_EQ(opens(*key, middle.label(), rng), key != &leaf);
    EXPECT_EQ(opens(*key, Label::path({"x", "w"}), rng), key == &top);
    EXPECT_FALSE(opens(*key, Label::path({"y", "x"}), rng));
    EXPECT_FALSE(opens(*key, Label::identity("x/y"), rng));
  }
  for (const DecryptionKey* key : {&top, &middle, &leaf})
    EXPECT_TRUE(opens(barred, key->label(), rng));
  EXPECT_FALSE(opens(barred, Label::path({"y", "x"}), rng));
  EXPECT_FALSE(leaf.can_delegate());
  EXPECT_REFUSED("cannot make others", barred.delegate(middle.label(), rng));
  EXPECT_REFUSED("does not lie below", middle.delegate(Label::path({"x", "w", "z"}), rng));
  EXPECT_REFUSED("has 4 levels", master.extract(Label::path({"a", "b", "c", "d"}), rng));
}

TEST(Hibe, AKeyReadsItsTrapdoorOnlyToDelegate) {
  Rng rng = Rng::from_seed("deferred");
  const MasterKey master = MasterKey::generate(toy_params(hibe, 2), rng);
  const Label below = Label::path({"x", "y"});
  const auto file_of = [&](const char* name, bool may_delegate) {
    Rng same = Rng::from_seed("same");
    return stored(master.extract(Label::identity(name), same, {may_delegate}));
  };
  // The key of x, with the trapdoor of w. Eight bytes of checksum follow the last field.
  const std::string grafted = file_of("x", true).substr(0, file_of("x", false).size() - 8) +
                              file_of("w", true).substr(file_of("w", false).size() - 8);
  const auto key = loaded<DecryptionKey>(resealed(grafted));
  EXPECT_TRUE(opens(key, below, rng));
  EXPECT_TRUE(refuses<FormatError>("the key of 'x' is damaged: its trapdoor does not belong",
                                   [&] { key.delegate(below, rng); }));
}

// The mathematics must refuse too, and not only the comparison of labels.
TEST(Labels, RelabellingACiphertextRevealsNothing) {
  const struct {
    EncryptionScheme scheme;
    Label key, sent, claimed;
  } cases[] = {
      {gpv_ibe, kCarol, Label::identity("Carol"), kCarol},
      {hibe, Label::path({"x", "y"}), Label::path({"y", "x"}), Label::path({"x", "y"})},
      {cp_abe, Label::attributes({"a"}), Label::policy("not a"), Label::policy("a")},
      {kp_abe, Label::policy("a and b"), Label::attributes({"a"}), Label::attributes({"a", "b"})}};
  Rng rng = Rng::from_seed("relabel");
  for (const auto& [scheme, own, sent, claimed] : cases) {
    const DecryptionKey key = key_for(toy_params(scheme), own, rng);
    const Ciphertext honest = key.encryption_key().cpa_encrypt(sent, kZeros, random_bytes(32, rng));
    EXPECT_THROW(key.cpa_phase(honest), DecryptionError);
    const Ciphertext forged(key.params(), honest.key_fingerprint(), claimed, honest.parts());
    EXPECT_LT(std::ranges::count(decode_message(key.cpa_phase(forged)), std::byte{0}), 4);
  }
}

TEST(Policies, MatchTheirTruthTables) {
  using Bits = const std::array<bool, 3>&;
  const struct {
    const char* text;
    bool (*holds)(Bits);
  } policies[] = {{"a", [](Bits x) { return x[0]; }},
                  {"NOT\tb", [](Bits x) { return !x[1]; }},
                  {"a Or b\u00a0AND not c", [](Bits x) { return x[0] || (x[1] && !x[2]); }},
                  {"(a&&!b)||(!a&(b&c))", [](Bits x) { return x[0] ? !x[1] : x[1] && x[2]; }},
                  {"not not a or (b or c)", [](Bits x) { return x[0] || x[1] || x[2]; }},
                  {"c and (a or b)", [](Bits x) { return x[2] && (x[0] || x[1]); }},
                  {"not (a and b) and not c", [](Bits x) { return !(x[0] && x[1]) && !x[2]; }}};
  Rng rng = Rng::from_seed("tables");
  const MasterKey cp = MasterKey::generate(toy_params(cp_abe), rng);
  const MasterKey kp = MasterKey::generate(toy_params(kp_abe, 3), rng);
  for (const auto& [text, holds] : policies) {
    const DecryptionKey policy_key = kp.extract(Label::policy(text), rng);
    for (unsigned bits = 0; bits < 8; ++bits) {
      std::array<bool, 3> held{};
      std::vector<std::string> names;
      for (std::size_t i = 0; i < 3; ++i) {
        held[i] = (bits >> i & 1) != 0;
        if (held[i]) names.push_back(kLetters[i]);
      }
      EXPECT_EQ(opens(policy_key, Label::attributes(names), rng), holds(held)) << text << bits;
      EXPECT_EQ(opens(cp.extract(Label::attributes(names), rng), Label::policy(text), rng),
                holds(held))
          << text << bits;
    }
  }
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Policies, AreRefusedByPartAndPosition) {
  Rng rng = Rng::from_seed("refusals");
  const EncryptionKey key = MasterKey::generate(toy_params(cp_abe), rng).encryption_key();
  std::string many = "a and b";
  for (std::size_t i = 0; i < 16; ++i)
    many += " or " + kLetters[i % 4] + " and " + kLetters[4 + i / 4];
  const std::pair<std::string, const char*> refusals[] = {
      {"a and not a", "no key can satisfy the policy 'a and not a'"},
      {"a and A", "no attribute 'A'; choose among a, b, c, d, e, f, g, h"},
      {"", "position 1, where it ends"},
      {"a\u00a0b", "position 3, where it has 'b'"},
      {"a and or b", "position 7, where it has 'or'"},
      {"(a and b", "position 9, where it ends; write 'and', 'or' or ')'"},
      {"a)", "position 2"},
      {"a, b", "position 2, where it has ','"},
      {"a \x1b[0m", "'\\x1b'"},
      {"a or \xff", "not valid UTF-8"},
      {repeated("(", 60'000), "limit of 32 levels at position 33"},
      {repeated("not ", 10'000), "limit of 32 levels"},
      {repeated("a or ", 600) + "a", "limit of 512 names"},
      {repeated(" ", 70'000), "keep it to 65536"},
      {many, "limit of 16"}};
  for (const auto& refused : refusals)
    EXPECT_REFUSED(refused.second, key.encapsulate(Label::policy(refused.first), rng));
  EXPECT_REFUSED("give it a policy", key.encapsulate(kCarol, rng));
  EXPECT_EQ(key.encapsulate(Label::policy("(a | !c & b) OR a"), rng).ciphertext.label(),
            Label::policy("a or b and not c"));
}

TEST(KpAbe, AChainCostsOneLevelAndDeeperTreesAreRefused) {
  Rng rng = Rng::from_seed("depth");
  const MasterKey master = MasterKey::generate(toy_params(kp_abe, 2), rng);
  for (const char* text :
       {"a and b and c and d and e and f and g and h", "a and (b or (c and (d or (e and f))))"})
    EXPECT_TRUE(opens(master.extract(Label::policy(text), rng), kAll, rng)) << text;
  EXPECT_REFUSED(
      "the part '((a and b or c and d) and (e and f or g and h))' is too large",
      master.extract(Label::policy("a or ((a and b or c and d) and (e and f or g and h))"), rng));
}

TEST(Labels, ListsTolerateSpacesAndIdentitiesDoNot) {
  EXPECT_THAT(split_attributes("\ufeff a ,b,,\tc d\u00a0,\r\ne\n"),
              ElementsAre("a", "b", "c d", "e"));
  EXPECT_THAT(split_attributes(" "), ElementsAre());
  EXPECT_NE(Label::identity("carol "), kCarol);
  EXPECT_EQ(Label::identity("é€😀").to_string(), "é€😀");
  for (const char* bad : {"\xe9", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "a\x80"})
    EXPECT_REFUSED("UTF-8", Label::identity(bad));
  EXPECT_REFUSED("is empty", Label::path({"a", ""}));
  EXPECT_REFUSED("keep it to 1024", Label::identity(repeated("x", 1025)));
}

TEST(EncryptionParams, MatchFiguresWorkedOutSeparately) {
  const auto kem = EncryptionParams::named("kem-128");
  EXPECT_NEAR(kem.noise_stddev(), 181, 0.5);
  EXPECT_NEAR(kem.log2_failure(), -188.5, 1);
  EXPECT_EQ(kem.security_bits(), 256);
  EXPECT_EQ(kem.ciphertext_bytes(), 2240);

  const auto below = [](std::size_t bits, int offset) { return (Integer(1) << bits) - offset; };
  const TrapdoorParams ibe = *EncryptionParams::named("ibe-128").trapdoor_params();
  std::vector<std::string> many;
  for (int i = 0; i < 32; ++i) many.push_back(std::to_string(i));
  const struct {
    EncryptionSpec spec;
    double log2_noise, bits;
  } examples[] = {
      {{gpv_ibe, {}, {}, 128, ibe}, 26.9, 175},
      {{hibe,
        {},
        1,
        128,
        TrapdoorParams({.degree = 2048, .moduli = {below(43, 17919)}, .base = 512})},
       36.2,
       128},
      {{hibe,
        {},
        2,
        128,
        TrapdoorParams({.degree = 4096, .moduli = {below(60, 31743)}, .base = 32})},
       52.0,
       128},
      {{cp_abe, many, {}, 128, ibe}, 29.2, 175},
      {{kp_abe, kLetters, 3, 128,
        TrapdoorParams({.degree = 8192, .modulus_bits = 54, .prime_count = 3, .base = 2048})},
       153.6,
       146}};
  for (auto [spec, log2_noise, bits] : examples) {
    const EncryptionParams given(spec);
    EXPECT_NEAR(std::log2(given.noise_stddev()), log2_noise, 0.06) << given.name();
    EXPECT_NEAR(given.security_bits(), bits, 1.5) << given.name();
    spec.trapdoor_params.reset();
    const EncryptionParams chosen(spec);
    EXPECT_GE(chosen.security_bits(), spec.scheme == hibe ? 128 : 1.04 * 128) << given.name();
    EXPECT_LT(chosen.log2_failure(), -140) << given.name();
    EXPECT_LE(chosen.ring().degree(), given.ring().degree()) << given.name();
    EXPECT_LE(chosen.ciphertext_bytes(), given.ciphertext_bytes()) << given.name();
  }
}

TEST(EncryptionParams, RefuseWhatCannotWork) {
  EXPECT_REFUSED("too small for decryption noise",
                 on_trapdoor(gpv_ibe, {.degree = 256, .modulus_bits = 20}));
  EXPECT_REFUSED(
      "computational",
      on_trapdoor(gpv_ibe,
                  {.degree = 256, .modulus_bits = 50, .construction = Construction::statistical}));
  EXPECT_REFUSED("cannot drop digits",
                 on_trapdoor(hibe, {.degree = 256, .modulus_bits = 50, .dropped_digits = 1}));
  EXPECT_REFUSED("no ring gives", EncryptionParams({.security_bits = 256}));
  EXPECT_REFUSED("allow only 128", EncryptionParams({.scheme = hibe, .security_bits = 100'000}));
  EXPECT_REFUSED("depth 9", toy_params(hibe, 9));
  EXPECT_REFUSED("depth 2", toy_params(cp_abe, 2));
  EXPECT_REFUSED("0 attributes", EncryptionParams({.scheme = cp_abe}));
  EXPECT_REFUSED("named twice", EncryptionParams({cp_abe, {"a", "a"}}));
  for (const char* name : {"a,b", "\"a\"", " a", "a\u00a0", "a\tb", "", "\x1b", "\xff"})
    EXPECT_REFUSED("cannot name an attribute", EncryptionParams({kp_abe, {name}}));
}

}  // namespace
}  // namespace postern::test
