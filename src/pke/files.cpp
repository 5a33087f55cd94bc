#include "postern/pke/files.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "carrier.hpp"
#include "kit.hpp"

namespace postern::detail {
namespace {

constexpr std::size_t kMaxGates = 8 * kMaxPolicyNames;

void write_texts(FieldWriter& out, std::string_view name, const std::vector<std::string>& texts) {
  out.begin_list(name, texts.size());
  for (const std::string& text : texts) out.text({}, text);
  out.end();
}

std::vector<std::string> read_texts(FieldReader& in, std::string_view name, std::size_t most) {
  std::vector<std::string> texts(in.begin_list(name, most));
  for (std::string& text : texts) text = in.text({});
  in.end();
  return texts;
}

Label read_label(FieldReader& in, Label::Kind kind) {
  return {kind,
          read_texts(in, "label", kind == Label::Kind::fields ? kMaxLabelFields : kMaxAttributes)};
}

const SchemeEntry& entry_named(std::string_view name) {
  if (const auto found = find_set(name)) return *found->entry;
  throw FormatError(concat("has the unknown scheme ", name,
                           name.starts_with("user-") ? "; use its own program, after define_scheme"
                                                     : "; upgrade postern"));
}

// Any shape. In binary, one number gives the rows and, above 2^32, the columns past the first.
void write_secret(FieldWriter& out, const ShortMatrix& x) {
  const std::uint64_t more_cols = x.cols() - 1;
  out.number("rows", out.is_json() ? x.rows() : x.rows() | more_cols << 32);
  if (out.is_json() && more_cols != 0) out.number("cols", x.cols());
  write_shorts(out, "x", x);
}

ShortMatrix read_secret(FieldReader& in, const Ring& ring) {
  const std::uint64_t number = in.number_in("rows", 1, in.is_json() ? UINT32_MAX : INT64_MAX);
  const std::size_t rows = number & UINT32_MAX;
  if (rows == 0) throw_damaged("its secret has no rows");
  const std::size_t cols =
      in.has_optional("cols") ? in.number_in("cols", 1, INT32_MAX) : (number >> 32) + 1;
  return read_shorts(in, "x", {rows, cols, ring.degree()});
}

// What the parameters have besides those of their trapdoor, which a key's matrix already holds.
void write_task(FieldWriter& out, const EncryptionParams& params) {
  write_texts(out, "attributes", params.attributes());
  out.number("depth", params.depth());
  out.number("noise_draws", setting_of(params).block_noise().code(kInternal));
  OptionValues others = params.options();
  others.erase(std::string(kDepthOption));
  if (others.empty()) return;
  out.begin_list("options", others.size());
  for (const auto& [name, value] : others) {
    out.begin_group({});
    out.text("name", name);
    out.number("value", value);
    out.end();
  }
  out.end();
}

void read_other_options(FieldReader& in, Task& task) {
  std::set<std::string> names;
  for (const SchemeOption& option : task.entry->facts.options)
    if (option.name != kDepthOption) names.insert(option.name);
  if (names.empty()) return;
  const auto require = [&](bool same) {
    if (!same)
      throw FormatError(concat("has other options than ", task.entry->facts.name,
                               " now has; use the program that wrote it"));
  };
  require(in.begin_list("options", SIZE_MAX) == names.size());
  for (const std::string& name : names) {
    in.begin_group({});
    require(in.text("name") == name);
    task.options[name] = in.number("value");
    in.end();
  }
  in.end();
}

// The proofs hide R e in the blocks' noise, where R has columns of width eta. No analysis can get
// by with less than the length of one row of R, so a better formula never passes this floor.
void require_block_noise(const EncryptionSetting& setting) {
  const std::size_t blocks = scheme_of(setting).blocks(setting);
  const SeededNoise usual = scheme_of(setting).block_noise(setting);
  if (blocks == 0 && setting.block_noise() != usual)
    throw_damaged(
        concat("it has no blocks, and yet field 'noise_draws' is not ", usual.code(kInternal)));
  if (blocks == 0) return;
  const double row = SeededNoise::narrow().stddev().value() * Stddev::smoothing().value() *
                     std::sqrt(setting.ring().degree() * blocks * setting.block_cols());
  const double least = std::min(row, usual.stddev().value());
  if (const double width = setting.block_noise().stddev().value(); width < least)
    throw_damaged(concat("field 'noise_draws' gives noise of width ", width,
                         ", where its blocks need at least ", least));
}

EncryptionParams read_task(FieldReader& in, std::string_view scheme,
                           const TrapdoorParams& trapdoor) {
  Task task{&entry_named(scheme), read_texts(in, "attributes", kMaxAttributes)};
  if (const std::size_t depth = in.number("depth");
      depth != 0 || task.entry->option(kDepthOption) != nullptr)
    task.options.emplace(kDepthOption, depth);
  const SeededNoise noise(kInternal, in.number("noise_draws"));
  read_other_options(in, task);
  const EncryptionParams params = stored_params(task, trapdoor, noise);
  require_block_noise(setting_of(params));
  return params;
}

bool has_authority(const SchemeFacts& facts) { return facts.keys != KeySource::receiver; }
std::size_t y_cols(const EncryptionParams& params) {
  return scheme_of(params).y_cols(setting_of(params));
}

// A public key, after any matrix. JSON has no checksum, so there the fingerprint stands in for one.
void write_public_rest(FieldWriter& out, const EncryptionKey& key) {
  const EncryptionParams& params = key.params();
  const PublicParts& parts = key.parts(kInternal);
  has_authority(params.facts()) ? write_task(out, params)
                                : Codec<EncryptionParams>::write(out, params);
  if (y_cols(params) != 0) write_residues(out, "y", parts.y());
  out.bytes("uniform_seed", parts.seed(kInternal));
  if (out.is_json()) out.bytes("fingerprint", key.fingerprint());
}

EncryptionKey read_public_rest(FieldReader& in, std::string_view scheme,
                               const std::optional<PublicMatrix>& matrix) {
  const EncryptionParams params =
      matrix ? read_task(in, scheme, matrix->params()) : Codec<EncryptionParams>::read(in, scheme);
  PublicParts::MakeY make_y;
  if (const std::size_t cols = y_cols(params); cols != 0)
    make_y = [y = read_residues(in, "y", params.ring(), setting_of(params).rank(), cols)](
                 const PublicParts& /*so_far*/) mutable { return std::move(y); };
  Seed seed;
  in.bytes("uniform_seed", seed);
  const EncryptionKey key(Handle<PublicParts>::make(kInternal, params, seed, matrix, make_y));
  if (in.has_optional("fingerprint")) {
    Fingerprint fingerprint;
    in.bytes("fingerprint", fingerprint);
    if (fingerprint != key.fingerprint()) throw_damaged("it does not match its fingerprint");
  }
  return key;
}

// A changed secret could give an identity a second key, so it is checked even in JSON.
// That includes an NTRU basis, which the public key does not fix.
Digest digest_of_secrets(const Trapdoor& trapdoor, SecretBytes<32> secret,
                         const ShortMatrix* setup_secret) {
  if (is_ntru(trapdoor.params()))
    library_xof("master basis", secret.bytes, family_of(trapdoor.sampler()).secret_digest().bytes)
        .fill(secret.bytes);
  if (setup_secret == nullptr) return sha256(secret.bytes);
  return sha256(library_xof("master secrets", secret.bytes, *setup_secret).bytes(32));
}

Trapdoor read_trapdoor_of(FieldReader& in, const EncryptionKey& key, const Label& path) {
  in.begin_group("delegation");
  const Trapdoor trapdoor = Codec<Trapdoor>::read(in, key.params().name());
  in.end();
  if (!is_trapdoor_of(key.parts(kInternal), path, trapdoor))
    throw_damaged("its trapdoor does not belong to its public key and label");
  return trapdoor;
}

// A trapdoor takes many times the memory of the rest of its key, and decrypting does not need it.
std::function<Trapdoor()> read_delegation(FieldReader& in, const EncryptionKey& key,
                                          const Label& path) {
  FieldReader::Deferred rest = in.defer_rest();
  if (!rest) return [trapdoor = read_trapdoor_of(in, key, path)] { return trapdoor; };
  return [rest = std::move(rest), key, path, built = std::make_shared<Lazy<Trapdoor>>()] {
    return built->get([&] {
      std::optional<Trapdoor> trapdoor;
      naming(concat("the key of ", quote(path.to_string())), [&] {
        rest([&](FieldReader& later) { trapdoor = read_trapdoor_of(later, key, path); });
      });
      return trapdoor.value();
    });
  };
}

// All that comes before the contents of a ciphertext's parts.
void write_ciphertext_head(FieldWriter& out, const EncryptionParams& params, const Fingerprint& key,
                           const Label& label, std::size_t parts) {
  Codec<EncryptionParams>::write(out, params);
  out.bytes("fingerprint", key);
  write_texts(out, "label", label.parts());
  out.begin_list("parts", parts);
}

}  // namespace

std::uint64_t stored_ciphertext_bytes(const EncryptionParams& params, const Label& label) {
  const std::vector<std::size_t> columns = part_columns(params, label);
  const auto write_head = [&](FieldWriter& out) {
    write_ciphertext_head(out, params, {}, label, columns.size());
    out.end();
  };
  std::uint64_t bytes =
      encode(Codec<Ciphertext>::kKind, params.name(), FileForm::binary, write_head).size();
  for (const std::size_t count : columns) bytes += part_bytes(setting_of(params), count);
  return bytes;
}

void Codec<EncryptionParams>::write(FieldWriter& out, const EncryptionParams& params) {
  if (entry_of(setting_of(params)).has_one_set()) return;
  Codec<TrapdoorParams>::write(out, *params.trapdoor_params());
  write_task(out, params);
}

EncryptionParams Codec<EncryptionParams>::read(FieldReader& in, std::string_view scheme) {
  if (const SchemeEntry& entry = entry_named(scheme); entry.has_one_set()) {
    if (in.has_optional("parameters"))
      throw_damaged(concat("it has field 'parameters', where ", scheme, " leaves no choice"));
    return stored_params({&entry}, std::nullopt, std::nullopt);
  }
  return read_task(in, scheme, Codec<TrapdoorParams>::read(in, scheme));
}

void Codec<EncryptionKey>::write(FieldWriter& out, const EncryptionKey& key) {
  if (has_authority(key.params().facts())) write_key_matrix(out, key.parts(kInternal).matrix());
  write_public_rest(out, key);
}

EncryptionKey Codec<EncryptionKey>::read(FieldReader& in, std::string_view scheme) {
  std::optional<PublicMatrix> matrix;
  if (has_authority(entry_named(scheme).facts)) matrix = read_key_matrix(in, scheme);
  return read_public_rest(in, scheme, matrix);
}

void Codec<MasterKey>::write(FieldWriter& out, const MasterKey& key) {
  write_key_trapdoor(out, key.trapdoor(kInternal));
  write_public_rest(out, key.encryption_key());
  out.bytes("master_secret", key.secret(kInternal).bytes);
  const ShortMatrix* setup_secret = key.setup_secret(kInternal);
  if (setup_secret != nullptr) write_secret(out, *setup_secret);
  out.bytes("secret_digest",
            digest_of_secrets(key.trapdoor(kInternal), key.secret(kInternal), setup_secret));
}

MasterKey Codec<MasterKey>::read(FieldReader& in, std::string_view scheme) {
  if (!has_authority(entry_named(scheme).facts))
    throw_damaged(concat(scheme, " has no master key"));
  const Trapdoor trapdoor = read_key_trapdoor(in, scheme);
  const EncryptionKey key = read_public_rest(in, scheme, trapdoor.public_matrix());
  SecretBytes<32> secret;
  Digest digest;
  in.bytes("master_secret", secret.bytes);
  std::optional<ShortMatrix> x;
  if (y_cols(key.params()) != 0) x = read_secret(in, key.params().ring());
  in.bytes("secret_digest", digest);
  if (digest != digest_of_secrets(trapdoor, secret, x ? &*x : nullptr))
    throw_damaged("its secret does not match its digest");
  return {kInternal, key, trapdoor, secret, std::move(x)};
}

void Codec<DecryptionKey>::write(FieldWriter& out, const DecryptionKey& key) {
  const KeyMaterial& material = key.material(kInternal);
  Codec<EncryptionKey>::write(out, key.encryption_key());
  write_texts(out, "label", material.label.parts());
  const Circuit::Codes& gates = material.circuit.gates(kInternal);
  out.begin_list("circuit", gates.size());
  for (const std::uint32_t gate : gates) out.number({}, gate);
  out.end();
  write_secret(out, material.x);
  out.bytes("rejection_secret", key.rejection_secret(kInternal).bytes);
  out.number("delegates", key.can_delegate() ? 1 : 0);
  if (!key.can_delegate()) return;
  out.begin_group("delegation");
  Codec<Trapdoor>::write(out, key.trapdoor(kInternal));
  out.end();
}

DecryptionKey Codec<DecryptionKey>::read(FieldReader& in, std::string_view scheme) {
  const EncryptionKey key = Codec<EncryptionKey>::read(in, scheme);
  const EncryptionParams& params = key.params();
  const SchemeFacts& facts = params.facts();
  Label label = read_label(in, facts.key_label);
  Circuit::Codes gates(
      in.begin_list("circuit", facts.key_label == Label::Kind::policy ? kMaxGates : 0));
  for (std::uint32_t& gate : gates)
    gate = static_cast<std::uint32_t>(in.number_in({}, 0, UINT32_MAX));
  in.end();
  KeyMaterial material{std::move(label), read_secret(in, params.ring()),
                       Circuit(kInternal, std::move(gates), params.attributes().size())};
  SecretBytes<32> secret;
  in.bytes("rejection_secret", secret.bytes);
  const bool delegates = in.number_in("delegates", 0, facts.delegates ? 1 : 0) == 1;
  key_label(params, material.label);
  // Implicit rejection would hide a wrong key behind every ciphertext that it fails to open.
  if (is_too_long(material.x, params.ring())) throw_damaged("its secret is too long to decrypt");
  if (!scheme_of(params).fits(key.parts(kInternal), material))
    throw_damaged("its secret does not belong to its public key and label");
  auto trapdoor = delegates ? read_delegation(in, key, material.label) : nullptr;
  return {key, std::move(material), secret, std::move(trapdoor)};
}

void Codec<Ciphertext>::write(FieldWriter& out, const Ciphertext& ciphertext) {
  write_ciphertext_head(out, ciphertext.params(), ciphertext.key_fingerprint(), ciphertext.label(),
                        ciphertext.parts().size());
  for (const auto& [row, carrier] : ciphertext.parts()) {
    out.begin_group({});
    write_residues(out, "row", row);
    write_carrier(out, setting_of(ciphertext.params()), carrier);
    out.end();
  }
  out.end();
}

Ciphertext Codec<Ciphertext>::read(FieldReader& in, std::string_view scheme) {
  const EncryptionParams params = Codec<EncryptionParams>::read(in, scheme);
  Fingerprint fingerprint;
  in.bytes("fingerprint", fingerprint);
  Label label = read_label(in, params.facts().ciphertext_label);
  require_spelled(params, label);
  const std::vector<std::size_t> columns = part_columns(params, label);
  if (in.begin_list("parts", columns.size()) != columns.size())
    throw_damaged(concat("it does not have the ", columns.size(), " parts of its label"));

  std::vector<CpaCiphertext> parts;
  for (const std::size_t count : columns) {
    in.begin_group({});
    parts.push_back(
        {read_residues(in, "row", params.ring(), 1, count), read_carrier(in, setting_of(params))});
    in.end();
  }
  in.end();
  return {params, fingerprint, std::move(label), std::move(parts)};
}

void StoredField<CpaCiphertext>::write(FieldWriter& out, std::string_view name,
                                       const CpaCiphertext& ciphertext) {
  out.begin_group(name);
  StoredField<Matrix<>>::write(out, "row", ciphertext.row);
  StoredField<Poly<>>::write(out, "carrier", ciphertext.carrier);
  out.end();
}

CpaCiphertext StoredField<CpaCiphertext>::read(StructReader& from, std::string_view name) {
  from.in.begin_group(name);
  CpaCiphertext ciphertext{from.matrix("row"), from.poly("carrier")};  // Braces evaluate in order.
  from.in.end();
  return ciphertext;
}

}  // namespace postern::detail
