// Elliptic parameter sets, exact and with a truncated gadget.
#include <gtest/gtest.h>

#include <cmath>

#include "core/lattice/plain.hpp"
#include "helpers/refusal.hpp"
#include "helpers/stored.hpp"
#include "oracle/statistics.hpp"
#include "postern/postern.hpp"

namespace postern::test {
namespace {

using enum PerturbationMethod;
using oracle::kScoreLimit;
using testing::HasSubstr;

const TrapdoorSpec kToy{
    .degree = 8, .modulus_bits = 30, .base = 64, .dropped_digits = 2, .elliptic = true};

TrapdoorParams with_tag_bound(TrapdoorSpec spec, double bound) {
  spec.tag_bound = bound;
  return TrapdoorParams(spec);
}

// Each block over its width must be spherical.
double sphere_score(const TrapdoorParams& params, const ShortMatrix& x) {
  const std::size_t size = x.rows() * x.degree();
  std::vector<double> samples = real_columns(x);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::size_t row = i % size / x.degree();
    samples[i] /= row >= params.trapdoor_rows() ? params.bottom_stddev().value()
                  : row >= params.rank()
                      ? params.stddev().value()
                      : std::hypot(params.stddev().value(), params.error_stddev());
  }
  return oracle::covariance_score(samples, oracle::scaled_identity(size, 1));
}

Matrix<> repeated(const Matrix<>& column, std::size_t count) {
  return beside(std::vector(count, column));
}

// The target that an approximate trapdoor could not answer: the same one, again and again.
TEST(TruncatedGadget, HidesTheTrapdoorAndTheTagOnOneChosenTarget) {
  const std::pair<const char*, TrapdoorSpec> cases[] = {
      {"one digit", {.degree = 4, .moduli = {61}, .base = 4, .dropped_digits = 1}},
      {"base 2", {.degree = 4, .moduli = {61}, .dropped_digits = 4}},
      {"rank 2", {.degree = 2, .moduli = {1000}, .base = 10, .rank = 2, .dropped_digits = 2}},
      {"n = 1", {.degree = 1, .moduli = {251}, .base = 3, .rank = 2, .dropped_digits = 3}},
      {"wider than q", {.degree = 4, .moduli = {4093}, .base = 8, .dropped_digits = 3}},
      {"two limbs", {.degree = 2, .modulus_bits = 100, .base = 1 << 20, .dropped_digits = 4}},
  };
  for (auto [name, spec] : cases) {
    spec.elliptic = true;
    const TrapdoorParams params = with_tag_bound(spec, 3);
    const Ring& ring = params.ring();
    Rng rng = Rng::from_seed(name);
    const auto [matrix, trapdoor] = generate_trapdoor(params, rng);
    std::vector<Integer> coefficients(ring.degree());
    coefficients.back() = 1;
    coefficients.front() += ring.degree() == 1 ? 1 : 2;
    Poly<> h(ring, coefficients);
    if (!try_inverse(h)) h = Poly<>::constant(ring, 3);
    const Trapdoor tagged = trapdoor.with_tag(h * Matrix<>::identity(ring, params.rank()));
    const Matrix<> u = repeated(sample_uniform(ring, params.rank(), 1, rng), 4000);
    for (const PerturbationMethod method : {slots, sample_pz, cholesky}) {
      SCOPED_TRACE(testing::Message() << name << ", method " << static_cast<int>(method));
      const PreimageSampler sampler = trapdoor.sampler({.method = method});
      const ShortMatrix plain = sampler.sample_preimage(u, rng);
      const ShortMatrix fresh = sampler.sample_preimage(u, h, rng);
      const ShortMatrix kept = tagged.sampler({.method = method}).sample_preimage(u, rng);
      EXPECT_TRUE(matrix * plain == u);
      EXPECT_TRUE(tagged.public_matrix() * fresh == u && tagged.public_matrix() * kept == u);
      for (const ShortMatrix* x : {&plain, &fresh, &kept})
        EXPECT_LT(sphere_score(params, *x), kScoreLimit);
    }
  }
}

TEST(TruncatedGadget, DrawsPerturbationsBeforeTheTagIsKnown) {
  Rng rng = Rng::from_seed("offline");
  const TrapdoorParams params = with_tag_bound(kToy, 2);
  const Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
  const Poly<> u = sample_uniform(params.ring(), rng);
  const Poly<> h(params.ring(), {1, 0, 0, 1, 0, 0, 0, 0});
  const ShortMatrix x = trapdoor.sample_preimage(u, h, trapdoor.sample_perturbation(rng), rng);
  EXPECT_EQ(trapdoor.with_tag(h).public_matrix() * x, u);
}

// Two answers with one p differ by W (z - z'), which gives T.
TEST(TruncatedGadget, AnswersAReplayAlikeOrWithAnotherPerturbation) {
  Rng rng = Rng::from_seed("replay");
  const TrapdoorParams params = with_tag_bound(
      {.degree = 64, .moduli = {1 << 24}, .base = 16, .dropped_digits = 4, .elliptic = true}, 129);
  const auto [matrix, trapdoor] = generate_trapdoor(params, rng);
  const Poly<> u = sample_uniform(params.ring(), rng);
  const auto replayed = [&](const Trapdoor& key) {
    Rng again = Rng::from_seed("replayed");
    return key.sample_preimage(u, again);
  };
  const auto tagged = [&](int h) { return trapdoor.with_tag(Poly<>::constant(params.ring(), h)); };
  for (const int h : {1, -1})
    EXPECT_EQ(replayed(tagged(h)), replayed(loaded<Trapdoor>(stored(tagged(h))))) << h;
  EXPECT_EQ(replayed(tagged(1)), replayed(import_trapdoor(params, matrix, trapdoor.reveal())));

  // These differ by q / b^l, and so have one matrix.
  ASSERT_EQ(tagged(129).public_matrix(), tagged(-127).public_matrix());
  const ShortMatrix gap = replayed(tagged(129)) - replayed(tagged(-127));
  EXPECT_NE(gap.entry(1), trapdoor.reveal().row_range(1, 1) * gap.row_range(2, 2));
}

TEST(TruncatedGadget, TakesATagOnlyWithinItsBound) {
  Rng rng = Rng::from_seed("bound");
  const TrapdoorParams params(kToy);
  const Ring& ring = params.ring();
  const Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
  const Poly<> u = sample_uniform(ring, rng);
  const Poly<> monomial(ring, {0, 0, -1, 0, 0, 0, 0, 0});
  EXPECT_EQ(
      trapdoor.with_tag(monomial).public_matrix() * trapdoor.sample_preimage(u, monomial, rng), u);
  EXPECT_REFUSED("larger tag_bound", trapdoor.sample_preimage(u, monomial + 1, rng));
  EXPECT_REFUSED("larger tag_bound", trapdoor.sample_preimage(u, u, rng));
  EXPECT_REFUSED("larger tag_bound", trapdoor.with_tag(monomial + 1));
  EXPECT_REFUSED("choose 1 to", with_tag_bound(kToy, 0.5));
  EXPECT_REFUSED("choose 1 to", with_tag_bound(kToy, std::nan("")));
  EXPECT_REFUSED("only for a truncated", with_tag_bound({.degree = 8, .modulus_bits = 30}, 2));
}

TEST(TruncatedGadget, HasAMatrixWithoutTheDroppedDigits) {
  const TrapdoorParams params({.degree = 8,
                               .moduli = {370673},
                               .base = 13,
                               .rank = 2,
                               .dropped_digits = 2,
                               .elliptic = true});
  const Matrix<> row = params.gadget().matrix().col_range(2, 3);
  EXPECT_EQ(params.gadget_matrix(), block_diagonal(row, row));
  Rng rng = Rng::from_seed("gadget matrix");
  const auto [a, trapdoor] = generate_trapdoor(params, rng);
  EXPECT_EQ(a * trapdoor.reveal_whole(), params.gadget_matrix());

  const TrapdoorParams whole({.degree = 8, .moduli = {17, 97}, .base = 4, .rank = 2});
  EXPECT_EQ(whole.gadget_matrix(), whole.gadget().matrix(2));
  EXPECT_REFUSED("no gadget", TrapdoorParams::named("ntru-128").gadget_matrix());
}

TEST(EllipticParams, HaveTheWidthsOfTheFormulas) {
  const TrapdoorParams exact({.degree = 1024,
                              .moduli = {1417217},
                              .base = 17,
                              .trapdoor_stddev = Stddev(1),
                              .elliptic = true});
  EXPECT_NEAR(exact.stddev().value(), 7013, 0.5);
  EXPECT_NEAR(exact.bottom_stddev().value(), 48.9, 0.05);
  EXPECT_NEAR(estimate_security(exact).key_recovery_bits, 135.8, 0.05);
  EXPECT_NEAR(estimate_security(exact).forgery_bits, 164.4, 0.05);
  EXPECT_EQ(estimate_sizes(exact).signature_bytes, 6839U);

  const TrapdoorParams truncated({.degree = 1024,
                                  .moduli = {3198977},
                                  .base = 20,
                                  .dropped_digits = 3,
                                  .trapdoor_stddev = Stddev(1.4),
                                  .elliptic = true});
  EXPECT_NEAR(truncated.stddev().value(), 9508, 0.5);
  EXPECT_NEAR(truncated.norm_bound(), 739'638, 1);
  EXPECT_NEAR(estimate_security(truncated).forgery_bits, 152.7, 0.05);
  EXPECT_NEAR(static_cast<double>(estimate_sizes(truncated).signature_bytes), 4011, 1);
}

TEST(EllipticParams, AreChosenForSmallSignatures) {
  for (const auto& [approximate, most] : {std::pair(false, 7150U), std::pair(true, 4250U)}) {
    const TrapdoorParams params = choose_params({.approximate = approximate, .elliptic = true});
    EXPECT_TRUE(params.is_elliptic() && (params.dropped_digits() != 0) == approximate);
    EXPECT_GE(estimate_security(params).bits(), 128);
    Rng rng = Rng::from_seed("chosen");
    const SigningKey key = loaded<SigningKey>(stored(SigningKey::generate(params, rng)));
    for (int i = 0; i < 50; ++i) {
      const std::string file = stored(key.sign("message", rng));
      EXPECT_LE(file.size(), most);
      EXPECT_TRUE(key.verifying_key().verify("message", loaded<Signature>(file)));
      EXPECT_FALSE(key.verifying_key().verify("another", loaded<Signature>(file)));
    }
  }
  // A smaller named set would take only hashed targets.
  EXPECT_TRUE(choose_params({.bits = 256, .approximate = true, .elliptic = true}).is_elliptic());
}

// A valid signature may spend its whole norm on either block.
TEST(EllipticParams, BoundTheLongestSignature) {
  const TrapdoorParams params(kToy);
  const std::size_t rows = params.cols() - 1;
  for (const auto& [first, count] : {std::pair(0U, 8U), std::pair(8U, 24U), std::pair(0U, 32U)}) {
    std::vector<Integer> values(rows * 8);
    std::fill_n(values.begin() + first, count,
                Integer::from_double(params.norm_bound() / std::sqrt(count)));
    EXPECT_LE(stored(Signature(params, {}, ShortMatrix(8, rows, 1, values))).size(),
              estimate_sizes(params).max_signature_bytes);
  }
}

TEST(EllipticParams, TravelWithTheirKeysAndAreChecked) {
  TrapdoorSpec spherical = kToy;
  spherical.elliptic = false;
  const TrapdoorParams params = with_tag_bound(kToy, 2);
  EXPECT_TRUE(params != TrapdoorParams(kToy) && params != TrapdoorParams(spherical));
  Rng rng = Rng::from_seed("files");
  const Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
  const SigningKey key = SigningKey::generate(params, rng);
  expect_round_trips(params);
  expect_round_trips(trapdoor.with_tag(Poly<>::constant(params.ring(), 2)));
  expect_round_trips(key.sign("message", rng));
  expect_one_encoding(params);
  EXPECT_EQ(loaded<Trapdoor>(stored(trapdoor)).sampler().bottom_stddev(), params.bottom_stddev());

  const std::string json = stored(params, FileForm::json);
  const auto edited = [&](const std::string& field, const std::string& value) {
    const std::size_t at = json.find(':', json.find('"' + field + '"')) + 1;
    return refusal<TrapdoorParams>(
        std::string(json).replace(at, json.find_first_of(",\n", at) - at, value));
  };
  EXPECT_THAT(edited("bottom_stddev", "120"), HasSubstr("would leak"));
  EXPECT_THAT(edited("bottom_stddev", "150"), HasSubstr("cannot hide a trapdoor"));
  EXPECT_THAT(edited("bottom_stddev", "1e9"), HasSubstr("cannot hide a trapdoor"));
  EXPECT_THAT(edited("error_stddev", "100"), HasSubstr("cannot hide 2 dropped digits"));
  EXPECT_THAT(edited("tag_bound", "3"), HasSubstr("cannot hide 2 dropped digits"));
}

TEST(EllipticParams, ImportATrapdoorAtTheirOwnWidths) {
  Rng rng = Rng::from_seed("import");
  const TrapdoorParams params(kToy);
  const auto [matrix, trapdoor] = generate_trapdoor(params, rng);
  const Trapdoor wider =
      import_trapdoor(params, matrix, trapdoor.reveal(), {.cap = 2 * trapdoor.cap()});
  EXPECT_NEAR(wider.stddev().value() / params.stddev().value(), 2, 1e-3);
  EXPECT_EQ(wider.sampler().bottom_stddev(), params.bottom_stddev());
  const Poly<> u = sample_uniform(params.ring(), rng);
  EXPECT_EQ(matrix * wider.sample_preimage(u, rng), u);
  EXPECT_REFUSED("does not belong", import_trapdoor(params, matrix, -trapdoor.reveal()));
  EXPECT_REFUSED("dense", import_trapdoor(params, matrix, trapdoor.reveal_whole()));
}

TEST(EllipticParams, RefuseWhatNeedsOneWidthOrEveryDigit) {
  Rng rng = Rng::from_seed("refusals");
  for (const std::size_t dropped : {0, 2}) {
    TrapdoorSpec spec = kToy;
    spec.dropped_digits = dropped;
    const TrapdoorParams params(spec);
    const auto [matrix, trapdoor] = generate_trapdoor(params, rng);
    const Matrix<> b = sample_uniform(params.ring(), 1, 5, rng);
    EXPECT_REFUSED("gpv-128", delegate(trapdoor, b, rng));
    EXPECT_REFUSED("gpv-128", sample_left(trapdoor, b, b.col_range(0, 1), rng));
    EXPECT_REFUSED("gpv-128", BlockTrapdoor({trapdoor}, b));
    EXPECT_REFUSED("would leak", trapdoor.sampler({.stddev = Stddev(params.stddev().value() - 1)}));
    if (dropped == 0) continue;
    EXPECT_REFUSED("drops 2 digits", invert_lwe(trapdoor, matrix, 1));
    EXPECT_REFUSED("drops 2 digits", short_basis(trapdoor));
  }
}

}  // namespace
}  // namespace postern::test
