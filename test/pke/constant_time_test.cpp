// Runs under Valgrind, which reports any branch or address that follows memory marked undefined.
#include <valgrind/memcheck.h>

#include "pke/toys.hpp"
#include "scheme.hpp"

namespace postern::test {
namespace {

using enum EncryptionScheme;

TEST(Decapsulation, FollowsNoSecret) {
  const Label path = Label::path({"x", "y"});
  const Label held = Label::attributes({"a"});
  const Label policy = Label::policy("a or b");
  const struct {
    EncryptionParams params;
    Label key, ciphertext;
  } cases[] = {{EncryptionParams::named("kem-128"), {}, {}},
               {EncryptionParams::named("ibe-128"), Label::identity("x"), Label::identity("x")},
               {toy_params(hibe), path, path},
               {toy_params(hibe), Label::identity("x"), path},
               {toy_params(cp_abe), held, policy},
               {toy_params(kp_abe, 1), policy, held}};
  Rng rng = Rng::from_seed("constant time");
  for (const auto& [params, own, sent] : cases) {
    const DecryptionKey key = key_for(params, own, rng);
    const auto [shared_key, ciphertext] = key.encryption_key().encapsulate(sent, rng);
    const auto x = detail::grid_of(key.material(detail::kInternal).x).all();
    VALGRIND_MAKE_MEM_UNDEFINED(x.data, x.size * x.limbs * sizeof *x.data);

    const auto errors_before = VALGRIND_COUNT_ERRORS;
    const ByteVector result = key.decapsulate(ciphertext);
    EXPECT_EQ(VALGRIND_COUNT_ERRORS, errors_before) << params.name();

    unsigned char undefined_bits = 0;
    ASSERT_EQ(VALGRIND_GET_VBITS(result.data(), &undefined_bits, 1), 1) << "run it under Valgrind";
    EXPECT_NE(undefined_bits, 0) << "the mark did not reach the result";
    VALGRIND_MAKE_MEM_DEFINED(result.data(), result.size());
    EXPECT_EQ(result, shared_key);
  }
}

}  // namespace
}  // namespace postern::test
