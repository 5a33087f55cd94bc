#include "fuzz/properties.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "formats/archives.hpp"
#include "formats/scratch_file.hpp"
#include "kit.hpp"
#include "policies/parser.hpp"
#include "policies/words.hpp"
#include "postern/pke/authority.hpp"
#include "postern/pke/stream.hpp"

namespace postern::test {
namespace {

// The result of `action`, or nothing if it refuses with that error. Running out of memory is no
// refusal.
template <class Refusal, class Action>
auto unless_refused(const Action& action) -> std::optional<decltype(action())> {
  try {
    return action();
  } catch (const Refusal& error) {
    const std::string_view message = error.what();
    require(message.find_first_of("\n\r\x1b") == message.npos, "a refusal is one plain line");
    require(!message.ends_with("MiB exist; choose smaller dimensions"), "nothing fills the memory");
    return std::nullopt;
  }
}

// The first sample set with a T that passes the test, or null.
template <class T, class Test>
const SampleSet* set_with(const Test& test) {
  for (const SampleSet& set : sample_sets())
    if (const T* object = set.find<T>(); object != nullptr && test(*object)) return &set;
  return nullptr;
}

const SampleSet* set_of_key(const Fingerprint& fingerprint) {
  return set_with<EncryptionKey>([&](const auto& key) { return key.fingerprint() == fingerprint; });
}

const SampleSet& set_of_scheme(EncryptionScheme scheme) {
  return *set_with<EncryptionParams>([&](const auto& params) { return params.scheme() == scheme; });
}

bool is_satisfied(const Formula& formula, unsigned held) {
  using Kind = Formula::Kind;
  if (formula.kind == Kind::attribute) return (held >> formula.attribute & 1) != 0;
  const auto satisfied = [&](const auto& operand) { return is_satisfied(operand, held); };
  if (formula.kind == Kind::threshold)
    return std::cmp_greater_equal(std::ranges::count_if(formula.operands, satisfied),
                                  formula.needed);
  if (formula.kind == Kind::conjunction) return std::ranges::all_of(formula.operands, satisfied);
  return std::ranges::any_of(formula.operands, satisfied) == (formula.kind == Kind::disjunction);
}

// Apart from its spelling: a policy's truth table, or the set of attributes.
std::vector<std::string> meaning_of(const Label& label, const EncryptionParams& params) {
  const auto& known = params.attributes();
  if (label.kind() == Label::Kind::attributes)
    return detail::sorted_attributes(label, known).parts();
  if (label.kind() != Label::Kind::policy) return label.parts();
  const Formula formula = detail::parse_policy(label.parts().front(), known);
  std::string table;
  for (unsigned held = 0; held < 1U << known.size(); ++held)
    table += is_satisfied(formula, held) ? '1' : '0';
  return {table};
}

bool is_same(const Signature& a, const Signature& b) { return a == b; }

// GLP's z2 is malleable. The response z1 and the challenge still are the signer's.
bool is_same(const FiatShamirSignature& a, const FiatShamirSignature& b) {
  if (a.params().family() != FiatShamir::Family::glp) return a == b;
  return a.polynomials().front() == b.polynomials().front() &&
         a.polynomials().back() == b.polynomials().back();
}

// Puts a loaded object to work, beside the samples that it could pass for.
class User {
 public:
  void operator()(const auto& /*object*/) const {}

  void operator()(const TrapdoorParams& params) {
    if (params.cols() * params.trapdoor_rows() * params.ring().degree() > 512) return;
    const auto key =
        unless_refused<ParameterError>([&] { return SigningKey::generate(params, rng_); });
    if (key) sign(*key);
  }
  void operator()(const Trapdoor& trapdoor) {
    const auto target = UniformTarget::sample(trapdoor.params(), rng_);
    require(trapdoor.public_matrix() * trapdoor.sample_preimage(target, rng_) == target.matrix(),
            "a trapdoor that loads gives preimages");
  }
  void operator()(const BlockTrapdoor& trapdoor) {
    const BlockPublicMatrix& matrix = trapdoor.public_matrix();
    const Matrix<> target = sample_uniform(matrix.ring(), matrix.rows(), 1, rng_);
    require(matrix * trapdoor.sample_preimage(target, rng_) == target,
            "a block trapdoor that loads gives preimages");
  }

  void operator()(const UsersAuthority& own) { (*this)(own.trapdoor); }

  void operator()(const SigningKey& key) { sign(key); }
  void operator()(const FiatShamirSigningKey& key) { sign(key); }
  void operator()(const VerifyingKey& key) const { verify_with<Gpv>(key); }
  void operator()(const FiatShamirVerifyingKey& key) const { verify_with<FiatShamir>(key); }
  void operator()(const Signature& signature) const { verify<Gpv>(signature); }
  void operator()(const FiatShamirSignature& signature) const { verify<FiatShamir>(signature); }

  void operator()(const EncryptionKey& key) {
    if (const SampleSet* set = set_of_key(key.fingerprint()))
      require(encode(key) == encode(*set->find<EncryptionKey>()), "a fingerprint names one key");
    const Label& label = set_of_scheme(key.params().scheme()).find<Ciphertext>()->label();
    unless_refused<ParameterError>([&] { return key.encapsulate(label, rng_); });
  }
  void operator()(const DecryptionKey& key) const {
    const SampleSet* set = set_of_key(key.encryption_key().fingerprint());
    if (set == nullptr) return;
    const DecryptionKey& issued = *set->find<DecryptionKey>();
    require(meaning_of(key.label(), key.params()) == meaning_of(issued.label(), key.params()),
            "a key cannot be relabelled");
    require(opens(key, *set->find<Ciphertext>(), *set), "a key that loads decrypts");
  }
  void operator()(const Ciphertext& ciphertext) const {
    if (const SampleSet* set = set_of_key(ciphertext.key_fingerprint()))
      require(opens(*set->find<DecryptionKey>(), ciphertext, *set) ==
                  (encode(ciphertext) == encode(*set->find<Ciphertext>())),
              "only the sender's ciphertext gives the shared key");
  }

  static bool opens(const DecryptionKey& key, const Ciphertext& ciphertext, const SampleSet& set) {
    return unless_refused<DecryptionError>([&] {
             return string_of(key.decapsulate(ciphertext));
           }) == set.files.at("shared-key");
  }

 private:
  // Parameters from a file may have a norm bound that no preimage meets.
  void sign(const auto& key) {
    const auto signature = unless_refused<ParameterError>([&] { return key.sign("new", rng_); });
    require(!signature || key.verifying_key().verify("new", *signature), "a key that loads signs");
  }

  template <class Scheme>
  static void verify_with(const typename Scheme::VerifyingKey& key) {
    const SampleSet* set = set_like<Scheme>(key);
    if (set != nullptr && key.verify(kSampleMessage, *set->find<typename Scheme::Signature>(),
                                     sample_context(key.params())))
      require(key == *set->find<typename Scheme::VerifyingKey>(), "no other key verifies");
  }
  template <class Scheme>
  static void verify(const typename Scheme::Signature& signature) {
    const SampleSet* set = set_like<Scheme>(signature);
    if (set != nullptr && set->find<typename Scheme::VerifyingKey>()->verify(
                              kSampleMessage, signature, sample_context(signature.params())))
      require(is_same(signature, *set->find<typename Scheme::Signature>()),
              "no other signature verifies");
  }
  template <class Scheme>
  static const SampleSet* set_like(const auto& object) {
    return set_with<typename Scheme::Signature>(
        [&](const auto& signature) { return signature.params() == object.params(); });
  }

  Rng rng_ = Rng::from_seed("properties");
};

Object reloaded(const std::string& bytes) { return decode(StoredObject::from_bytes(bytes)); }

void check_saving(const Object& object, const std::string& bytes, FileForm form) {
  if (form == FileForm::binary) {
    require(encode(object) == bytes, "an object has one binary encoding");
    if (bytes.size() > 1024) return;  // JSON is slow.
  }
  const std::string json = encode(object, FileForm::json);
  const auto binary = unless_refused<ParameterError>([&] { return encode(object); });
  require(binary || std::holds_alternative<FiatShamirSignature>(object), "what loads can be saved");
  require(
      encode(reloaded(form == FileForm::json && binary ? *binary : json), FileForm::json) == json,
      "every form holds the same object");
}

bool check_object(const std::string& bytes) {
  const auto stored = unless_refused<FormatError>([&] { return StoredObject::from_bytes(bytes); });
  if (!stored) return false;
  const auto object = unless_refused<FormatError>([&] { return decode(*stored); });
  if (!object) return false;
  check_saving(*object, bytes, stored->info().form);
  std::visit(User(), *object);
  return true;
}

bool check_encrypted(const std::string& bytes) {
  std::string_view rest = bytes;
  const auto header = unless_refused<DecryptionError>([&] {
    return read_stream_header([&](std::span<std::byte> out) {
      const std::size_t count = rest.copy(reinterpret_cast<char*>(out.data()), out.size());
      rest.remove_prefix(count);
      return count;
    });
  });
  const SampleSet* set = header ? set_of_key(header->ciphertext.key_fingerprint()) : nullptr;
  if (set == nullptr ||
      !unless_refused<DecryptionError>([&] { return decrypt(*set->find<DecryptionKey>(), bytes); }))
    return false;
  require(bytes == set->files.at(detail::concat("encrypted.", to_string(header->aead))),
          "no changed file decrypts");
  return true;
}

bool check_store(const std::string& bytes) {
  const ScratchFile store(bytes);
  return std::ranges::any_of(sample_sets(), [&](const SampleSet& set) {
    if (!set.files.contains("issued-keys")) return false;
    const auto key = unless_refused<FormatError>([&] {
      return IdentityAuthority(*set.find<MasterKey>(), store.path())
          .extract(set.find<DecryptionKey>()->label().to_string());
    });
    require(!key || User::opens(*key, *set.find<Ciphertext>(), set), "a store gives no wrong key");
    return key.has_value();
  });
}

// Extraction takes a thousand times as long as parsing, so one policy in eight gets a key.
void check_key_policy(const Label& policy) {
  if (policy.parts().front().size() % 8 != 2) return;
  const SampleSet& set = set_of_scheme(EncryptionScheme::kp_abe);
  Rng rng = Rng::from_seed("properties");
  const auto key =
      unless_refused<ParameterError>([&] { return set.find<MasterKey>()->extract(policy, rng); });
  if (!key) return;
  const Ciphertext& ciphertext = *set.find<Ciphertext>();
  const std::vector<bool> held = held_attributes(ciphertext.label(), key->params().attributes());
  std::size_t row = 0;
  for (std::size_t i = 0; i < held.size(); ++i) row |= std::size_t{held[i]} << i;
  require(User::opens(std::get<DecryptionKey>(reloaded(encode(*key))), ciphertext, set) ==
              (meaning_of(policy, key->params()).front()[row] == '1'),
          "a key opens what its policy says");
}

void check_ciphertext_policy(const Label& policy, const EncryptionParams& params) {
  const auto canonical = [&](const Label& label) { return detail::canonical_label(params, label); };
  const auto spelled = unless_refused<ParameterError>([&] { return canonical(policy); });
  require(!spelled || (canonical(*spelled) == *spelled &&
                       meaning_of(*spelled, params) == meaning_of(policy, params)),
          "a policy has one spelling, which means the same");
}

}  // namespace

void require(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error(detail::concat("this does not hold: ", property));
}

bool check_file(const std::string& bytes) {
  if (starts_like_encrypted(bytes)) return check_encrypted(bytes);
  return bytes.starts_with("\x89PSTKEY") ? check_store(bytes) : check_object(bytes);
}

bool check_archive(const std::string& bytes) {
  return std::ranges::any_of(kArchiveNames, [&](std::string_view name) {
    const auto contents = unless_refused<FormatError>([&] { return read_archive(name, bytes); });
    if (!contents) return false;
    const auto [key, signature] = read_archive(name, write_archive(name, *contents));
    require(key == contents->key && signature == contents->signature, "an archive saves again");
    User()(key);
    User()(signature);
    return true;
  });
}

bool check_policy(const std::string& text) {
  const std::vector<std::string> names = split_attributes(text);
  if (unless_refused<ParameterError>([&] { return detail::require_attribute_names(names), true; }))
    require(detail::parse_policy(detail::name_as_word(names.back()), names).attribute ==
                names.size() - 1,
            "a policy can spell every attribute");

  const auto& params = *set_of_scheme(EncryptionScheme::cp_abe).find<EncryptionParams>();
  if (!unless_refused<ParameterError>([&] { return meaning_of(Label::policy(text), params); }))
    return false;
  check_ciphertext_policy(Label::policy(text), params);
  check_key_policy(Label::policy(text));
  return true;
}

}  // namespace postern::test
