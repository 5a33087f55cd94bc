// ntru-ibe-128 against its model, on each instruction set.
#include "postern/pke/schemes/ntru_ibe.hpp"

#include <set>

#include "helpers/hex.hpp"
#include "helpers/refusal.hpp"
#include "helpers/stored.hpp"
#include "pke/ntru_model.hpp"
#include "pke/toys.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/trapdoor/short_basis.hpp"

namespace postern::test {
namespace {

using detail::kInternal;
using model::Values;
using testing::HasSubstr;

constexpr std::int64_t kQ = 1'720'321;
constexpr MessageCode kHadamard = MessageCode::hadamard;
const Label kCarol = Label::identity("carol@example.org");
const ByteVector kZeros(32);

Values values_of(const Matrix<>& matrix) { return matrix.centred().to_int64(); }
std::string digest_of(const auto& object) {
  return hex(detail::sha256(to_bytes(object))).substr(0, 16);
}

class NtruIbe : public testing::Test {
 protected:
  static const MasterKey& master() {
    static const MasterKey kMaster = [] {
      Rng seeded = Rng::from_seed("ntru master");
      return detail::generate_master_key(EncryptionParams::named("ntru-ibe-128"), seeded);
    }();
    return kMaster;
  }
  static const PublicParts& parts() { return master().encryption_key().parts(kInternal); }
  static Matrix<> target(const Label& identity) {
    return schemes::GpvIbe().target_for(parts(), identity);
  }
  static Values h() { return values_of(parts().matrix().col_range(1, 1)); }

  // x0 and x1, end to end.
  static Values whole_key(const DecryptionKey& of) {
    const Values x1 = of.material(kInternal).x.to_int64();
    const Values u = values_of(target(of.label()));
    Values x = model::product(h(), x1);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = model::centred(u[i] - x[i], kQ);
    x.insert(x.end(), x1.begin(), x1.end());
    return x;
  }

  Rng rng = Rng::from_seed("ntru ibe");
  const EncryptionParams& params = master().params();
  const Ring& ring = params.ring();
  const EncryptionKey& sender = master().encryption_key();
  const DecryptionKey key = detail::derive_identity_key(master(), kCarol);
  const double s = params.trapdoor_params()->stddev().value();
  const double most_variance = 1.2 * 2048 * s * s;
};

TEST_F(NtruIbe, HasItsFigures) {
  EXPECT_EQ(params, EncryptionParams({.scheme = EncryptionScheme::ntru_ibe}));
  EXPECT_EQ(params.name(), "ntru-ibe-128");
  EXPECT_NEAR(s, 1652.63, 0.005);
  EXPECT_NEAR(params.noise_stddev(), std::hypot(74'790, kQ / 64.0 / std::sqrt(12)), 1);
  EXPECT_NEAR(params.security_bits(), 133.4, 0.06);
  EXPECT_NEAR(estimate_security(*params.trapdoor_params()).lwe->usvp, 273.0, 0.06);
  EXPECT_NEAR(params.log2_failure(), -131.3, 0.06);
  EXPECT_NEAR(params.log2_failure(), std::log2(model::failure_bound(kQ, s)), 1e-9);
  EXPECT_EQ(params.ciphertext_bytes(), 3408);
  EXPECT_EQ(stored(sender.encapsulate(kCarol, rng).ciphertext).size(), 3505);
}

TEST_F(NtruIbe, EncryptsAndDecryptsAsTheModelDoes) {
  const ByteVector message = rng.bytes(32);
  const ByteVector coins = rng.bytes(32);
  const auto noise = [&](std::size_t index) {
    return model::binomial(detail::library_xof("binomial 2", coins, index).bytes(512));
  };
  const Values w = noise(0), e0 = noise(1), e1 = noise(2);
  const Values m = model::encode(model::nibbles(message));
  Values c0 = model::product(w, h());
  Values c1 = model::product(w, values_of(target(kCarol)));
  std::string packed(720, 0);
  for (std::size_t i = 0; i < 1024; ++i) {
    c0[i] = model::centred(c0[i] + e0[i], kQ);
    const std::int64_t sent = i < 64 ? 0 : model::compress(c1[i] + e1[i] + kQ / 2 * m[i], kQ);
    c1[i] = model::centred(model::expand(sent, kQ), kQ);
    for (std::size_t bit = 0, at = 6 * (i - 64); i >= 64 && bit < 6; ++bit, ++at)
      packed[at / 8] = static_cast<char>(packed[at / 8] | (sent >> bit & 1) << at % 8);
  }
  const Ciphertext ciphertext = sender.cpa_encrypt(kCarol, message, coins);
  EXPECT_EQ(values_of(ciphertext.parts()[0].row), c0);
  EXPECT_EQ(values_of(ciphertext.parts()[0].carrier), c1);
  const std::string file = stored(ciphertext);
  EXPECT_TRUE(file.substr(file.size() - kChecksumBytes - 720, 720) == packed);

  Values v = model::product(c0, key.material(kInternal).x.to_int64());
  for (std::size_t i = 0; i < 1024; ++i) v[i] = model::centred(c1[i] - v[i], kQ);
  EXPECT_EQ(values_of(key.cpa_phase(ciphertext)), v);
  EXPECT_EQ(model::decode(v, kQ), model::nibbles(message));
}

// Uniform phases make close contests, and those of few values make ties.
TEST(HadamardCode, DecodesAnyPhaseAsTheModelDoes) {
  Rng rng = Rng::from_seed("phases");
  for (const std::int64_t q :
       {std::int64_t{2}, std::int64_t{7}, kQ, (std::int64_t{1} << 40) - 87}) {
    for (const std::size_t degree : {1024, 2048}) {
      const Ring ring({.degree = degree, .moduli = {q}});
      for (const Poly<>& phase :
           {Poly<>(ring), sample_uniform(ring, rng), sample_uniform(ring, rng)})
        EXPECT_EQ(model::nibbles(decode_message(phase, kHadamard)),
                  model::decode(values_of(phase), q))
            << q;
      const ByteVector message = rng.bytes(32);
      EXPECT_EQ(decode_message(add_message(Poly<>(ring), message, kHadamard), kHadamard), message);
    }
  }
  for (const Ring& ring :
       {Ring({.degree = 512, .moduli = {kQ}}), Ring({.degree = 1024, .modulus_bits = 41}),
        Ring({.degree = 1024, .moduli = {12289, 40961}})}) {
    EXPECT_REFUSED("does not suit the ring", add_message(Poly<>(ring), kZeros, kHadamard));
    EXPECT_REFUSED("does not suit the ring", decode_message(Poly<>(ring), kHadamard));
  }
}

// The failure bound rests on this threshold, of which the roundings take q / 16 + 4.
TEST(HadamardCode, FailsOnlyOnceEightNoisesSumToTwiceTheModulus) {
  const Ring ring({.degree = 1024, .moduli = {kQ}});
  for (const std::size_t sent : {0, 6, 15}) {
    const ByteVector message(32, static_cast<std::byte>(17 * sent));
    for (std::size_t difference = 1; difference < 16; ++difference) {
      const auto decodes = [&](std::int64_t sum) {
        Values noise(1024);
        for (std::size_t j = 1, left = 8; j < 16; ++j) {
          if (model::parity(difference & j) == 0) continue;
          const std::int64_t share = sum / static_cast<std::int64_t>(left--);
          noise[64 * j + 9] = j % 3 == 0 ? share : -share;
          sum -= share;
        }
        return decode_message(add_message(Poly<>(ring, noise), message, kHadamard), kHadamard) ==
               message;
      };
      EXPECT_TRUE(decodes(2 * kQ - 5)) << difference;
      EXPECT_FALSE(decodes(2 * kQ + 5)) << difference;
    }
  }
}

TEST(HadamardCode, RatesAKeyToTheUnit) {
  Rng rng = Rng::from_seed("variances");
  for (const double width : {2.0, 1652.63, 300'000.0}) {
    for (int i = 0; i < 12; ++i) {
      const ShortMatrix x = sample_gaussian(1024, 1 + i % 3, 1, Stddev(width), rng);
      const double lambda = model::largest_variance(x.to_int64());
      EXPECT_TRUE(hadamard_variance_exceeds(x, std::floor(lambda - 0.25))) << width;
      EXPECT_FALSE(hadamard_variance_exceeds(x, std::ceil(lambda + 0.25))) << width;
    }
  }
  EXPECT_TRUE(
      hadamard_variance_exceeds((Integer(1) << 200) * ShortMatrix::identity(1024, 1), 1e15));
  EXPECT_REFUSED("degree 1024", hadamard_variance_exceeds(ShortMatrix(512, 2, 1), 1));
  EXPECT_REFUSED("one column", hadamard_variance_exceeds(ShortMatrix(1024, 1, 2), 1));
  EXPECT_REFUSED("under 2^50", hadamard_variance_exceeds(ShortMatrix(1024, 2, 1), 0x1p50));
}

TEST_F(NtruIbe, IssuesOnlyQuietKeysWithThePredictedNoise) {
  constexpr int kKeys = 40;
  double variance = 0;
  for (int i = 0; i < kKeys; ++i) {
    const DecryptionKey own =
        detail::derive_identity_key(master(), Label::identity(std::to_string(i)));
    EXPECT_LE(model::largest_variance(whole_key(own)), most_variance);
    const ByteVector message = rng.bytes(32);
    const Poly<> phase = own.cpa_phase(sender.cpa_encrypt(own.label(), message, rng.bytes(32)));
    const Values v = values_of(phase), m = model::encode(model::nibbles(message));
    double squares = 0;
    for (std::size_t at = 64; at < 1024; ++at)
      squares += std::pow(model::centred(v[at] - kQ / 2 * m[at], kQ), 2);
    EXPECT_NEAR(measured_noise(phase, message, kHadamard), std::sqrt(squares / 960), 1e-6);
    variance += squares / (960 * kKeys);
  }
  RecordProperty("measured_over_predicted",
                 std::to_string(std::sqrt(variance) / params.noise_stddev()));
  EXPECT_NEAR(std::sqrt(variance) / params.noise_stddev(), 1, 0.02);
}

// Each of these solves its equation, so only Lambda tells them apart.
TEST_F(NtruIbe, LoadsJustThePreimagesThatExtractionWouldKeep) {
  constexpr int kPreimages = 400;
  const Matrix<> u = target(kCarol);
  int kept = 0;
  for (int i = 0; i < kPreimages; ++i) {
    const ShortMatrix x = master().trapdoor(kInternal).sample_preimage(u, rng);
    const bool quiet = model::largest_variance(x.to_int64()) <= most_variance;
    kept += quiet ? 1 : 0;
    EXPECT_THAT(
        refusal<DecryptionKey>(stored(detail::restore_identity_key(master(), kCarol, x.entry(1)))),
        HasSubstr(quiet ? "accepted" : "does not belong"));
  }
  EXPECT_NEAR(kept, 0.88 * kPreimages, 26);  // Four standard errors.

  const ShortMatrix& x1 = key.material(kInternal).x;
  const auto file_of = [&](const Label& label, const ShortMatrix& x) {
    return stored(detail::restore_identity_key(master(), label, x));
  };
  for (const std::string& file :
       {file_of(kCarol, x1 + ShortMatrix::identity(1024, 1)), file_of(kCarol, above(x1, x1)),
        file_of(kCarol, beside(x1, x1)), file_of(Label::identity("dave"), x1)})
    EXPECT_THAT(refusal<DecryptionKey>(file), HasSubstr("does not belong"));
}

TEST_F(NtruIbe, SurvivesEveryForm) {
  const auto [shared_key, ciphertext] = sender.encapsulate(kCarol, rng);
  for (const FileForm form : kForms) {
    EXPECT_EQ(loaded<EncryptionParams>(stored(params, form)), params);
    EXPECT_EQ(loaded<EncryptionKey>(stored(sender, form)), sender);
    EXPECT_EQ(
        stored(detail::derive_identity_key(loaded<MasterKey>(stored(master(), form)), kCarol)),
        stored(key));
    EXPECT_EQ(loaded<DecryptionKey>(stored(key, form))
                  .decapsulate(loaded<Ciphertext>(stored(ciphertext, form))),
              shared_key);
  }
  EXPECT_THROW(key.decapsulate(sender.encapsulate(Label::identity("dave"), rng).ciphertext),
               DecryptionError);
}

// The code corrects each of these changes, and the rounding would hide some.
TEST_F(NtruIbe, RejectsAChangeAnywhereImplicitly) {
  const Encapsulation sent = sender.encapsulate(kCarol, rng);
  std::set<ByteVector> seen{sent.shared_key};
  for (const std::int64_t at : {0, 63, 64, 256, 1023}) {
    for (const bool in_row : {false, true}) {
      auto changed = sent.ciphertext.parts();
      const Poly<> one = Poly<>::monomial(ring, at);
      in_row ? void(changed[0].row += one.matrix()) : void(changed[0].carrier += one);
      EXPECT_TRUE(
          seen.insert(key.decapsulate({params, sender.fingerprint(), kCarol, changed})).second)
          << at;
    }
  }
  const std::string file = stored(sent.ciphertext);
  for (std::size_t bit = 0; bit < 6 * 960; bit += bit < 24 || bit > 5730 ? 1 : 19) {
    std::string changed = file;
    char& byte = changed[file.size() - kChecksumBytes - 720 + bit / 8];
    byte = static_cast<char>(byte ^ 1 << bit % 8);
    const auto other = loaded<Ciphertext>(resealed(changed));
    ASSERT_TRUE(stored(other) == resealed(changed)) << bit;
    ASSERT_TRUE(seen.insert(key.decapsulate(other)).second) << bit;
  }
  std::string json = stored(sent.ciphertext, FileForm::json);
  json.insert(json.find_first_of("0123456789", json.find("\"carrier\"")), "64");
  EXPECT_NE(refusal<Ciphertext>(json), "accepted");
}

// No sampler enters this. If it changes, old files no longer decrypt.
TEST_F(NtruIbe, CiphertextsArePinned) {
  const PublicMatrix a(kInternal, *params.trapdoor_params(), std::nullopt,
                       hash_to_ring(ring, 1, 1, Xof("h")));
  const EncryptionKey fixed(detail::Handle<PublicParts>::make(kInternal, params, detail::Seed{}, a,
                                                              PublicParts::MakeY()));
  const ByteVector message = Xof("message").bytes(32);
  EXPECT_EQ(digest_of(fixed.cpa_encrypt(kCarol, message, kZeros)), "33a3b54e7783bd82");
}

// The negated basis has the same public key, and would give an identity a second key.
TEST_F(NtruIbe, RefusesAMasterKeyWithAnotherBasis) {
  const Trapdoor& trapdoor = master().trapdoor(detail::kInternal);
  const MasterKey negated(
      detail::kInternal, master().encryption_key(),
      import_trapdoor(trapdoor.params(), trapdoor.public_matrix(), -short_basis(trapdoor)),
      master().secret(detail::kInternal));
  const std::string right = stored(master(), FileForm::json);
  const std::string other = stored(negated, FileForm::json);
  const std::string edited =
      other.substr(0, other.find("secret_digest")) + right.substr(right.find("secret_digest"));
  EXPECT_THAT(refusal<MasterKey>(edited), testing::HasSubstr("does not match its digest"));
}

// If this changes, so does every identity key: raise kSamplerVersion. One in eight of these takes
// a second preimage.
TEST_F(NtruIbe, KeysArePinned) {
  Xof all("keys");
  for (int i = 0; i < 64; ++i)
    all.add(to_bytes(detail::derive_identity_key(master(), Label::identity(std::to_string(i)))));
  EXPECT_EQ(hex(all.bytes(8)), "baa61a73435d0568");
}

}  // namespace
}  // namespace postern::test
