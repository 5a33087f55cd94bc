#include "postern/pke/encryption_sweep.hpp"

#include <algorithm>
#include <cmath>

#include "kit.hpp"
#include "postern/pke/files.hpp"
#include "postern/support/detail/text.hpp"

namespace postern {
namespace {

using detail::concat;

double hundredths(double value) { return std::round(100 * value) / 100; }

void set_facts(const EncryptionParams& params, SweepRow& row) {
  row.set("n", params.ring().degree());
  row.set("modulus_bits", (params.ring().modulus() - 1).bit_length());
  if (const auto& trapdoor = params.trapdoor_params()) row.set("base", trapdoor->gadget().base());
  row.set("rank", detail::setting_of(params).rank());
  row.set("security_bits", hundredths(params.security_bits()));
  row.set("log2_noise", hundredths(std::log2(params.noise_stddev())));
  row.set("log2_failure", hundredths(params.log2_failure()));
}

// A store is left out, since its time is the disk's. Its master key dies with this call.
DecryptionKey timed_key(const EncryptionParams& params, const std::vector<Label>& labels,
                        SweepRow& row) {
  const KeySource source = params.facts().keys;
  if (source == KeySource::receiver)
    return row.time("setup_ms", [&] { return DecryptionKey::generate(params, row.rng()); });
  if (labels.empty())
    throw Error(concat("the `trial` of ", params.name(), " has no key; give it a label for one"));
  const MasterKey master =
      row.time("setup_ms", [&] { return detail::generate_master_key(params, row.rng()); });
  const auto extract = [&](const Label& label) {
    return source == KeySource::store ? detail::derive_identity_key(master, label)
                                      : master.extract(label, row.rng());
  };
  return row.time("extract_ms", [&] {
    DecryptionKey key = extract(labels.front());
    for (const Label& label : std::span(labels).subspan(1)) key = key.combined_with(extract(label));
    return key;
  });
}

// Each axis that the scheme has, with the spec's value.
std::vector<SweepAxis> usual_axes(const EncryptionSpec& spec) {
  std::vector<SweepAxis> axes = {{"security", concat(spec.security_bits)}};
  for (const auto& [name, value] : detail::task_of(spec).options)
    axes.push_back({name, concat(value)});
  if (spec.degree) axes.push_back({"degree", concat(*spec.degree)});
  return axes;
}

}  // namespace

namespace detail {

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
  set_facts(params, row);
  const auto [labels, label] = scheme_of(params).trial(setting_of(params));
  const DecryptionKey key = timed_key(params, labels, row);
  const EncryptionKey& sender = key.encryption_key();
  row.set("public_key_bytes", to_bytes(sender).size());
  row.set("secret_key_bytes", to_bytes(key).size());

  // This also expands the uniform blocks, before anything that uses them is timed.
  const ByteVector message = row.rng().bytes(kMessageBytes);
  const Poly<> phase =
      key.cpa_phase(sender.cpa_encrypt(label, message, row.rng().bytes(kMessageBytes)));
  const double noise = std::log2(measured_noise(phase, message));
  row.set("log2_measured_noise", hundredths(noise));
  if (decode_message(phase) != message)
    throw Error(concat("a ciphertext of ", params.name(),
                       " did not decrypt, with noise of width 2^", noise, " where 2^",
                       std::log2(params.noise_stddev()),
                       " was predicted; check the scheme's `phase` and `noise`"));
  // Loading the key would ask the same.
  if (!scheme_of(params).fits(sender.parts(kInternal), key.material(kInternal)))
    throw Error(concat("the `fits` of ", params.name(), " refuses a key that decrypts, so no such ",
                       "key could be loaded; check the scheme's `fits` or `blocks_for`"));

  const Encapsulation sent =
      row.time("encapsulate_ms", [&, &to = label] { return sender.encapsulate(to, row.rng()); });
  row.set("ciphertext_bytes", to_bytes(sent.ciphertext).size());
  if (row.time("decapsulate_ms", [&] { return key.decapsulate(sent.ciphertext); }) !=
      sent.shared_key)
    throw Error(concat("the KEM of ", params.name(), " rejected a fresh ciphertext; let the ",
                       "scheme's `encrypt` draw only from its coins"));
}

}  // namespace detail

Sweep encryption_sweep(const EncryptionSpec& spec, std::vector<SweepAxis> axes) {
  const detail::SchemeEntry& entry = detail::entry_of(spec.scheme);
  for (const SweepAxis& axis : axes)
    if (axis.name != "security" && axis.name != "degree" && entry.option(axis.name) == nullptr)
      throw ParameterError(concat(entry.facts.name, " cannot be swept over ",
                                  detail::quote(axis.name),
                                  "; choose security, degree or one of its options"));
  for (SweepAxis& axis : usual_axes(spec))
    if (std::ranges::count(axes, axis.name, &SweepAxis::name) == 0) axes.push_back(std::move(axis));

  const auto measure = [spec, axes](SweepRow& row) {
    EncryptionSpec point = spec;
    point.depth.reset();
    for (const SweepAxis& axis : axes) {
      const std::size_t value = row.count(axis.name);
      if (axis.name == "security") {
        point.security_bits = value;
      } else if (axis.name == "degree") {
        point.degree = value;
      } else {
        point.options[axis.name] = value;
      }
    }
    detail::measure_encryption(EncryptionParams(point), row);
  };
  return {entry.facts.name, std::move(axes), detail::encryption_columns(), measure};
}

}  // namespace postern
