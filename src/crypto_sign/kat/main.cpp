// postern-kat writes the known-answer files of NIST's post-quantum project.
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <optional>
#include <vector>

#include "kat/drbg.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/support/output_file.hpp"
#include "randombytes.hpp"
#include "sets.hpp"

namespace postern::detail {
namespace {

using Octets = std::vector<unsigned char>;

constexpr std::string_view kUsage =
    "Usage: postern-kat SET...\n"
    "\n"
    "Writes SET/PQCsignKAT_N.rsp for each set, where N is the size of its secret keys.\n"
    "The set 'all' stands for every one. The keys come from public seeds, and protect nothing.\n";

std::optional<Drbg> record_source;  // What randombytes draws from.

std::string hex_line(std::string_view key, Bytes value) {
  std::string hex = to_hex(value.span());
  for (char& digit : hex) digit = static_cast<char>(std::toupper(digit));
  return concat(key, " = ", hex, "\n");
}

std::string record(const CryptoSignSet& set, std::size_t count, Drbg& inputs) {
  Drbg::Seed seed;
  Octets message(33 * (count + 1));
  inputs.fill(seed);
  inputs.fill(message);
  record_source.emplace(seed);

  Octets pk(set.public_key_bytes);
  Octets sk(set.secret_key_bytes);
  Octets sm(set.added_bytes + message.size());
  Octets opened(sm.size());
  CryptoSignSet::Length smlen = 0;
  CryptoSignSet::Length mlen = 0;
  if (set.keypair(pk.data(), sk.data()) != 0 ||
      set.sign(sm.data(), &smlen, message.data(), message.size(), sk.data()) != 0 ||
      set.open(opened.data(), &mlen, sm.data(), smlen, pk.data()) != 0 ||
      !std::ranges::equal(std::span(opened).first(mlen), message))
    throw StateError(concat("record ", count, " of ", set.name,
                            " did not sign and open; free some memory, and run the tests"));
  return concat("count = ", count, "\n", hex_line("seed", seed), "mlen = ", mlen, "\n",
                hex_line("msg", message), hex_line("pk", pk), hex_line("sk", sk), "smlen = ", smlen,
                "\n", hex_line("sm", std::span(sm).first(smlen)), "\n");
}

// Each set has a folder, since several have secret keys of one size.
void write_file(const CryptoSignSet& set) {
  constexpr std::size_t kRecords = 100;
  const std::filesystem::path folder = set.name;
  const std::filesystem::path path = folder / concat("PQCsignKAT_", set.secret_key_bytes, ".rsp");
  std::filesystem::create_directory(folder);
  OutputFile file(path);

  Drbg::Seed seed;
  std::iota(seed.begin(), seed.end(), 0);
  Drbg inputs(seed);
  file.write(concat("# ", set.name, "\n\n"));
  for (std::size_t count = 0; count < kRecords; ++count) file.write(record(set, count, inputs));
  file.commit();
  std::cout << path.string() << '\n';
}

std::string set_names() {
  std::vector<std::string> names;
  for (const CryptoSignSet& set : kCryptoSignSets) names.emplace_back(set.name);
  return join(names, ", ");
}

std::vector<const CryptoSignSet*> chosen_sets(const std::vector<std::string_view>& arguments) {
  std::vector<const CryptoSignSet*> sets;
  for (const std::string_view argument : arguments) {
    const std::string name = canonical_name(argument);
    if (name != "all" && find_crypto_sign_set(name) == nullptr)
      throw ParameterError(concat("there is no signature set ", quote(argument),
                                  "; choose all, or from ", set_names()));
    for (const CryptoSignSet& set : kCryptoSignSets)
      if ((name == "all" || name == set.name) && std::ranges::count(sets, &set) == 0)
        sets.push_back(&set);
  }
  return sets;
}

int run(const std::vector<std::string_view>& arguments) {
  const bool asked =
      std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0;
  if (asked || arguments.empty()) {
    (asked ? std::cout : std::cerr) << kUsage << "\nSets: " << set_names() << '\n';
    return asked ? 0 : 2;
  }
  for (const CryptoSignSet* set : chosen_sets(arguments)) write_file(*set);
  return 0;
}

}  // namespace
}  // namespace postern::detail

extern "C" void randombytes(unsigned char* buffer, unsigned long long length) {
  postern::detail::record_source.value().fill({buffer, static_cast<std::size_t>(length)});
}

int main(int argc, char** argv) {
  try {
    return postern::detail::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "postern-kat: " << postern::detail::printable(error.what()) << '\n';
    return 2;
  }
}
