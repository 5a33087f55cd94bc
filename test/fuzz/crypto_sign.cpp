#include "fuzz/crypto_sign.hpp"

#include <algorithm>
#include <array>

#include "fuzz/properties.hpp"
#include "sets.hpp"

namespace postern::test {
namespace {

using detail::CryptoSignSet;
using detail::kCryptoSignSets;

// No byte follows a vector's last, so that AddressSanitizer sees a read past the end.
using Octets = std::vector<unsigned char>;
using Sample = std::array<Octets, 3>;
constexpr std::array kParts = {"pk", "sk", "sm"};

const std::vector<Sample>& samples() {
  static const std::vector<Sample> all = [] {
    const std::filesystem::path folder = POSTERN_TEST_DATA "/crypto_sign";
    std::vector<Sample> read(kCryptoSignSets.size());
    for (std::size_t set = 0; set < read.size(); ++set) {
      for (std::size_t part = 0; part < kParts.size(); ++part) {
        const std::string bytes = read_file(folder / kCryptoSignSets[set].name / kParts[part]);
        read[set][part].assign(bytes.begin(), bytes.end());
      }
    }
    return read;
  }();
  return all;
}

bool signs(const CryptoSignSet& set, const Octets& sk) {
  Octets sm(set.added_bytes);
  CryptoSignSet::Length smlen = 0;
  return set.sign(sm.data(), &smlen, nullptr, 0, sk.data()) == 0;
}

bool opens(const CryptoSignSet& set, const Octets& sm, const Octets& pk) {
  Octets m(sm.size());
  CryptoSignSet::Length mlen = 0;
  const bool opened = set.open(m.data(), &mlen, sm.data(), sm.size(), pk.data()) == 0;
  require(as_text(m).substr(0, mlen) == (opened ? kSampleMessage : ""),
          "only a signed message opens");
  require(opened || std::ranges::count(m, 0) == std::ssize(m), "a refusal leaves no message");
  return opened;
}

}  // namespace

bool check_crypto_sign(const std::string& input) {
  if (input.empty()) return false;
  const std::size_t choice = static_cast<unsigned char>(input.front());
  const std::size_t index = choice / kParts.size() % kCryptoSignSets.size();
  const std::size_t part = choice % kParts.size();
  const CryptoSignSet& set = kCryptoSignSets[index];

  Sample changed = samples()[index];
  const auto& [pk, sk, sm] = changed;
  const bool is_key = &changed[part] != &sm;
  std::string bytes = input.substr(1);
  if (is_key) bytes.resize(changed[part].size());
  changed[part] = Octets(bytes.begin(), bytes.end());

  const bool accepted = &changed[part] == &sk ? signs(set, sk) : opens(set, sm, pk);
  const bool malleable = !is_key && set.name.starts_with("glp");
  require(!accepted || malleable || changed == samples()[index], "what was changed is refused");
  return accepted;
}

std::vector<std::string> crypto_sign_seeds() {
  std::vector<std::string> seeds;
  for (const Sample& sample : samples())
    for (const Octets& part : sample)
      seeds.push_back(static_cast<char>(seeds.size()) + string_of(part));
  return seeds;
}

}  // namespace postern::test
