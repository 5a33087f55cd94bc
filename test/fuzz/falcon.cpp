#include "fuzz/falcon.hpp"

#include <algorithm>
#include <optional>

#include "fuzz/properties.hpp"
#include "postern/signature/falcon.hpp"

namespace postern::test {
namespace {

const std::filesystem::path kFolder = POSTERN_TEST_DATA "/falcon";

template <class T>
std::optional<T> try_read(const TrapdoorParams& params, const std::string& input) {
  // No byte follows a vector's last, so that AddressSanitizer sees a read past the end.
  const std::vector<char> exact(input.begin(), input.end());
  try {
    return from_falcon_bytes<T>(params, exact);
  } catch (const FormatError&) {
    return std::nullopt;
  }
}

struct Sample {
  explicit Sample(const char* name)
      : params(TrapdoorParams::named(name)),
        verifier(from_falcon_bytes<VerifyingKey>(params, read_file(kFolder / name / "pk"))) {
    for (const auto& entry : std::filesystem::directory_iterator(kFolder / name)) {
      files.push_back(read_file(entry.path()));
      if (const auto signature = try_read<Signature>(params, files.back()))
        signatures.push_back(*signature);
    }
    std::ranges::sort(files);
  }

  TrapdoorParams params;
  VerifyingKey verifier;
  std::vector<std::string> files;
  std::vector<Signature> signatures;
};

const std::vector<Sample>& samples() {
  static const std::vector all = {Sample("falcon-512"), Sample("falcon-1024")};
  return all;
}

bool check_as(const Sample& sample, const std::string& input) {
  static const std::string message = read_file(kFolder / "message");
  if (const auto key = try_read<VerifyingKey>(sample.params, input)) {
    require(string_of(to_falcon_bytes(*key)) == input, "a public key has one encoding");
    require(key->verify(message, sample.signatures.front()) == (*key == sample.verifier),
            "no other key takes a sample's signature");
    return true;
  }
  if (const auto key = try_read<SigningKey>(sample.params, input)) {
    require(string_of(to_falcon_bytes(*key)) == input, "a secret key has one encoding");
    Rng rng = Rng::from_seed("falcon");
    require(key->verifying_key().verify("", key->sign("", rng)), "a key that is read can sign");
    return true;
  }
  const auto signature = try_read<Signature>(sample.params, input);
  if (!signature) return false;
  const std::string written = string_of(to_falcon_bytes(*signature));
  require(input == written || input == written.substr(0, written.find_last_not_of('\0') + 1),
          "a signature is padded or compact");
  require(sample.verifier.verify(message, *signature) ==
              (std::ranges::count(sample.signatures, *signature) > 0),
          "only a sample's signature verifies");
  return true;
}

}  // namespace

bool check_falcon(const std::string& input) {
  return std::ranges::any_of(samples(), [&](const Sample& set) { return check_as(set, input); });
}

std::vector<std::string> falcon_seeds() {
  std::vector<std::string> seeds;
  for (const Sample& sample : samples())
    seeds.insert(seeds.end(), sample.files.begin(), sample.files.end());
  return seeds;
}

}  // namespace postern::test
