// Writes the samples of this build's format version into a new folder, such as test/data/format-2.
// A folder that a release has shipped is never written again.
#include <initializer_list>
#include <iostream>

#include "formats/archives.hpp"
#include "formats/samples.hpp"
#include "pke/users_schemes.hpp"
#include "postern/pke/authority.hpp"
#include "postern/pke/stream.hpp"
#include "postern/trapdoor/extension.hpp"

namespace postern::test {
namespace {

namespace fs = std::filesystem;

// Text and JSON are bulky, so only the smallest set that reaches each part of a codec has them.
using Forms = std::vector<FileForm>;
const Forms kBinary = {FileForm::binary};
const Forms kWithJson = {FileForm::binary, FileForm::json};
const Forms kAllForms = {FileForm::binary, FileForm::text, FileForm::json};

class SetWriter {
 public:
  SetWriter(const fs::path& folder, Forms forms)
      : folder_(folder),
        forms_(std::move(forms)),
        rng_(Rng::from_seed(folder.filename().string())) {
    fs::create_directory(folder);
  }

  void matrices(const RingSpec& spec, Stddev width) {
    const Ring ring(spec);
    const Matrix<> row = sample_uniform(ring, 1, 3, rng_);
    const ShortMatrix column = sample_gaussian(ring.degree(), 3, 1, width, rng_);
    objects({row, column, Poly<>(row * column)});
  }

  void users_struct() { objects({make_users_authority(rng_)}); }

  // The matrix is a target, and the short matrix its preimage.
  void trapdoor(const TrapdoorSpec& spec, Trapdoor (*derive)(const Trapdoor&, Rng&)) {
    const TrapdoorParams params(spec);
    const Trapdoor made = derive(generate_trapdoor(params, rng_).trapdoor, rng_);
    const Matrix<> target = sample_uniform(params.ring(), params.rank(), 1, rng_);
    objects({params, made.public_matrix(), made, target, made.sample_preimage(target, rng_)});
  }

  // One block has a seed, and the other is stored whole.
  void block_trapdoor(const TrapdoorSpec& spec) {
    const TrapdoorParams params(spec);
    const Trapdoor seeded = generate_trapdoor(params, rng_).trapdoor;
    const Trapdoor other = generate_trapdoor(params, rng_).trapdoor;
    const Matrix<> g = params.gadget().matrix(1);
    const BlockTrapdoor made({seeded, other.with_tag(sample_uniform(params.ring(), rng_))},
                             above(-g, sample_uniform(params.ring(), 1, g.cols(), rng_)));
    const Matrix<> target = sample_uniform(params.ring(), 2, 1, rng_);
    objects({made.public_matrix(), made, target, made.sample_preimage(target, rng_)});
  }

  Archived gpv(const TrapdoorParams& params) {
    const auto key = SigningKey::generate(params, rng_);
    const Signature signature = key.sign(kSampleMessage, rng_, sample_context(params));
    objects({params, key, key.verifying_key(), signature});
    return {key.verifying_key(), signature};
  }

  void gpv_with_archives(const TrapdoorParams& params) {
    const Archived contents = gpv(params);
    for (const std::string_view name : kArchiveNames)
      write_file(folder_ / name, write_archive(name, contents));
  }

  void fiat_shamir(const FiatShamirParams& params) {
    const auto key = FiatShamirSigningKey::generate(params, rng_);
    objects({key, key.verifying_key(), key.sign(kSampleMessage, rng_, kSampleContext)});
  }

  void kem() {
    const auto key = DecryptionKey::generate(EncryptionParams::named("kem-128"), rng_);
    user(key, {});
    encrypted_file(key, Aead::aes_256_gcm, 1);
    encrypted_file(key, Aead::chacha20_poly1305, 1600);  // Two chunks.
  }

  void receiver(const EncryptionSpec& spec) {
    user(DecryptionKey::generate(EncryptionParams(spec), rng_), {});
  }

  void ibe(const EncryptionParams& params, std::initializer_list<std::string_view> earlier) {
    const AuthorityFiles files{folder_ / "master-key", folder_ / "encryption-key",
                               folder_ / "issued-keys"};
    const auto authority = IdentityAuthority::create(params, files, rng_);
    for (const std::string_view identity : earlier) authority.extract(identity);
    objects({load<MasterKey>(files.master_key)});
    user(authority.extract("zoë"), Label::identity("zoë"));
  }

  void authority(const EncryptionSpec& spec, const Label& of_key, const Label& of_ciphertext) {
    const auto master = MasterKey::generate(EncryptionParams(spec), rng_);
    objects({master});
    const DecryptionKey key = master.extract(of_key, rng_);
    user(key, of_ciphertext);
    if (key.can_delegate())
      write_file(folder_ / file_name(key, FileForm::json), encode(key, FileForm::json));
  }

 private:
  void objects(std::initializer_list<Object> all) const {
    for (const Object& object : all)
      for (const FileForm form : forms_)
        write_file(folder_ / file_name(object, form), encode(object, form));
  }

  void user(const DecryptionKey& key, const Label& label) {
    const auto [shared_key, ciphertext] = key.encryption_key().encapsulate(label, rng_);
    objects({key.params(), key.encryption_key(), key, ciphertext});
    write_file(folder_ / "shared-key", string_of(shared_key));
  }

  void encrypted_file(const DecryptionKey& key, Aead aead, int repeats) {
    std::string text;
    for (int i = 0; i < repeats; ++i) text += kSampleMessage;
    write_file(folder_ / detail::concat("encrypted.", to_string(aead)),
               string_of(encrypt(key.encryption_key(), {}, text, rng_, aead)));
  }

  fs::path folder_;
  Forms forms_;
  Rng rng_;
};

void write_trapdoors(const fs::path& root) {
  SetWriter(root / "matrices", kAllForms).matrices({.degree = 4, .moduli = {12289}}, Stddev(3));
  SetWriter(root / "matrices-rns", kWithJson)
      .matrices({.degree = 2, .moduli = {256, 12289, 1000001}}, Stddev(1e30));
  SetWriter(root / "trapdoor", kAllForms)
      .trapdoor({.degree = 2, .modulus_bits = 24, .base = 64},
                [](const Trapdoor& made, Rng&) { return made; });
  SetWriter(root / "trapdoor-tagged", kWithJson)
      .trapdoor({.degree = 2, .modulus_bits = 30, .base = 1024, .rank = 2},
                [](const Trapdoor& made, Rng& rng) {
                  return made.with_tag(sample_uniform(made.params().ring(), 2, 2, rng));
                });
  SetWriter(root / "trapdoor-delegated", kWithJson)
      .trapdoor({.degree = 2, .modulus_bits = 40, .base = 256}, [](const Trapdoor& made, Rng& rng) {
        return delegate(made, sample_uniform(made.params().ring(), 1, 5, rng), rng);
      });
  SetWriter(root / "trapdoor-ntru", kWithJson)
      .trapdoor({.degree = 4, .modulus_bits = 24, .family = TrapdoorFamily::ntru},
                [](const Trapdoor& made, Rng&) { return made; });
  SetWriter(root / "trapdoor-truncated", kWithJson)
      .trapdoor({.degree = 2,
                 .modulus_bits = 30,
                 .base = 64,
                 .dropped_digits = 2,
                 .elliptic = true,
                 .tag_bound = 3},
                [](const Trapdoor& made, Rng&) {
                  return made.with_tag(Poly<>(made.params().ring(), {2, 1}));
                });
  SetWriter(root / "block-trapdoor", kAllForms)
      .block_trapdoor({.degree = 2, .modulus_bits = 24, .base = 64});
}

// No small change may leave a toy's signature valid. So their moduli are far above their norm
// bounds, and they have dimensions enough that no column of R is zero.
void write_signatures(const fs::path& root) {
  for (const std::string& name : TrapdoorParams::names())
    SetWriter(root / name, kBinary).gpv(TrapdoorParams::named(name));
  SetWriter(root / "gpv", kAllForms)
      .gpv_with_archives(TrapdoorParams({.degree = 8, .modulus_bits = 30, .base = 64}));
  const std::pair<std::string_view, TrapdoorSpec> toys[] = {
      {"gpv-approximate", {.degree = 8, .modulus_bits = 36, .base = 64, .dropped_digits = 2}},
      {"gpv-elliptic", {.degree = 8, .modulus_bits = 30, .base = 64, .elliptic = true}},
      {"gpv-truncated",
       {.degree = 8, .modulus_bits = 36, .base = 64, .dropped_digits = 2, .elliptic = true}},
      {"gpv-ntru", {.degree = 16, .modulus_bits = 36, .family = TrapdoorFamily::ntru}},
      {"gpv-rns", {.degree = 8, .modulus_bits = 20, .prime_count = 2, .base = 128}},
      {"gpv-multiprecision", {.degree = 8, .modulus_bits = 214, .base = Integer(1) << 70}},
      {"gpv-rank-2", {.degree = 4, .modulus_bits = 36, .base = 512, .rank = 2}},
      {"gpv-degree-1", {.degree = 1, .moduli = {Integer(1) << 48}, .base = 4096, .rank = 8}},
      {"gpv-statistical",
       {.degree = 4, .modulus_bits = 40, .base = 256, .construction = Construction::statistical}}};
  for (const auto& [name, spec] : toys) SetWriter(root / name, kWithJson).gpv(TrapdoorParams(spec));

  for (const std::string& name : FiatShamirParams::names()) {
    const bool json = name == "glp-1" || name == "ring-tesla-1";
    SetWriter(root / name, name == "bliss-b-0" ? kAllForms
                           : json              ? kWithJson
                                               : kBinary)
        .fiat_shamir(FiatShamirParams::named(name));
  }
}

void write_custom(const fs::path& root) {
  SetWriter(root / "custom", kAllForms).users_struct();
  SetWriter(root / "user-levels", kWithJson)
      .authority(levels_spec(), Label::of("zoë", 3), Label::of("zoë", 3));
  SetWriter(root / "user-module-kem", kBinary).receiver(module_kem_spec());
}

void write_encryption(const fs::path& root) {
  using enum EncryptionScheme;
  const std::vector<std::string> attributes = {"a", "b", "é"};
  SetWriter(root / "kem-128", kWithJson).kem();
  SetWriter(root / "ibe-128", kBinary).ibe(EncryptionParams::named("ibe-128"), {});
  SetWriter(root / "ntru-ibe-128", kWithJson).ibe(EncryptionParams::named("ntru-ibe-128"), {});
  SetWriter(root / "ibe-ntru", kBinary)
      .ibe(EncryptionParams(
               {.scheme = gpv_ibe,
                .security_bits = 0,
                .trapdoor_params = TrapdoorParams(
                    {.degree = 256, .modulus_bits = 30, .family = TrapdoorFamily::ntru})}),
           {});
  SetWriter(root / "ibe", kAllForms)
      .ibe(EncryptionParams({.scheme = gpv_ibe, .security_bits = 0}), {"carol"});
  SetWriter(root / "ibe-module", kBinary)
      .ibe(EncryptionParams({.scheme = gpv_ibe,
                             .security_bits = 0,
                             .trapdoor_params = TrapdoorParams(
                                 {.degree = 64, .modulus_bits = 40, .base = 1 << 14, .rank = 2})}),
           {});
  SetWriter(root / "tag-ibe", kBinary)
      .authority({.scheme = hibe, .depth = 1, .security_bits = 0}, Label::identity("zoë"),
                 Label::identity("zoë"));
  SetWriter(root / "hibe", kBinary)
      .authority({.scheme = hibe, .depth = 2, .security_bits = 0}, Label::identity("x"),
                 Label::path({"x", "y"}));
  SetWriter(root / "cp-abe", kBinary)
      .authority({.scheme = cp_abe, .attributes = attributes, .security_bits = 0},
                 Label::attributes({"a", "é"}), Label::policy("b and é or a and not b"));
  SetWriter(root / "kp-abe", kBinary)
      .authority({.scheme = kp_abe, .attributes = attributes, .depth = 2, .security_bits = 0},
                 Label::policy("a and (not b or é)"), Label::attributes({"a"}));
}

}  // namespace
}  // namespace postern::test

int main(int argc, char** argv) {
  if (argc != 2 || !std::filesystem::create_directory(argv[1])) {
    std::cerr << "Usage: write_samples NEW-FOLDER\n";
    return 2;
  }
  postern::test::write_trapdoors(argv[1]);
  postern::test::write_signatures(argv[1]);
  postern::test::write_encryption(argv[1]);
  postern::test::write_custom(argv[1]);
}
