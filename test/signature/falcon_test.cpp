// Falcon's hash and formats, against a reading of them on strings of '0' and '1' that shares no
// code with the library, and against the keys and signatures of another library.
#include "postern/signature/falcon.hpp"

#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <bitset>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "helpers/refusal.hpp"
#include "helpers/stored.hpp"
#include "postern/signature/batch.hpp"
#include "postern/signature/files.hpp"

namespace postern::test {
namespace {

using Values = std::vector<std::int64_t>;
constexpr std::int64_t kQ = 12289;

std::string sample(const std::string& path) {
  std::ifstream file(POSTERN_TEST_DATA "/falcon/" + path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string raw(const auto& object) { return std::string(as_text(to_falcon_bytes(object))); }

std::string digits(std::int64_t value, std::size_t width) {
  return std::bitset<64>(value).to_string().substr(64 - width);
}

std::string bits_of(const std::string& bytes) {
  std::string bits;
  for (const char byte : bytes) bits += digits(byte, 8);
  return bits;
}

std::string bytes_from(std::string bits) {
  bits.resize((bits.size() + 7) / 8 * 8, '0');
  std::string bytes;
  for (std::size_t at = 0; at < bits.size(); at += 8)
    bytes += static_cast<char>(std::stoi(bits.substr(at, 8), nullptr, 2));
  return bytes;
}

std::string with_bits(const std::string& bytes, std::size_t at, const std::string& bits) {
  return bytes_from(bits_of(bytes).replace(at, bits.size(), bits));
}

std::string fields(const Values& values, std::size_t width) {
  std::string bits;
  for (const std::int64_t value : values) bits += digits(value, width);
  return bits;
}

std::string code_of(const Values& x1) {
  std::string bits;
  for (const std::int64_t x : x1)
    bits += digits(x < 0, 1) + digits(std::abs(x), 7) + std::string(std::abs(x) / 128, '0') + '1';
  return bits;
}

Values target_of(const std::string& salted_message, std::size_t n) {
  std::vector<unsigned char> out(4 * n);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(),
                                                                     EVP_MD_CTX_free);
  EVP_DigestInit_ex(hash.get(), EVP_shake256(), nullptr);
  EVP_DigestUpdate(hash.get(), salted_message.data(), salted_message.size());
  EVP_DigestFinalXOF(hash.get(), out.data(), out.size());
  Values u;
  for (std::size_t i = 0; u.size() < n; i += 2)
    if (const int word = 256 * out.at(i) + out.at(i + 1); word < 61445) u.push_back(word % kQ);
  return u;
}

// x0 + h x1 modulo X^n + 1 and q.
Values image_of(const Values& h, const Values& x) {
  const std::size_t n = h.size();
  Values sum(x.begin(), x.begin() + std::ssize(h));
  for (std::size_t i = 0; i < n; ++i)
    for (std::size_t j = 0; j < n; ++j) sum[(i + j) % n] += (i + j < n ? 1 : -1) * h[i] * x[n + j];
  for (std::int64_t& value : sum) value = (value % kQ + kQ) % kQ;
  return sum;
}

struct Set {
  std::string name;
  std::size_t n, log_n, small_bits, padded;
  std::int64_t squared_bound;
};
void PrintTo(const Set& set, std::ostream* out) { *out << set.name; }

class Falcon : public testing::TestWithParam<Set> {
 protected:
  template <class T>
  T read(const std::string& bytes) const {
    return from_falcon_bytes<T>(params, bytes);
  }
  template <class T>
  testing::AssertionResult refused(std::string_view cause, const std::string& bytes) const {
    return refuses<FormatError>(cause, [&] { read<T>(bytes); });
  }
  std::string theirs(const std::string& part) const { return sample(set.name + "/" + part); }

  std::string compact(const std::string& code,
                      const std::string& salt = std::string(40, 's')) const {
    return static_cast<char>(0x30 + set.log_n) + salt + bytes_from(code);
  }
  std::string zeros_but(std::int64_t first) const {
    return code_of({first}) + code_of(Values(set.n - 1));
  }

  // The bytes are the key's and the signature's, and satisfy Falcon's equation and bound.
  void expect_falcon(const VerifyingKey& key, const Signature& signature) const {
    Values h = key.public_matrix().col_range(1, 1).centred().to_int64();
    for (std::int64_t& value : h) value = (value + kQ) % kQ;
    EXPECT_EQ(raw(key), static_cast<char>(set.log_n) + bytes_from(fields(h, 14)));

    const std::string salt(as_text(signature.salt()));
    std::string padded = compact(code_of(signature.tail().to_int64()), salt);
    ASSERT_LE(padded.size(), set.padded);
    padded.resize(set.padded);
    EXPECT_EQ(raw(signature), padded);

    const Values x = key.preimage(key.begin_message().update(message), signature).to_int64();
    EXPECT_EQ(image_of(h, x), target_of(salt + message, set.n));
    std::int64_t square = 0;
    for (const std::int64_t value : x) square += value * value;
    EXPECT_LE(square, set.squared_bound);
    EXPECT_TRUE(key.verify(message, signature));
    EXPECT_FALSE(key.verify(message + '\0', signature));
  }

  const Set& set = GetParam();
  const TrapdoorParams params = TrapdoorParams::named(set.name);
  const std::string message = sample("message");
  const SigningKey imported = read<SigningKey>(theirs("sk"));
  const VerifyingKey& verifier = imported.verifying_key();
  Rng rng = Rng::from_seed("falcon");
};

TEST_P(Falcon, ReadsAnotherLibrarysKeysAndSignatures) {
  EXPECT_EQ(read<VerifyingKey>(theirs("pk")), verifier);
  EXPECT_EQ(raw(verifier), theirs("pk"));
  EXPECT_EQ(raw(imported), theirs("sk"));
  EXPECT_EQ(raw(read<Signature>(theirs("padded"))), theirs("padded"));
  for (const char* form : {"padded", "compact"})
    expect_falcon(verifier, read<Signature>(theirs(form)));
}

TEST_P(Falcon, SignsWithAnImportedKeyWhichFilesKeep) {
  expect_falcon(verifier, imported.sign(message, rng));
  expect_falcon(verifier, imported.sign(message, imported.sample_perturbation(rng), rng));
  EXPECT_EQ(stored(read<SigningKey>(theirs("sk"))), stored(imported));
  for (const FileForm form : kForms)
    EXPECT_EQ(raw(loaded<SigningKey>(stored(imported, form))), theirs("sk"));
}

TEST_P(Falcon, AGeneratedKeyGoesOutAndComesBackTheSame) {
  const auto key = SigningKey::generate(params, rng);
  expect_falcon(key.verifying_key(), key.sign(message, rng));
  const auto [f, g, big_f] = detail::ntru_secret_of(key.trapdoor(detail::kInternal));
  EXPECT_EQ(raw(key),
            static_cast<char>(0x50 + set.log_n) +
                bytes_from(fields(f.to_int64(), set.small_bits) +
                           fields(g.to_int64(), set.small_bits) + fields(big_f.to_int64(), 8)));
  EXPECT_EQ(stored(read<SigningKey>(raw(key))), stored(key));
}

// At n = 1024, about one preimage in a thousand is too long.
TEST_P(Falcon, EverySignatureFitsThePaddedLength) {
  const std::vector<std::string> messages(6 * set.n, message);
  const std::vector<Signature> signatures = sign_batch(imported, messages, rng);
  for (const Signature& signature : signatures) ASSERT_EQ(raw(signature).size(), set.padded);
  EXPECT_THAT(verify_batch(verifier, messages, signatures), testing::Each(true));
}

TEST_P(Falcon, TheFitIsExact) {
  const auto fits = [&](const Values& x1) {
    return detail::fits_falcon_signature({set.n, 1, 1, x1});
  };
  Values x1(set.n, -127);
  for (std::size_t i = 0; i < 8 * (set.padded - 41) - 9 * set.n; ++i) x1[i % set.n] -= 128;
  EXPECT_TRUE(fits(x1));
  --x1.back();
  EXPECT_FALSE(fits(x1));
  x1.assign(set.n, 0);
  for (const std::int64_t value : {2047, -2047, 2048, -2048}) {
    x1.back() = value;
    EXPECT_EQ(fits(x1), std::abs(value) == 2047);
  }
  EXPECT_REFUSED("limit of 2047", to_falcon_bytes(Signature(params, {}, {set.n, 1, 1, x1})));
}

TEST_P(Falcon, AMessageInPiecesIsTheSameMessage) {
  const std::string text(as_text(rng.bytes(1000)));
  Message pieces = imported.begin_message();
  pieces.update(text.substr(0, 137)).update("");
  const Message start = pieces;
  pieces.update(text.substr(137));
  Rng first = Rng::from_seed("same"), second = Rng::from_seed("same");
  const Signature signature = imported.sign(text, first);
  EXPECT_EQ(imported.sign(pieces, second), signature);
  EXPECT_TRUE(verifier.verify(pieces, signature));
  EXPECT_FALSE(verifier.verify(start, signature));
  EXPECT_NE(pieces.digest(verifier.fingerprint()), start.digest(verifier.fingerprint()));

  const auto other = read<VerifyingKey>(with_bits(theirs("pk"), 8, std::string(28, '0')));
  EXPECT_REFUSED("another key", other.verify(pieces, signature));
  EXPECT_REFUSED("another key", imported.sign(other.begin_message(), rng));
}

// One salt with two answers, or one draw of noise for two targets, would give the key away.
TEST_P(Falcon, AReplayedGeneratorRepeatsNoSalt) {
  const auto key = SigningKey::generate(params, rng);
  const auto tree = key.with_sampler({.method = PerturbationMethod::sample_pz});
  std::set<Signature::Salt> salts;
  for (const SigningKey& signer : {key, tree, imported}) {
    for (const char* text : {"", "a", "b"}) {
      const auto replay = [&](auto sign) {
        Rng replayed = Rng::from_seed("replayed");
        EXPECT_TRUE(salts.insert(sign(replayed).salt()).second);
      };
      replay([&](Rng& r) { return signer.sign(text, r); });
      replay(
          [&](Rng& r) { return signer.sign(signer.begin_message().update(text).update("+"), r); });
      for (int again = 0; again < 2; ++again)
        replay([&](Rng& r) { return signer.sign(text, signer.sample_perturbation(r), r); });
    }
  }
}

TEST_P(Falcon, RefusesAContext) {
  EXPECT_REFUSED("Falcon has none", imported.sign(message, rng, "mail"));
  EXPECT_REFUSED("Falcon has none", verifier.verify(message, imported.sign(message, rng), "mail"));
}

TEST_P(Falcon, RefusesAWrongLengthOrHeader) {
  const std::string pk = theirs("pk"), sk = theirs("sk"),
                    other = set.n == 512 ? "falcon-1024" : "falcon-512";
  EXPECT_TRUE(refused<VerifyingKey>("is empty", ""));
  EXPECT_TRUE(refused<VerifyingKey>("has " + std::to_string(pk.size() - 1) + " bytes",
                                    pk.substr(0, pk.size() - 1)));
  EXPECT_TRUE(refused<SigningKey>("has " + std::to_string(sk.size() + 1) + " bytes", sk + '\0'));
  EXPECT_TRUE(refused<VerifyingKey>("byte 0x29", '\x29' + pk.substr(1)));
  EXPECT_TRUE(refused<VerifyingKey>("like a raw " + other, sample(other + "/pk")));
  EXPECT_TRUE(refused<VerifyingKey>("like a raw " + set.name + " signing-key", sk));
  EXPECT_TRUE(refused<Signature>("like a raw " + set.name + " verifying-key", pk));
  for (const char* end : {"\n", "\r\n"}) {
    EXPECT_TRUE(refused<SigningKey>("newline", sk + end));
    EXPECT_TRUE(refused<Signature>("newline", theirs("padded") + end));
    EXPECT_TRUE(refused<Signature>("newline", theirs("compact") + end));
  }
}

TEST_P(Falcon, RefusesASignatureThatIsNotCanonical) {
  EXPECT_EQ(read<Signature>(compact(zeros_but(-2047))).tail().to_int64().front(), -2047);
  EXPECT_TRUE(refused<Signature>("size 2048", compact(zeros_but(2048))));
  EXPECT_TRUE(refused<Signature>("-0", compact(zeros_but(0).replace(9, 1, "1"))));
  EXPECT_TRUE(refused<Signature>("bit is set", compact(zeros_but(128) + "0000001")));
  EXPECT_TRUE(
      refused<Signature>("bit is set", with_bits(theirs("padded"), 8 * set.padded - 1, "1")));
  EXPECT_TRUE(refused<Signature>("if padded", compact(zeros_but(0)) + '\0'));
  EXPECT_TRUE(refused<Signature>("if padded", theirs("padded") + '\0'));
  const std::string whole = theirs("compact");
  EXPECT_TRUE(refused<Signature>("truncated", whole.substr(0, whole.size() - 1)));
  for (std::size_t size = 0; size < whole.size(); ++size)
    ASSERT_TRUE(refused<Signature>("", whole.substr(0, size))) << size;
}

TEST_P(Falcon, RefusesAKeyOutOfRangeOrOffItsEquation) {
  EXPECT_NO_THROW(read<VerifyingKey>(with_bits(theirs("pk"), 8 + 14, digits(kQ - 1, 14))));
  EXPECT_TRUE(
      refused<VerifyingKey>("1 of h is 12289", with_bits(theirs("pk"), 8 + 14, digits(kQ, 14))));
  const std::string sk = theirs("sk");
  const std::size_t small = set.small_bits;
  for (const auto& [name, at, width] : {std::tuple("f", std::size_t{8}, small),
                                        {"g", 8 + set.n * small, small},
                                        {"F", 8 + 2 * set.n * small, 8}}) {
    EXPECT_TRUE(refused<SigningKey>(std::string(name) + " is -",
                                    with_bits(sk, at, '1' + std::string(width - 1, '0'))));
    const std::size_t last = at + width - 1;
    EXPECT_TRUE(refused<SigningKey>("no NTRU key",
                                    with_bits(sk, last, bits_of(sk)[last] == '0' ? "1" : "0")));
  }
}

// Keys of the same ring under a looser cap solve the equation, but are longer than Falcon's.
TEST(LooseNtruKeys, AreRefusedOnTheWayInOrOut) {
  const auto falcon = TrapdoorParams::named("falcon-512");
  Rng rng = Rng::from_seed("loose");
  const auto drawn = [&](double gamma) {
    const TrapdoorParams loose({.degree = 512,
                                .moduli = {kQ},
                                .trapdoor_cap = gamma * std::sqrt(kQ),
                                .family = TrapdoorFamily::ntru});
    return generate_trapdoor(loose, rng).trapdoor;
  };
  const auto bytes_of_key = [](const Trapdoor& trapdoor) {
    const auto [f, g, big_f] = detail::ntru_secret_of(trapdoor);
    return '\x59' + bytes_from(fields(f.to_int64(), 6) + fields(g.to_int64(), 6) +
                               fields(big_f.to_int64(), 8));
  };
  EXPECT_TRUE(refuses<FormatError>("too long for preimages", [&] {
    return from_falcon_bytes<SigningKey>(falcon, bytes_of_key(drawn(2)));
  }));
  const auto between = from_falcon_bytes<SigningKey>(falcon, bytes_of_key(drawn(1.8)));
  EXPECT_TRUE(between.verifying_key().verify("", between.sign("", rng)));
  EXPECT_REFUSED("longer than 1.17", to_falcon_bytes(between));
}

INSTANTIATE_TEST_SUITE_P(Sets, Falcon,
                         testing::Values(Set{"falcon-512", 512, 9, 6, 666, 34034726},
                                         Set{"falcon-1024", 1024, 10, 5, 1280, 70265242}),
                         [](const auto& named) { return std::to_string(named.param.n); });

TEST(FalconFormats, ALongCompactSignatureStaysCompact) {
  const auto params = TrapdoorParams::named("falcon-1024");
  const auto signature = from_falcon_bytes<Signature>(params, sample("falcon-1024/long"));
  EXPECT_TRUE(from_falcon_bytes<VerifyingKey>(params, sample("falcon-1024/pk"))
                  .verify(sample("message"), signature));
  EXPECT_EQ(raw(signature), sample("falcon-1024/long"));
}

TEST(FalconFormats, ServeNoOtherSet) {
  Rng rng = Rng::from_seed("other");
  const auto key = SigningKey::generate(TrapdoorParams::named("ntru-128"), rng);
  EXPECT_REFUSED("ntru-128 has no raw", to_falcon_bytes(key));
  EXPECT_REFUSED("ntru-128 has no raw", to_falcon_bytes(key.verifying_key()));
  EXPECT_REFUSED("ntru-128 has no raw", to_falcon_bytes(key.sign("", rng)));
  EXPECT_REFUSED("ntru-128 has no raw",
                 from_falcon_bytes<VerifyingKey>(key.params(), sample("falcon-512/pk")));
}

}  // namespace
}  // namespace postern::test
