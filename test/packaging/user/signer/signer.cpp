#include "signer.hpp"

#include <postern/postern.hpp>

#if POSTERN_VERSION < 10000
#error "this needs postern 1.0.0 or later"
#endif

bool sign_and_verify() {
  auto rng = postern::Rng::from_os();
  const auto key = postern::SigningKey::generate(postern::TrapdoorParams::named("gpv-128"), rng);
  const auto signature = key.sign("hello", rng);
  return key.verifying_key().verify("hello", signature) &&
         !key.verifying_key().verify("goodbye", signature);
}
