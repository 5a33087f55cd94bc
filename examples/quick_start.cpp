#include <postern/postern.hpp>

int main() {
  auto rng = postern::Rng::from_os();
  const auto params = postern::TrapdoorParams::named("gpv-128");
  const auto [matrix, trapdoor] = postern::generate_trapdoor(params, rng);
  const auto target = postern::sample_uniform(params.ring(), rng);
  const auto x = trapdoor.sample_preimage(target, rng);
  if (matrix * x != target || x.norm() > params.norm_bound()) return 1;

  // A signing key has a trapdoor of its own, since preimages of chosen targets are forgeries.
  const auto key = postern::SigningKey::generate(params, rng);
  const auto signature = key.sign("hello", rng);
  postern::save("hello.sig", signature, {.replace = true});
  return key.verifying_key().verify("hello", signature) ? 0 : 1;
}
