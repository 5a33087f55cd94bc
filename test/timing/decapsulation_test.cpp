#include "kit.hpp"
#include "pke/toys.hpp"
#include "pke/users_schemes.hpp"
#include "postern/lattice/sampling.hpp"
#include "timing/secrets.hpp"

namespace postern::test {
namespace {

using enum EncryptionScheme;
using detail::kInternal;

class Decapsulation : public FollowsNoSecret {
 protected:
  static void check(const EncryptionParams& params, const Label& own, const Label& sent) {
    SCOPED_TRACE(params.name());
    Rng rng = Rng::from_seed("decapsulation");
    const DecryptionKey key = key_for(params, own, rng);
    const auto [shared_key, valid] = key.encryption_key().encapsulate(sent, rng);
    std::vector<CpaCiphertext> parts = valid.parts();
    parts.back().row = -parts.back().row;
    const Ciphertext changed(params, valid.key_fingerprint(), valid.label(), parts);

    const auto decapsulate = [&](const Ciphertext& ciphertext) {
      ByteVector result = key.decapsulate(ciphertext);
      reveal(result);
      return result;
    };
    // The rejection secret is marked second, so that the first result shows that x is followed.
    mark_secret(raw(detail::grid_of(key.material(kInternal).x)));
    EXPECT_EQ(decapsulate(valid), shared_key);
    mark_secret(key.rejection_secret(kInternal).bytes);
    EXPECT_NE(decapsulate(changed), shared_key);
  }
};

TEST_F(Decapsulation, Lpr) { check(EncryptionParams::named("kem-128"), {}, {}); }

TEST_F(Decapsulation, Ibe) {
  check(EncryptionParams::named("ibe-128"), Label::identity("x"), Label::identity("x"));
}

TEST_F(Decapsulation, NtruIbe) {
  check(EncryptionParams::named("ntru-ibe-128"), Label::identity("x"), Label::identity("x"));
}

// Extraction runs this on each preimage.
TEST_F(Decapsulation, NtruIbeRatesAKeyInSecret) {
  Rng rng = Rng::from_seed("variance");
  const ShortMatrix x = sample_gaussian(1024, 2, 1, Stddev(1650), rng);
  const double mean = x.squared_norm().to_double();
  mark_secret(raw(detail::grid_of(x)));
  EXPECT_TRUE(hadamard_variance_exceeds(x, 1.001 * mean));
  EXPECT_FALSE(hadamard_variance_exceeds(x, 2 * mean));
}

TEST_F(Decapsulation, Hibe) {
  const Label path = Label::path({"x", "y"});
  check(toy_params(hibe), path, path);
  check(toy_params(hibe), Label::identity("x"), path);
}

TEST_F(Decapsulation, Abe) {
  const Label held = Label::attributes({"a"});
  const Label policy = Label::policy("a or b");
  check(toy_params(cp_abe), held, policy);
  check(toy_params(kp_abe, 1), policy, held);
}

TEST_F(Decapsulation, OutsideSchemes) {
  check(EncryptionParams(levels_spec()), Label::of("x", 1), Label::of("x", 1));
  check(EncryptionParams(module_kem_spec()), {}, {});
}

}  // namespace
}  // namespace postern::test
