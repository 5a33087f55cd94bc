#include "postern/pke/encryption_sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kit.hpp"
#include "postern/pke/files.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/axes.hpp"
#include "postern/sweep/detail/cell_text.hpp"
#include "postern/sweep/detail/plan.hpp"
#include "postern/sweep/detail/row_layout.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::rounded_bits;

void set_facts(const EncryptionParams& params, SweepRow& row) {
  row.set("n", params.ring().degree());
  row.set("modulus_bits", (params.ring().modulus() - 1).bit_length());
  if (const auto& trapdoor = params.trapdoor_params(); trapdoor && !detail::is_ntru(*trapdoor))
    row.set("base", trapdoor->gadget().base());
  row.set("rank", detail::setting_of(params).rank());
  row.set("security_bits", rounded_bits(params.security_bits()));
  row.set("log2_noise", rounded_bits(std::log2(params.noise_stddev())));
}

// For a fault of the scheme itself, which ends the sweep: no other point would do better.
auto for_any_point(const auto& step) {
  try {
    return step();
  } catch (const ParameterError& fault) {
    throw Error(fault.what());
  }
}

// Of one ciphertext, or of several if it seems too wide, as a short e can by chance.
double noise_on(const DecryptionKey& key, const Label& label, double most, Rng& rng) {
  constexpr int kMostTries = 8;
  double squares = 0;
  for (int tries = 1;; ++tries) {
    const ByteVector message = rng.bytes(kMessageBytes);
    const Poly<> phase =
        key.cpa_phase(key.encryption_key().cpa_encrypt(label, message, rng.bytes(kMessageBytes)));
    squares += std::pow(measured_noise(phase, message, key.params().facts().code), 2);
    const double noise = std::sqrt(squares / tries);
    if (noise <= most || tries == kMostTries) return noise;
  }
}

// Returns the measured noise, unless that is half a bit over the prediction.
double checked_noise(const DecryptionKey& key, const Label& label, std::string_view of_key,
                     Rng& rng) {
  const EncryptionParams& params = key.params();
  const double most = std::numbers::sqrt2 * params.noise_stddev();
  const double noise = noise_on(key, label, most, rng);
  if (noise > most)
    throw Error(concat("a ciphertext of ", params.name(), " has noise of width 2^",
                       std::log2(noise), of_key, ", where 2^", std::log2(params.noise_stddev()),
                       " was predicted and q is 2^", params.ring().modulus().log2(),
                       "; mend the scheme's `noise`, or if that is all of q, its equations"));
  return noise;
}

// The key for a path by way of every level above it, if those keys can delegate. Each delegation
// widens the trapdoor, which a key straight from the master need not show.
std::optional<DecryptionKey> delegated_key(const EncryptionParams& params, const Label& path,
                                           Rng& rng) {
  const std::vector<std::string>& levels = path.parts();
  if (!params.facts().delegates || path.kind() != Label::Kind::identity || levels.size() < 2)
    return std::nullopt;
  DecryptionKey key = MasterKey::generate(params, rng).extract(Label::identity(levels[0]), rng);
  for (auto last = levels.begin() + 1; last != levels.end(); ++last) {
    if (!key.can_delegate()) return std::nullopt;
    key = key.delegate(Label::path({levels.begin(), last + 1}), rng);
  }
  return key;
}

// A store is left out, since its time is the disk's. Its master key dies with this call.
DecryptionKey timed_key(const EncryptionParams& params, const std::vector<Label>& labels,
                        SweepRow& row) {
  const KeySource source = params.facts().keys;
  if (source == KeySource::receiver)
    return row.time("setup_ms", [&] { return detail::generate_unchecked(params, row.rng()); });
  if (labels.empty())
    throw Error(concat("the `trial` of ", params.name(), " has no key; give it a label for one"));
  const MasterKey master =
      row.time("setup_ms", [&] { return detail::generate_master_key(params, row.rng()); });
  const auto extract = [&](const Label& label) {
    return source == KeySource::store ? detail::derive_identity_key(master, label)
                                      : detail::extract_unchecked(master, label, row.rng());
  };
  return row.time("extract_ms", [&] {
    DecryptionKey key = extract(labels.front());
    for (const Label& label : std::span(labels).subspan(1))
      key = detail::combine_unchecked(key, extract(label));
    return key;
  });
}

constexpr std::string_view kAttributeCount = "attribute_count";

// An option's own name, unless a column or a flag has that already.
std::string axis_of(const std::string& option) {
  std::vector<std::string> taken = detail::layout_of({}, {}, detail::encryption_columns()).names();
  for (const detail::Flag& flag : detail::sweep_flags())
    taken.push_back(detail::column_of_flag(flag.name));
  taken.insert(taken.end(), {"seed", "force", "help", std::string(kAttributeCount)});
  return option.front() < 'a' || std::ranges::count(taken, option) != 0 ? concat("option_", option)
                                                                        : option;
}

// Each axis that the scheme has, with the spec's value.
std::vector<SweepAxis> usual_axes(const EncryptionSpec& spec) {
  std::vector<SweepAxis> axes = {{"security", concat(spec.security_bits)}};
  for (const auto& [name, value] : detail::task_of(spec).options)
    axes.push_back({axis_of(name), concat(value)});
  if (!spec.attributes.empty())
    axes.push_back({std::string(kAttributeCount), concat(spec.attributes.size())});
  if (spec.degree) axes.push_back({"degree", concat(*spec.degree)});
  return axes;
}

EncryptionSpec spec_at(const SweepRow& row, EncryptionSpec spec, bool has_degree) {
  spec.security_bits = row.count("security");
  spec.depth.reset();
  for (const SchemeOption& option : detail::entry_of(spec.scheme).facts.options)
    spec.options[option.name] = row.count(axis_of(option.name));
  if (has_degree) spec.degree = row.count("degree");
  if (spec.degree == 0) spec.degree.reset();
  if (spec.attributes.empty()) return spec;
  // One past the limit is enough to be refused.
  const std::size_t count = std::min(row.count(kAttributeCount), kMaxAttributes + 1);
  while (spec.attributes.size() < count)
    spec.attributes.push_back(concat("extra-", spec.attributes.size() + 1));
  spec.attributes.resize(count);
  return spec;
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
  const auto [labels, label] =
      for_any_point([&] { return scheme_of(params).trial(setting_of(params)); });
  const DecryptionKey key = timed_key(params, labels, row);
  const EncryptionKey& sender = key.encryption_key();
  row.set("public_key_bytes", to_bytes(sender).size());
  row.set("secret_key_bytes", to_bytes(key).size());

  // This also expands the uniform blocks, before anything that uses them is timed.
  row.set("log2_measured_noise", rounded_bits(std::log2(checked_noise(key, label, "", row.rng()))));
  row.set("log2_failure", rounded_bits(params.log2_failure()));
  for_any_point([&] { require_sound(key); });

  const Encapsulation sent =
      row.time("encapsulate_ms", [&, &to = label] { return sender.encapsulate(to, row.rng()); });
  row.set("ciphertext_bytes", to_bytes(sent.ciphertext).size());
  if (row.time("decapsulate_ms", [&] { return key.decapsulate(sent.ciphertext); }) !=
      sent.shared_key)
    throw Error(concat("the KEM of ", params.name(), " rejected a fresh ciphertext; let the ",
                       "scheme's `encrypt` draw only from its coins"));
  // This takes far longer than the rest, and the built-in schemes have tests for it.
  if (entry_of(params.scheme()).built_in || labels.size() != 1) return;
  if (const auto last = delegated_key(params, labels.front(), row.rng()))
    checked_noise(*last, label, " under a delegated key", row.rng());
}

}  // namespace detail

Sweep encryption_sweep(const EncryptionSpec& spec, std::vector<SweepAxis> axes) {
  const detail::SchemeEntry& entry = detail::entry_of(spec.scheme);
  const std::vector<SweepAxis> usual = usual_axes(spec);
  const auto lists = [](const std::vector<SweepAxis>& list, std::string_view name) {
    return std::ranges::count(list, name, &SweepAxis::name) != 0;
  };
  for (SweepAxis& axis : axes) {
    if (entry.option(axis.name) != nullptr) axis.name = axis_of(axis.name);
    if (axis.name != "degree" && !lists(usual, axis.name))
      throw ParameterError(concat(
          entry.facts.name, " cannot be swept over ", detail::quote(axis.name),
          "; choose security, degree, one of its options, or with attributes ", kAttributeCount));
  }
  for (const SweepAxis& axis : usual)
    if (!lists(axes, axis.name)) axes.push_back(axis);

  // A ring or a kind of trapdoor that was given is on no axis, and yet makes other points.
  std::string name = entry.facts.name;
  if (spec.family == TrapdoorFamily::ntru) name += "/ntru";
  if (spec.elliptic) name += "/elliptic";
  if (spec.trapdoor_params)
    name +=
        concat("/", detail::to_hex(detail::library_xof("sweep", *spec.trapdoor_params).bytes(4)));
  const auto measure = [spec, has_degree = lists(axes, "degree")](SweepRow& row) {
    detail::measure_encryption(EncryptionParams(spec_at(row, spec, has_degree)), row);
  };
  return {name, std::move(axes), detail::encryption_columns(), measure};
}

}  // namespace postern
