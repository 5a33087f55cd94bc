#include "tour.hpp"

namespace tour {
namespace {

using namespace postern;

void gpv(Rng& rng) {
  const Gpv::Params params = TrapdoorParams::named("gpv-128");
  const Gpv::SigningKey key = SigningKey::generate(params, rng);
  const Gpv::VerifyingKey verifier(key.verifying_key().public_matrix());
  CHECK(verifier == key.verifying_key() && verifier.params() == key.params());

  const Gpv::Signature signature = key.sign("hello", rng, "context");
  const Signature::Salt salt = signature.salt();
  CHECK(Signature(signature.params(), salt, signature.tail()) == signature);
  CHECK(verifier.verify("hello", signature, "context") && !verifier.verify("hello", signature));

  Message message = key.begin_message("context");
  message.update("hel").update("lo");
  CHECK(verifier.preimage(message, signature).norm() <= params.norm_bound());
  CHECK(verifier.verify(verifier.begin_message("context").update("hello"), key.sign(message, rng)));
  CHECK(verifier.verify(message, key.sign(message, key.sample_perturbation(rng), rng)));
  CHECK(verifier.verify(message, key.sign("hello", key.sample_perturbation(rng), rng, "context")));
}

void fiat_shamir(Rng& rng) {
  const FiatShamir::Params params = FiatShamirParams::named("bliss-b-1");
  CHECK(params.name() == "bliss-b-1" && FiatShamirParams::names().size() >= 15);
  CHECK(params.degree() == 512 && params.modulus() == 12289 && params.security_bits() < 128);
  CHECK(params.family() == FiatShamir::Family::bliss);
  CHECK(FiatShamirParams::named("glp-1").family() == FiatShamir::Family::glp);
  CHECK(FiatShamirParams::named("ring-tesla-1").family() == FiatShamir::Family::ring_tesla);

  const FiatShamir::SigningKey key = FiatShamirSigningKey::generate(params, rng);
  const FiatShamir::Polynomials numbers = key.verifying_key().polynomials();
  const FiatShamir::VerifyingKey verifier(key.params(), numbers);
  CHECK(verifier == key.verifying_key() && numbers.size() == verifier.params().key_names().size());

  const FiatShamir::Signature signature = key.with_sampler(GaussianMethod::cdt).sign("hello", rng);
  CHECK(FiatShamirSignature(params, signature.polynomials()) == signature);
  CHECK(signature.params() == params && params.signature_names().back() == "c");
  CHECK(verifier.verify("hello", signature) && !verifier.verify("hello", signature, "context"));
  CHECK(verifier.verify(verifier.begin_message("context"),
                        key.sign(key.begin_message("context"), rng)));
}

template <SignatureScheme Scheme>
auto make_key(std::string_view name, Rng& rng) {
  return Scheme::SigningKey::generate(Scheme::Params::named(name), rng);
}

void batches(Rng& rng) {
  const std::vector<std::string> messages{"one", "two"};
  const auto first = make_key<Gpv>("gpv-approx-128", rng);
  CHECK(verify_batch(first.verifying_key(), messages, sign_batch(first, messages, rng)).back());
  const auto second = make_key<FiatShamir>("glp-1", rng);
  CHECK(verify_batch(second.verifying_key(), std::vector{"one", "three"},
                     sign_batch(second, messages, rng)) == std::vector{true, false});
}

}  // namespace

void signatures(Rng& rng) {
  static_assert(std::same_as<SigningKey::Scheme, VerifyingKey::Scheme> &&
                std::same_as<FiatShamirSigningKey::Scheme, FiatShamirVerifyingKey::Scheme>);
  gpv(rng);
  fiat_shamir(rng);
  batches(rng);
}

}  // namespace tour
