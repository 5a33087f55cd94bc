// The NTRU family through the calls that it shares with the gadget's.
#include <gtest/gtest.h>

#include <cmath>

#include "core/lattice/plain.hpp"
#include "helpers/refusal.hpp"
#include "helpers/stored.hpp"
#include "oracle/statistics.hpp"
#include "postern/postern.hpp"

namespace postern::test {
namespace {

using enum TrapdoorFamily;
using testing::HasSubstr;

TrapdoorSpec toy() { return {.degree = 8, .moduli = {12289}, .family = ntru}; }

TEST(NtruParams, HaveTheFiguresOfTheirSets) {
  const struct {
    const char* name;
    double stddev, bound, usvp, forgery, direct;
    std::size_t public_key;
  } sets[] = {{"ntru-128", 151.65, 4998.4, 133.7, 100.7, 128.5, 896},
              {"ntru-256", 163.62, 7626.9, 273.0, 0, 256, 1792},
              {"falcon-512", 165.7366, std::sqrt(34034726), 133.7, 95.8, 121.2, 896},
              {"falcon-1024", 168.3886, std::sqrt(70265242), 273.0, 0, 256, 1792}};
  for (const auto& set : sets) {
    SCOPED_TRACE(set.name);
    const auto params = TrapdoorParams::named(set.name);
    EXPECT_TRUE(params.family() == ntru && params.cols() == 2 && params.name() == set.name);
    EXPECT_NEAR(params.stddev().value(), set.stddev, 0.005);
    EXPECT_NEAR(params.norm_bound(), set.bound, 0.05);
    const SecurityEstimate security = estimate_security(params);
    EXPECT_NEAR(security.lwe.value().usvp, set.usvp, 0.05);
    EXPECT_NEAR(security.forgery_bits, set.forgery, 0.05);
    EXPECT_NEAR(security.direct_forgery_bits.value(), set.direct, 0.05);
    EXPECT_NEAR(security.bits(), set.direct, 0.05);
    EXPECT_EQ(estimate_sizes(params).public_key_bytes, set.public_key);
  }
  EXPECT_NEAR(
      TrapdoorParams({.degree = 1024, .moduli = {1720321}, .family = ntru}).stddev().value(),
      1652.63, 0.005);
  EXPECT_FALSE(estimate_security(TrapdoorParams::named("gpv-128")).direct_forgery_bits);
}

TEST(NtruParams, RefuseWhatTheFamilyLacks) {
  const auto changed = [](const auto& change) {
    TrapdoorSpec spec = toy();
    change(spec);
    return TrapdoorParams(spec);
  };
  EXPECT_REFUSED("2 to 2048", changed([](auto& spec) { spec.degree = 1; }));
  EXPECT_REFUSED("2 to 2048", changed([](auto& spec) { spec.degree = 4096; }));
  for (const auto& moduli :
       std::vector<std::vector<Integer>>{{31}, {1000}, {257, 12289}, {Integer::parse("2^40+15")}})
    EXPECT_REFUSED("one prime over 32", changed([&](auto& spec) { spec.moduli = moduli; }));
  EXPECT_REFUSED("gadget family", changed([](auto& spec) { spec.base = 8; }));
  EXPECT_REFUSED("gadget family", changed([](auto& spec) { spec.rank = 2; }));
  EXPECT_REFUSED("gadget family", changed([](auto& spec) { spec.dropped_digits = 1; }));
  EXPECT_REFUSED("gadget family", changed([](auto& spec) { spec.elliptic = true; }));
  EXPECT_REFUSED("must follow q", changed([](auto& spec) { spec.trapdoor_stddev = Stddev(3.2); }));
  for (const double cap : {110.0, 500.0, std::nan("")})
    EXPECT_REFUSED("sqrt(q) = 110.8", changed([&](auto& spec) { spec.trapdoor_cap = cap; }));
}

TEST(NtruParams, AreChosenForALevel) {
  EXPECT_EQ(choose_params({.family = ntru}).name(), "ntru-128");
  EXPECT_EQ(choose_params({.bits = 256, .family = ntru}).name(), "ntru-256");
  const TrapdoorParams small = choose_params({.bits = 50, .family = ntru});
  EXPECT_TRUE(small.family() == ntru && small.ring().degree() == 256);
  EXPECT_GE(estimate_security(small).bits(), 50);
  EXPECT_TRUE(estimate_security(small).caveats.empty());
  EXPECT_EQ(choose_params({}).family(), gadget);
  EXPECT_REFUSED("gadget family", choose_params({.elliptic = true, .family = ntru}));
}

class NtruTrapdoor : public testing::Test {
 protected:
  Rng rng = Rng::from_seed("ntru");
  const TrapdoorParams params{toy()};
  const Ring& ring = params.ring();
  const Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
  const PublicMatrix& matrix = trapdoor.public_matrix();
  const Poly<> u = sample_uniform(ring, rng);
};

TEST_F(NtruTrapdoor, SamplesSphericalPreimagesByEachMethodAndWidth) {
  const Matrix<> targets = beside(std::vector(4000, u));
  for (const auto method : {PerturbationMethod::slots, PerturbationMethod::sample_pz}) {
    for (const Stddev s : {params.stddev(), Stddev(1000)}) {
      const PreimageSampler sampler = trapdoor.sampler({.stddev = s, .method = method});
      const ShortMatrix x = sampler.sample_preimage(targets, rng);
      EXPECT_TRUE(matrix * x == targets);
      EXPECT_LT(oracle::covariance_score(real_columns(x),
                                         oracle::scaled_identity(16, s.value() * s.value())),
                oracle::kScoreLimit);
      EXPECT_NEAR(sampler.norm_bound(), 1.03 * 4 * s.value(), 0.01);
    }
  }
}

// Noise that served two targets would trace the basis.
TEST_F(NtruTrapdoor, NeverUsesItsNoiseTwice) {
  Perturbation noise = trapdoor.sample_perturbation(rng);
  EXPECT_REFUSED("another key or sampler",
                 trapdoor.sampler({}).sample_preimage(u, std::move(noise), rng));
  // NOLINTBEGIN(bugprone-use-after-move): a refused call leaves it unspent.
  EXPECT_EQ(matrix * trapdoor.sample_preimage(u, std::move(noise), rng), u);
  EXPECT_SPENT("already used", trapdoor.sample_preimage(u, std::move(noise), rng));
  // NOLINTEND(bugprone-use-after-move)

  // Under shared noise, two preimages would be within a rounding of each other: about s / 3.
  const auto replayed = [&](const Trapdoor& key, const Poly<>& target, double s = 1000) {
    Rng again = Rng::from_seed("replayed");
    return key.sampler({.stddev = Stddev(s)}).sample_preimage(target, again);
  };
  EXPECT_EQ(replayed(trapdoor, u), replayed(loaded<Trapdoor>(stored(trapdoor)), u));
  EXPECT_GT((replayed(trapdoor, u) - replayed(trapdoor, u + 1)).norm(), 2000);
  EXPECT_GT((replayed(trapdoor, u) - replayed(trapdoor, u, 1000.001)).norm(), 2000);
}

// The negated basis has the same public key, and under shared noise would trace the basis.
TEST_F(NtruTrapdoor, KeysItsStreamsByItsBasis) {
  const Trapdoor negated = import_trapdoor(params, matrix, -short_basis(trapdoor));
  const auto replayed_salt = [](const Trapdoor& basis) {
    Rng again = Rng::from_seed("replayed");
    return SigningKey(detail::kInternal, basis, {}).sign("message", again).salt();
  };
  EXPECT_EQ(replayed_salt(trapdoor), replayed_salt(loaded<Trapdoor>(stored(trapdoor))));
  EXPECT_NE(replayed_salt(trapdoor), replayed_salt(negated));
  EXPECT_EQ(trapdoor.sampler().precision(), Precision::high);
}

TEST_F(NtruTrapdoor, RefusesWhatNeedsAGadgetAndNamesThatFamily) {
  const Matrix<> b = sample_uniform(ring, 1, 14, rng);
  const Poly<> one = Poly<>::constant(ring, 1);
  EXPECT_REFUSED("tags; choose the gadget family", trapdoor.sample_preimage(u, one, rng));
  EXPECT_REFUSED("tags; choose the gadget family", trapdoor.with_tag(one));
  EXPECT_REFUSED("delegation; choose the gadget family", delegate(trapdoor, b, rng));
  EXPECT_REFUSED("inversion; choose the gadget family", invert_lwe(trapdoor, matrix, 1));
  EXPECT_REFUSED("gadget family", sample_left(trapdoor, b, u, rng));
  EXPECT_REFUSED("gadget family", right_trapdoor(params, b, ShortMatrix(8, 14, 1), one, 1));
  EXPECT_REFUSED("gadget family", BlockTrapdoor({trapdoor}, b));
  EXPECT_REFUSED("gadget family", params.gadget());
  EXPECT_REFUSED("gadget family", trapdoor.sampler({.elliptic = true}));
  EXPECT_REFUSED("gadget family", trapdoor.sampler({.method = PerturbationMethod::cholesky}));
  EXPECT_REFUSED("call short_basis", trapdoor.reveal());
  EXPECT_REFUSED("would leak", trapdoor.sampler({.stddev = Stddev(130)}));
  EXPECT_REFUSED("too wide", trapdoor.sampler({.stddev = Stddev(1e6)}));
}

TEST_F(NtruTrapdoor, IsImportedOnlyWithItsEquationAndItsQuality) {
  const ShortMatrix basis = short_basis(trapdoor);
  EXPECT_EQ(matrix * basis, Matrix<>(ring, 1, 2));
  EXPECT_EQ(basis.entry(0, 1) * basis.entry(1, 0) - basis.entry(0, 0) * basis.entry(1, 1),
            -12289 * ShortMatrix::identity(8, 1));
  EXPECT_EQ(stored(import_trapdoor(params, matrix, basis)), stored(trapdoor));

  for (const std::size_t row : {0, 1})
    for (const std::size_t col : {0, 1}) {
      ShortMatrix changed = basis;
      changed.add_block(row, col, ShortMatrix::identity(8, 1));
      EXPECT_REFUSED("NTRU", import_trapdoor(params, matrix, changed));
    }
  EXPECT_REFUSED("does not belong",
                 import_trapdoor(params, generate_trapdoor(params, rng).matrix, basis));
  EXPECT_REFUSED("[g, G; -f, -F]", import_trapdoor(params, matrix, basis.col_range(0, 1)));
  EXPECT_REFUSED("set trapdoor_cap", import_trapdoor(params, matrix, basis, {.cap = 200}));

  TrapdoorSpec loose = toy();
  loose.trapdoor_cap = 2 * params.trapdoor_cap();
  const auto [other, wide] = generate_trapdoor(TrapdoorParams(loose), rng);
  EXPECT_REFUSED("passes the cap", import_trapdoor(params, other, short_basis(wide)));
}

TEST_F(NtruTrapdoor, HasFilesWithOneEncoding) {
  const SigningKey key = SigningKey::generate(params, rng);
  expect_round_trips(matrix);
  expect_round_trips(key);
  expect_round_trips(key.sign("message", rng));
  expect_one_encoding(params);
  expect_one_encoding(matrix);
  EXPECT_EQ(expect_one_encoding(trapdoor), 0U);
  const std::string json = stored(params, FileForm::json);
  EXPECT_THAT(refusal<TrapdoorParams>(replaced(json, "\"ntru\"", "\"hawk\"")),
              HasSubstr("unknown family"));
  EXPECT_THAT(refusal<TrapdoorParams>(replaced(json, "\"stddev\": 139", "\"stddev\": 138")),
              HasSubstr("cannot hide"));
}

TEST(NtruSignatures, AreSmallAndVerifyAtEveryDegree) {
  Rng rng = Rng::from_seed("signatures");
  std::vector sets = {TrapdoorParams::named("ntru-128"), TrapdoorParams::named("ntru-256")};
  for (std::size_t n = 2; n <= 2048; n *= 4)
    for (const char* q : {"8209", "2^40-87"})
      sets.emplace_back(TrapdoorSpec{.degree = n, .moduli = {Integer::parse(q)}, .family = ntru});
  for (const TrapdoorParams& params : sets) {
    SCOPED_TRACE(params.ring().to_string());
    const SigningKey key = loaded<SigningKey>(stored(SigningKey::generate(params, rng)));
    const auto public_key = loaded<VerifyingKey>(stored(key.verifying_key()));
    PerturbationPool pool(key);
    for (int i = 0; i < 40; ++i) {
      const std::string file =
          stored(i % 2 == 0 ? key.sign("message", rng) : key.sign("message", pool.take(rng), rng));
      EXPECT_LE(file.size(),
                params.name() == "ntru-128" ? 760 : estimate_sizes(params).max_signature_bytes);
      EXPECT_TRUE(public_key.verify("message", loaded<Signature>(file)));
      // In a toy ring, a short x0 comes by chance.
      EXPECT_TRUE(params.ring().degree() < 32 ||
                  !public_key.verify("another", loaded<Signature>(file)));
    }
  }
}

}  // namespace
}  // namespace postern::test
