// Turns the files pk and sm, as a device leaves them, into key.pub, message and message.sig.
#include <fstream>
#include <iostream>
#include <iterator>

#include "packing.hpp"
#include "postern/signature/files.hpp"

int main(int argc, char** argv) try {
  using namespace postern;
  const detail::CryptoSignSet* set = argc == 2 ? detail::find_crypto_sign_set(argv[1]) : nullptr;
  if (set == nullptr) throw ParameterError("give the name of a Fiat-Shamir set");
  const auto read = [](const char* name) {
    std::ifstream in(name, std::ios::binary);
    if (!in) throw ParameterError(detail::concat("there is no file ", name, " here"));
    return std::string(std::istreambuf_iterator<char>(in), {});
  };
  const std::string sm = read("sm");
  const auto packed = detail::part_after_length(detail::bytes_of(sm));
  if (!packed) throw FormatError("sm is shorter than its signature");

  const detail::Packing<FiatShamir> packing(*set);
  save("key.pub", packing.unpack_verifying_key(detail::bytes_of(read("pk"))));
  save("message.sig", packing.unpack_signature(*packed));
  std::ofstream message("message", std::ios::binary);
  return message << sm.substr(detail::kPrefixBytes + packed->size()) << std::flush ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
