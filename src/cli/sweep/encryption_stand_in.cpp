#include "sweep/encryption_stand_in.hpp"

#include <algorithm>
#include <cmath>

#include "schemes.hpp"

namespace postern::cli {

std::vector<std::string> encryption_columns() {
  return {"n",
          "modulus_bits",
          "base",
          "rank",
          "security_bits",
          "log2_noise",
          "log2_measured_noise",
          "log2_failure",
          "setup_ms",
          "extract_ms",
          "encapsulate_ms",
          "decapsulate_ms",
          "public_key_bytes",
          "secret_key_bytes",
          "ciphertext_bytes"};
}

void measure_encryption(const EncryptionParams& params, SweepRow& row) {
  using enum EncryptionScheme;
  row.set("n", params.ring().degree());
  row.set("modulus_bits", (params.ring().modulus() - 1).bit_length());
  const auto& trapdoor = params.trapdoor_params();
  if (trapdoor) row.set("base", trapdoor->gadget().base());
  row.set("rank", trapdoor ? trapdoor->rank() : 1);
  row.set("security_bits", rounded_bits(params.security_bits()));
  row.set("log2_noise", rounded_bits(std::log2(params.noise_stddev())));
  row.set("log2_failure", rounded_bits(params.log2_failure()));

  // A name at the full depth, or all the attributes and a policy that asks for the first two.
  Label key_label, ciphertext_label;
  if (const auto& names = params.attributes(); !names.empty()) {
    key_label = Label::attributes(names);
    ciphertext_label = Label::policy(names.size() > 1 ? names[0] + " and " + names[1] : names[0]);
    if (params.scheme() == kp_abe) std::swap(key_label, ciphertext_label);
  } else if (params.scheme() != lpr) {
    const std::size_t levels = std::max<std::size_t>(params.depth(), 1);
    key_label = ciphertext_label = Label::path(std::vector<std::string>(levels, "alice"));
  }

  Rng& rng = row.rng();
  const DecryptionKey key = [&] {
    if (params.scheme() == lpr)
      return row.time("setup_ms", [&] { return DecryptionKey::generate(params, rng); });
    const MasterKey master =
        row.time("setup_ms", [&] { return detail::generate_master_key(params, rng); });
    return row.time("extract_ms", [&] {
      return params.scheme() == gpv_ibe ? detail::derive_identity_key(master, key_label)
                                        : master.extract(key_label, rng);
    });
  }();
  const Encapsulation sent = row.time(
      "encapsulate_ms", [&] { return key.encryption_key().encapsulate(ciphertext_label, rng); });
  if (row.time("decapsulate_ms", [&] { return key.decapsulate(sent.ciphertext); }) !=
      sent.shared_key)
    throw Error("a fresh ciphertext did not decrypt; report this with the parameters");
  row.set("public_key_bytes", to_bytes(key.encryption_key()).size());
  row.set("secret_key_bytes", to_bytes(key).size());
  row.set("ciphertext_bytes", to_bytes(sent.ciphertext).size());
}

bool takes_flag(const std::string& scheme_name, std::string_view flag) {
  if (flag == "--attribute-count") return scheme_name.ends_with("-abe");
  if (flag == "--depth") return scheme_name == "hibe" || scheme_name == "kp-abe";
  return !scheme_name.ends_with("-128");
}

}  // namespace postern::cli
