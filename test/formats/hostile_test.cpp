// Edited samples, and short files that claim much.
#include "formats/samples.hpp"
#include "helpers/refusal.hpp"
#include "helpers/stored.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/sampling.hpp"

namespace postern::test {
namespace {

using detail::concat;
using testing::HasSubstr;

const SampleSet& sample(std::string_view name) {
  for (const SampleSet& set : sample_sets())
    if (set.folder.filename() == name) return set;
  throw std::runtime_error(concat("there is no sample ", name));
}

template <class T>
std::string json_of(std::string_view set) {
  return stored(*sample(set).find<T>(), FileForm::json);
}

// The field of that name gets a value, and the one that it had becomes an unknown field.
std::string with_field(const std::string& json, std::string_view name, std::string_view value) {
  const std::string key = concat("\"", name, "\": ");
  return replaced(json, key, concat(key, value, ", \"old\": "));
}

TEST(EditedFiles, NoiseHasAFloor) {
  for (const std::string_view set : {"tag-ibe", "hibe", "kp-abe"}) {
    const std::string json = json_of<EncryptionParams>(set);
    for (const std::string_view draws : {"0", "2"})
      EXPECT_THAT(refusal<EncryptionParams>(with_field(json, "noise_draws", draws)),
                  HasSubstr("its blocks need at least"));
  }
  EXPECT_THAT(
      refusal<EncryptionParams>(with_field(json_of<EncryptionParams>("ibe"), "noise_draws", "1")),
      HasSubstr("has no blocks"));
}

TEST(EditedFiles, APolicyMustBeItsCircuit) {
  const auto with_policy = [json = json_of<DecryptionKey>("kp-abe")](std::string_view policy) {
    return refusal<DecryptionKey>(replaced(json, "a and (not b or é)", policy));
  };
  for (const std::string_view same : {"(é | !b) & a", "a and not (b and not é)"})
    EXPECT_EQ(with_policy(same), "accepted");
  for (const std::string_view other : {"a", "a and (b or é)", "a or (not b and é)", "b & (!a | é)"})
    EXPECT_THAT(with_policy(other), HasSubstr("does not belong to its public key and label"));
  EXPECT_THAT(with_policy("a and"), HasSubstr("syntax error"));
}

TEST(EditedFiles, AMatrixWithoutASeedHasADigest) {
  const std::string json = json_of<PublicMatrix>("trapdoor-tagged");
  const std::string edited = replaced(json, "[1, 0]", "[2, 0]");
  EXPECT_THAT(refusal<PublicMatrix>(edited), HasSubstr("does not match the digest"));
  EXPECT_EQ(refusal<PublicMatrix>(replaced(edited, "public_digest", "unknown")), "accepted");
}

// x + q solves the same equation.
TEST(EditedFiles, ASecretMustBeShort) {
  std::string json = json_of<DecryptionKey>("kem-128");
  const std::size_t first = json.find_first_of("-0123456789", json.find("\"x\""));
  json.replace(first, json.find(',', first) - first, concat(std::stoi(json.substr(first)) + 12289));
  EXPECT_THAT(refusal<DecryptionKey>(json), HasSubstr("too long to decrypt"));
}

TEST(EditedFiles, ADelegationHasItsAuthoritysParameters) {
  const std::string json = json_of<DecryptionKey>("hibe");
  const std::size_t start = json.find("\"delegation\"");
  const std::string delegation = replaced(json.substr(start), "public_digest", "unknown");
  EXPECT_EQ(refusal<DecryptionKey>(json.substr(0, start) + delegation), "accepted");
  EXPECT_THAT(refusal<DecryptionKey>(json.substr(0, start) +
                                     with_field(delegation, "squared_norm_bound", "1")),
              HasSubstr("does not belong"));
}

TEST(Limits, ParametersPastThemAreRefused) {
  const std::string json = json_of<TrapdoorParams>("gpv");
  std::string many = "[3";
  for (int i = 0; i < 64; ++i) many += ", 3";
  const struct {
    std::string field, value, cause;
  } cases[] = {
      {"n", "131072", "from 1 to 65536"},
      {"moduli", concat("[", Integer(1) << 1024, "]"), "at most 1024 bits"},
      {"moduli", many + "]", "past the limit of 64"},
      {"rank", "4097", "choose 1 to 4096"},
      {"stddev", "2e77", "2^256"},
      {"base", std::string(1300, '9'), "more than 4096 bits"},
      {"base", std::string(33, '[') + std::string(33, ']'), "limit of 32 levels"},
  };
  for (const auto& [field, value, cause] : cases)
    EXPECT_THAT(refusal<TrapdoorParams>(with_field(json, field, value)), HasSubstr(cause));
}

// Each of these would be under 1 MB in full, and take gigabytes or minutes to load.
TEST(Limits, TallTrapdoorsAreRefusedBeforeTheirCoefficients) {
  const auto statistical = [](std::size_t degree, std::size_t rank) {
    return TrapdoorParams({.degree = degree,
                           .moduli = {Integer(1) << 400},
                           .base = Integer(1) << 200,
                           .rank = rank,
                           .dropped_digits = 1,
                           .construction = Construction::statistical});
  };
  for (const TrapdoorParams& params :
       {statistical(1, 32), statistical(2, 8), statistical(4096, 1)}) {
    const std::string json = stored(params, FileForm::json);
    EXPECT_THAT(refusal<SigningKey>(with_field(json, "kind", "\"signing-key\"")),
                HasSubstr("rows for storing it"));
    EXPECT_THAT(refusal<VerifyingKey>(with_field(json, "kind", "\"verifying-key\"")),
                HasSubstr("rows for storing it"));
  }

  const TrapdoorParams params({.degree = 1, .moduli = {2}});
  const std::string whole =
      string_of(detail::encode("trapdoor", "gpv", FileForm::binary, [&](detail::FieldWriter& out) {
        out.number("seeded", 0);
        detail::Codec<TrapdoorParams>::write(out, params);
        out.number("columns", 30'000);
        detail::write_residues(out, "matrix", Matrix<>(params.ring(), 1, 30'000));
        detail::write_residues(out, "tag", Matrix<>::identity(params.ring(), 1));
        out.real("cap", 2);
        out.real("preimage_stddev", 100);
        out.number("rows", 30'000);
      }));
  EXPECT_THAT(refusal<Trapdoor>(whole), HasSubstr("limit of 4096 rows"));
}

// Trimming both ends after each comment would take minutes.
TEST(Limits, CommentsAndSpaceAreSkippedInOnePass) {
  std::string text;
  for (int i = 0; i < 100'000; ++i) text += "/**/";
  EXPECT_EQ(refusal<Signature>(text + json_of<Signature>("gpv") + std::string(600'000, ' ')),
            "accepted");
}

TEST(Limits, WhatCouldNotBeLoadedIsNotSaved) {
  const TrapdoorParams params({.degree = 2, .moduli = {2}, .rank = 513});
  const PublicMatrix matrix(detail::kInternal, params, detail::Seed{},
                            Matrix<>(params.ring(), 513, 1026));
  EXPECT_REFUSED("limit of 1024 rows", to_bytes(matrix));
}

TEST(Limits, StatisticalKeysWithAWordSizeBaseLoad) {
  const TrapdoorParams params({.degree = 8192,
                               .modulus_bits = 60,
                               .base = Integer(1) << 30,
                               .construction = Construction::statistical});
  const PublicMatrix matrix(detail::kInternal, params, {},
                            beside(detail::expand_seed(params, {}), Matrix<>(params.ring(), 1, 2)));
  EXPECT_TRUE(loaded<PublicMatrix>(stored(matrix)) == matrix);
}

TEST(Limits, TheLargestDocumentedKeysLoad) {
  Rng rng = Rng::from_seed("largest");
  const TrapdoorParams params({.degree = 8192, .modulus_bits = 54, .prime_count = 4});
  const auto key = SigningKey::generate(params, rng);
  EXPECT_TRUE(loaded<SigningKey>(stored(key)).verifying_key() == key.verifying_key());
}

}  // namespace
}  // namespace postern::test
