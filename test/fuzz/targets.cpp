#include "fuzz/targets.hpp"

#include <array>

#include "fuzz/crypto_sign.hpp"
#include "fuzz/falcon.hpp"
#include "fuzz/properties.hpp"
#include "fuzz/tampering.hpp"
#include "helpers/resealed.hpp"

namespace postern::test {
namespace {

using Inputs = std::vector<std::string>;

Inputs samples_where(bool (*wanted)(const std::string& name, const std::string& contents)) {
  Inputs inputs;
  for (const SampleSet& set : sample_sets())
    for (const auto& [name, contents] : set.files)
      if (wanted(name, contents)) inputs.push_back(contents);
  return inputs;
}

Inputs binary_seeds() {
  return samples_where([](const std::string& name, const std::string& contents) {
    return contents.starts_with("\x89PST") && name != "shared-key";
  });
}

Inputs text_seeds() {
  Inputs inputs = samples_where([](const std::string& name, const std::string& /*contents*/) {
    return name.ends_with(".txt");
  });
  std::string quoted = "\ufeffShe wrote:\r\n> ";
  std::string utf16 = "\xff\xfe";
  for (const char letter : inputs.back()) {
    quoted += letter == '\n' ? "\r\n> " : std::string{letter};
    utf16 += {letter, '\0'};
  }
  inputs.insert(inputs.end(), {quoted, utf16});
  return inputs;
}

Inputs json_seeds() {
  Inputs inputs = samples_where([](const std::string& name, const std::string& /*contents*/) {
    return name.ends_with(".json") && !name.starts_with("archive");
  });
  for (const SampleSet& set : sample_sets())
    if (set.folder.string().ends_with("-abe"))
      inputs.push_back(encode(*set.find<DecryptionKey>(), FileForm::json));
  inputs.push_back("```json\n// A comment.\n/* Another. */" + inputs.front() + "```\n");
  return inputs;
}

Inputs archive_seeds() {
  return samples_where([](const std::string& name, const std::string& /*contents*/) {
    return name.starts_with("archive");
  });
}

// A sample signature's file, cut where the signature proper starts.
struct SignatureFile {
  std::string head, body;
  bool counted;  // Whether the body's length comes between the two.
};

const std::vector<SignatureFile>& signature_files() {
  static const std::vector<SignatureFile> files = [] {
    std::vector<SignatureFile> all;
    for (const SampleSet& set : sample_sets()) {
      if (!set.files.contains("signature")) continue;
      const std::string& file = set.files.at("signature");
      const auto* gpv = set.find<Signature>();
      const std::string scheme = StoredObject::from_bytes(file).info().scheme;
      const std::size_t end =
          gpv != nullptr ? file.find(string_of(gpv->salt())) : file.find(scheme) + scheme.size();
      const std::size_t start = end + (gpv != nullptr ? 0 : 2);
      all.push_back({file.substr(0, end), file.substr(start, file.size() - kChecksumBytes - start),
                     gpv == nullptr});
    }
    return all;
  }();
  return files;
}

// The first byte picks a sample's key, and the rest is a signature for it, without an envelope.
bool check_signature(const std::string& input) {
  if (input.empty()) return false;
  const auto& files = signature_files();
  const SignatureFile& sample = files[static_cast<unsigned char>(input.front()) % files.size()];
  std::string file = sample.head;
  if (sample.counted) {
    std::size_t length = input.size() - 1;
    for (; length >= 0x80; length >>= 7) file += static_cast<char>(length | 0x80);
    file += static_cast<char>(length);
  }
  return check_file(resealed(file + input.substr(1) + std::string(kChecksumBytes, '\0')));
}

Inputs signature_seeds() {
  Inputs inputs;
  for (const SignatureFile& sample : signature_files())
    inputs.push_back(static_cast<char>(inputs.size()) + sample.body);
  return inputs;
}

// The lengths of some are those that get a key.
Inputs policy_seeds() {
  return {"a",
          "!b",
          "a and (not b or é)",
          "b and é or a and not b",
          "!(a&&b)||NOT\u00a0é |a",
          "not (not (a or b) and ((é & a)))",
          "2 of (a, b, not é)",
          "not 2 OF(\"a\", 1 of (b), a or é)",
          "\"a\" and (\"é\" or not b)"};
}

constexpr std::array kTargets = {
    FuzzTarget{"envelope", check_file, binary_seeds},
    FuzzTarget{"text", check_file, text_seeds},
    FuzzTarget{"json", check_file, json_seeds},
    FuzzTarget{"cereal", check_archive, archive_seeds},
    FuzzTarget{"signature", check_signature, signature_seeds},
    FuzzTarget{"policy", check_policy, policy_seeds},
    FuzzTarget{"crypto-sign", check_crypto_sign, crypto_sign_seeds},
    FuzzTarget{"falcon", check_falcon, falcon_seeds},
};

}  // namespace

bool FuzzTarget::run(const std::string& input) const {
  const bool read = check(input);
  const std::string mended = repaired(input);
  return (mended != input && check(mended)) || read;
}

std::span<const FuzzTarget> fuzz_targets() { return kTargets; }

}  // namespace postern::test
