// Signing in two steps, in pieces, and in batches.
#include <algorithm>
#include <postern/postern.hpp>
#include <string>
#include <vector>

using namespace postern;

int main() {
  auto rng = Rng::from_os();
  const auto key = SigningKey::generate(TrapdoorParams::named("gpv-approx-128"), rng);
  const VerifyingKey& verifier = key.verifying_key();

  // Half of the work needs no message, and can be done while the signer is idle.
  PerturbationPool pool(key);
  pool.fill(8, rng);
  Message message = key.begin_message("invoices");
  message.update("first part, ").update("second part");
  const Signature signature = key.sign(message, pool.take(rng), rng);
  if (!verifier.verify("first part, second part", signature, "invoices")) return 1;
  if (verifier.verify("first part, second part", signature, "receipts")) return 1;

  const std::vector<std::string> messages = {"one", "two", "three", "four"};
  const std::vector<bool> verdicts =
      verify_batch(verifier, messages, sign_batch(key, messages, rng));
  return std::ranges::count(verdicts, true) == 4 ? 0 : 1;
}
