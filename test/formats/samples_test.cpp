// Every build must read and use the files of every released format version. Nothing here depends
// on what a seeded sampler returns.
#include "formats/samples.hpp"

#include <gmock/gmock.h>

#include <set>

#include "formats/archives.hpp"
#include "formats/scratch_file.hpp"
#include "helpers/stored.hpp"
#include "postern/pke/authority.hpp"
#include "postern/pke/stream.hpp"

namespace postern::test {
namespace {

// Puts the files of one set to use, and keeps account of them.
class SetUser {
 public:
  explicit SetUser(const SampleSet& set) : set_(set) {
    for (const auto& [name, contents] : set.files) unused_.insert(name);
    if (set.find<Poly<>>()) use_matrices();
    if (set.find<Trapdoor>()) use_trapdoor();
    if (set.find<BlockTrapdoor>()) use_block_trapdoor();
    if (set.find<SigningKey>()) use_gpv();
    if (set.find<FiatShamirSigningKey>()) use_signatures<FiatShamir>();
    if (set.find<DecryptionKey>()) use_encryption();
    if (set.find<UsersAuthority>()) use_users_struct();
  }

  const std::set<std::string>& unused() const { return unused_; }

 private:
  const std::string* file(const std::string& name) {
    return unused_.erase(name) != 0 ? &set_.files.at(name) : nullptr;
  }

  // Its other forms must hold the same, and the version that wrote them must write them again.
  template <class T>
  const T& take() {
    const T* object = set_.find<T>();
    if (object == nullptr) throw std::runtime_error("a file of the set is missing");
    for (const FileForm form : kForms) {
      const std::string* contents = file(file_name(*object, form));
      if (contents == nullptr) continue;
      const auto opened = StoredObject::from_bytes(*contents, file_name(*object, form));
      EXPECT_EQ(opened.info().form, form);
      EXPECT_TRUE(encode(decode(opened)) == encode(*object)) << file_name(*object, form);
      EXPECT_TRUE(opened.info().format_version < kFormatVersion ||
                  encode(*object, form) == *contents)
          << file_name(*object, form);
    }
    return *object;
  }

  void use_matrices() { EXPECT_TRUE(take<Matrix<>>() * take<ShortMatrix>() == take<Poly<>>()); }

  void use_users_struct() {
    const auto& own = take<UsersAuthority>();
    const PublicMatrix& matrix = own.trapdoor.public_matrix();
    EXPECT_TRUE(own.open && own.serial == UINT64_MAX && own.offset == -(Integer(1) << 100));
    EXPECT_TRUE(own.rate == -0.1 && own.width == Stddev(3.2) &&
                as_text(own.note).ends_with('\xff'));
    EXPECT_TRUE(own.keys.at(0).name == "zoë" && own.keys.at(0).epoch == INT32_MIN);
    EXPECT_TRUE(matrix * own.keys.at(1).x == own.targets.at(1));
    EXPECT_TRUE(own.present.value() == matrix && !own.absent && own.ring == matrix.ring());
    EXPECT_TRUE(own.ciphertext.row == own.targets.at(0) * matrix);
  }

  void use_trapdoor() {
    const auto& matrix = take<PublicMatrix>();
    const auto& target = take<Matrix<>>();
    EXPECT_TRUE(matrix.params() == take<TrapdoorParams>());
    EXPECT_TRUE(matrix * take<ShortMatrix>() == target);
    EXPECT_TRUE(matrix * take<Trapdoor>().sample_preimage(target, rng_) == target);
  }

  void use_block_trapdoor() {
    const auto& matrix = take<BlockPublicMatrix>();
    const auto& target = take<Matrix<>>();
    EXPECT_TRUE(matrix * take<ShortMatrix>() == target);
    EXPECT_TRUE(matrix * take<BlockTrapdoor>().sample_preimage(target, rng_) == target);
  }

  template <class Scheme>
  void use_signatures() {
    const auto& key = take<typename Scheme::VerifyingKey>();
    const auto& signature = take<typename Scheme::Signature>();
    EXPECT_TRUE(key.verify(kSampleMessage, signature, sample_context(key.params())));
    EXPECT_FALSE(key.verify("another message", signature, sample_context(key.params())));
    EXPECT_TRUE(key.verify("new", take<typename Scheme::SigningKey>().sign("new", rng_)));
  }

  void use_gpv() {
    use_signatures<Gpv>();
    EXPECT_TRUE(take<VerifyingKey>().params() == take<TrapdoorParams>());
    for (const std::string_view name : kArchiveNames) {
      const std::string* bytes = file(std::string(name));
      if (bytes == nullptr) continue;
      const auto [key, signature] = read_archive(name, *bytes);
      EXPECT_TRUE(key == take<VerifyingKey>() && signature == take<Signature>()) << name;
    }
  }

  void use_encryption() {
    const auto& key = take<DecryptionKey>();
    const auto& ciphertext = take<Ciphertext>();
    const std::string shared_key = set_.files.at("shared-key");
    unused_.erase("shared-key");
    const auto opens = [&](const DecryptionKey& other) {
      return string_of(other.decapsulate(ciphertext)) == shared_key;
    };
    EXPECT_TRUE(opens(key));
    EXPECT_TRUE(key.params() == take<EncryptionParams>());
    const Encapsulation fresh = take<EncryptionKey>().encapsulate(ciphertext.label(), rng_);
    EXPECT_TRUE(key.decapsulate(fresh.ciphertext) == fresh.shared_key);

    EXPECT_TRUE(!key.can_delegate() || opens(key.delegate(ciphertext.label(), rng_)));
    if (const std::string* store = file("issued-keys")) {
      use_store(*store, key);
    } else if (set_.find<MasterKey>()) {
      EXPECT_TRUE(opens(take<MasterKey>().extract(key.label(), rng_)));
    }
    for (const Aead aead : {Aead::chacha20_poly1305, Aead::aes_256_gcm}) {
      const std::string* encrypted = file(detail::concat("encrypted.", to_string(aead)));
      if (encrypted == nullptr) continue;
      EXPECT_EQ(replaced(string_of(decrypt(key, *encrypted)), kSampleMessage, ""), "");
    }
  }

  // A key that was not found would be derived again, and the store would grow.
  void use_store(const std::string& store, const DecryptionKey& issued) {
    const ScratchFile copy(store);
    const IdentityAuthority authority(take<MasterKey>(), copy.path());
    EXPECT_TRUE(encode(authority.extract(issued.label().to_string())) == encode(issued));
    EXPECT_TRUE(read_file(copy.path()) == store);
    const Encapsulation fresh =
        authority.encryption_key().encapsulate(Label::identity("new"), rng_);
    EXPECT_TRUE(authority.extract("new").decapsulate(fresh.ciphertext) == fresh.shared_key);
  }

  const SampleSet& set_;
  std::set<std::string> unused_;
  Rng rng_ = Rng::from_seed("samples");
};

TEST(Samples, EveryFileStillDoesItsJob) {
  for (const SampleSet& set : sample_sets()) {
    SCOPED_TRACE(set.folder);
    EXPECT_NO_THROW(EXPECT_THAT(SetUser(set).unused(), testing::IsEmpty()));
  }
}

TEST(Samples, CoverEveryTypeInEveryFormAndEveryNamedSet) {
  std::set<std::pair<std::size_t, FileForm>> covered;
  std::set<std::string> schemes;
  for (const SampleSet& set : sample_sets()) {
    for (const Object& object : set.objects) {
      schemes.insert(StoredObject::from_bytes(set.files.at(kind_of(object))).info().scheme);
      for (const FileForm form : kForms)
        if (set.files.contains(file_name(object, form))) covered.emplace(object.index(), form);
    }
  }
  EXPECT_EQ(covered.size(), std::variant_size_v<Object> * std::size(kForms));
  // A set that is named later fails here unless its files keep the label that they have today.
  for (const std::string& name : TrapdoorParams::names())
    EXPECT_THAT(schemes, testing::Contains(
                             detail::Codec<TrapdoorParams>::scheme(TrapdoorParams::named(name))));
  EXPECT_THAT(schemes, testing::IsSupersetOf(FiatShamirParams::names()));
  EXPECT_THAT(schemes, testing::IsSupersetOf({"kem-128", "ibe-128", "ntru-ibe-128", "ibe",
                                              "tag-ibe", "hibe", "cp-abe", "kp-abe"}));
}

}  // namespace
}  // namespace postern::test
