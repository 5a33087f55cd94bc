#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "packing.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/signature/falcon.hpp"
#include "postern/signature/fiat_shamir.hpp"
#include "postern/signature/files.hpp"
#include "postern/signature/gpv.hpp"
#include "postern/support/detail/declassify.hpp"
#include "postern/trapdoor/extension.hpp"
#include "timing/secrets.hpp"

namespace postern::test {
namespace {

using detail::kInternal;

RawBytes response_of(const Signature& signature) { return raw(detail::grid_of(signature.tail())); }
RawBytes response_of(const FiatShamirSignature& signature) {
  return raw(signature.values(kInternal));
}

// Signing mixes the key into its coins, so they are secret whatever the caller's generator is.
class Signing : public FollowsNoSecret {
 protected:
  template <class Key>
  static void check(const Key& key, const typename Key::Scheme::Signature& signature) {
    reveal(response_of(signature));
    EXPECT_TRUE(key.verifying_key().verify("message", signature));
  }

  void check_gpv(const SigningKey& key) {
    check(key, key.sign("message", open));
    check(key, key.sign("message", key.sample_perturbation(rng), rng));
  }
  void check_gpv(const TrapdoorParams& params) { check_gpv(SigningKey::generate(params, rng)); }

  void check_fiat_shamir(const std::string& name, int signatures) {
    SCOPED_TRACE(name);
    const auto key = FiatShamirSigningKey::generate(FiatShamirParams::named(name), rng);
    for (int i = 0; i < signatures; ++i) check(key, key.sign("message", open));
  }

  // The C interface unpacks its key for every signature. Only a seed or a digest is open.
  template <class Scheme>
  void check_packed(std::string_view name, std::size_t open_at_start, std::size_t open_at_end) {
    SCOPED_TRACE(name);
    const detail::Packing<Scheme> packing(*detail::find_crypto_sign_set(name));
    const ByteVector packed = packing.pack(Scheme::SigningKey::generate(packing.params(), open));
    mark_secret(raw(packed).first(packed.size() - open_at_end).subspan(open_at_start));
    const auto key = packing.unpack_signing_key(packed);
    check(key, key.sign("message", open));
  }

  // A gadget's key starts with its seed, and Falcon's with its header.
  void check_packed_gpv(std::string_view name) {
    if (name.starts_with("falcon")) return check_packed<detail::Falcon>(name, 1, 0);
    check_packed<Gpv>(name, name.starts_with("gpv") ? 32 : 0, 0);
  }

  Rng rng = secret_rng("signing");
  Rng open = Rng::from_seed("open");
};

TEST_F(Signing, Gpv) {
  check_gpv(TrapdoorParams::named("gpv-128"));
  // Norms that outgrow a word, and a set so small that some preimages are too long.
  check_gpv(TrapdoorParams({.degree = 64, .modulus_bits = 60, .base = 1 << 30}));
  for (int i = 0; i < 8; ++i)
    check_gpv(TrapdoorParams({.degree = 2, .modulus_bits = 24, .base = 64}));
}

TEST_F(Signing, SlowGpvInEverySet) {
  for (const std::string& name : TrapdoorParams::names()) {
    check_gpv(TrapdoorParams::named(name));
    check_packed_gpv(name);
  }
}

TEST_F(Signing, EllipticAndTruncated) {
  for (const std::size_t dropped : {0, 2})
    check_gpv(TrapdoorParams({.degree = 64,
                              .modulus_bits = 24,
                              .base = 8,
                              .dropped_digits = dropped,
                              .elliptic = true}));
}

TEST_F(Signing, APreimageUnderAFreshTagOfATruncatedGadget) {
  const TrapdoorParams params({.degree = 64,
                               .modulus_bits = 24,
                               .base = 8,
                               .dropped_digits = 2,
                               .elliptic = true,
                               .tag_bound = 3});
  const Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
  const Poly<> tag = Poly<>::monomial(params.ring(), 3) + 2;
  const Poly<> target = sample_uniform(params.ring(), open);
  const ShortMatrix x = trapdoor.sampler().sample_preimage(target, tag, rng);
  reveal(raw(detail::grid_of(x)));
  EXPECT_TRUE(trapdoor.with_tag(tag).public_matrix() * x == target);
}

// Solve takes variable time, and declassifies its own copies of f and g.
TEST_F(Signing, NtruByBothMethods) {
  for (const TrapdoorParams& params :
       {TrapdoorParams({.degree = 64, .moduli = {12289}, .family = TrapdoorFamily::ntru}),
        TrapdoorParams::named("falcon-512")}) {
    const SigningKey key = SigningKey::generate(params, rng);
    check_gpv(key);
    check_gpv(key.with_sampler({.method = PerturbationMethod::sample_pz}));
  }
}

TEST_F(Signing, WithAnImportedFalconKey) {
  for (const std::string name : {"falcon-512", "falcon-1024"}) {
    std::ifstream file(POSTERN_TEST_DATA "/falcon/" + name + "/sk", std::ios::binary);
    const std::string sk(std::istreambuf_iterator<char>(file), {});
    mark_secret(raw(sk).subspan(1));
    const auto key = from_falcon_bytes<SigningKey>(TrapdoorParams::named(name), sk);
    check_gpv(key);
    reveal(raw(to_falcon_bytes(key)));
  }
}

// Decoding a file follows its secret, so the mark goes on between that and the rest of loading.
TEST_F(Signing, GpvWithALoadedKey) {
  const TrapdoorParams params({.degree = 64, .modulus_bits = 24, .base = 8});
  const SigningKey saved = SigningKey::generate(params, open);
  const Trapdoor& trapdoor = saved.trapdoor(kInternal);
  auto decoded = from_bytes<ShortMatrix>(to_bytes(trapdoor.reveal()));
  mark_secret(raw(detail::grid_of(decoded)));
  mark_secret(saved.secret(kInternal).bytes);
  check_gpv({kInternal,
             detail::rebuild_trapdoor(params, trapdoor.public_matrix().seed(kInternal).value(),
                                      std::move(decoded)),
             saved.secret(kInternal)});
}

// Memcheck cannot see this one: the bound was measured before the mark went on.
TEST_F(Signing, ALoadedTrapdoorHasTheBoundOfAGeneratedOne) {
  const TrapdoorParams params({.degree = 16, .modulus_bits = 24, .base = 8});
  const auto bound_of = [](const Trapdoor& trapdoor) { return trapdoor.reveal().bound(kInternal); };
  for (int i = 0; i < 8; ++i) {
    const auto [matrix, trapdoor] = generate_trapdoor(params, open);
    const auto loaded = from_bytes<Trapdoor>(to_bytes(trapdoor));
    EXPECT_EQ(bound_of(loaded), bound_of(trapdoor));
    const auto measured = from_bytes<ShortMatrix>(to_bytes(trapdoor.reveal()));
    EXPECT_EQ(bound_of(import_trapdoor(params, matrix.matrix(), measured)), bound_of(trapdoor));
  }
}

TEST_F(Signing, ATrapdoorThatIsNotGaussianHasItsCapForABound) {
  const TrapdoorParams params({.degree = 256, .modulus_bits = 30, .base = 1 << 15});
  const Ring& ring = params.ring();
  std::vector<std::int64_t> r(2 * ring.degree());
  r[5] = -90;
  const Trapdoor trapdoor =
      right_trapdoor(params, sample_uniform(ring, 1, 1, open), {ring.degree(), 1, 2, r},
                     Matrix<>::identity(ring, 1), 100);
  EXPECT_EQ(trapdoor.reveal().bound(kInternal), 100);
  EXPECT_EQ(trapdoor.reveal().infinity_norm(), 90);
}

TEST_F(Signing, ComparesTheNormExactly) {
  const Ring ring({.degree = 128, .moduli = {12289}});
  for (const double stddev : {3.0, 0x1p26, 0x1p55, 0x1p100, 0x1p175}) {
    const ShortMatrix x = sample_gaussian(ring.degree(), 1, 1, Stddev(stddev), open);
    Integer norm;
    for (const Integer& value : x.coefficients(0)) norm += value * value;
    mark_secret(raw(detail::grid_of(x)));
    for (const Integer& limit : {Integer(0), norm - 1, norm, norm + 1, norm << 500})
      EXPECT_EQ(detail::declassified(x.squared_norm_exceeds(limit)), norm > limit);
  }
}

TEST_F(Signing, FiatShamirInEachFamily) {
  for (const char* name : {"glp-1", "bliss-0", "bliss-b-1", "ring-tesla-2"})
    check_fiat_shamir(name, 2);
}

TEST_F(Signing, WithAPackedKey) {
  for (const char* name : {"gpv-128", "ntru-128", "falcon-512"}) check_packed_gpv(name);
  for (const char* name : {"glp-1", "bliss-b-1", "ring-tesla-2"})
    check_packed<FiatShamir>(name, 0, 32);
}

TEST_F(Signing, SlowFiatShamirInEverySet) {
  for (const std::string& name : FiatShamirParams::names()) {
    check_fiat_shamir(name, 10);
    check_packed<FiatShamir>(name, 0, 32);
  }
}

}  // namespace
}  // namespace postern::test
