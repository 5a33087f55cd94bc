// An authority, a sender and a receiver, as processes that share nothing but files.
// The sender needs only the authority's public key, and writes before the receiver has a key.
#include <fstream>
#include <iterator>
#include <postern/postern.hpp>
#include <string>

#include "processes.hpp"

using namespace postern;

constexpr std::string_view kLetter = "Meet me at the postern gate.";

bool set_up_authority() {
  auto rng = Rng::from_os();
  IdentityAuthority::create(EncryptionParams::named("ibe-128"),
                            {"authority.key", "authority.pub", "authority.issued"}, rng);
  return true;
}

bool send_letter() {
  auto rng = Rng::from_os();
  const auto key = load<EncryptionKey>("authority.pub");
  OutputFile file("letter.enc");
  file.write(encrypt(key, Label::identity("carol@example.org"), kLetter, rng));
  file.commit();
  return true;
}

// A real authority first checks who is asking, and hands each key over in private.
bool issue_keys() {
  const IdentityAuthority authority(load<MasterKey>("authority.key"), "authority.issued");
  save("carol.key", authority.extract("carol@example.org"));
  save("dave.key", authority.extract("dave@example.org"));
  return true;
}

bool receive_letter() {
  std::ifstream file("letter.enc", std::ios::binary);
  const std::string encrypted(std::istreambuf_iterator<char>(file), {});
  const ByteVector bytes = decrypt(load<DecryptionKey>("carol.key"), encrypted);
  const std::string_view letter(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::cout << "carol reads: " << letter << '\n';
  try {
    static_cast<void>(decrypt(load<DecryptionKey>("dave.key"), encrypted));
    return false;
  } catch (const DecryptionError& error) {
    std::cout << "dave is told: " << error.what() << '\n';
    return letter == kLetter;
  }
}

int main() {
  const ScratchFolder folder;
  for (const auto party : {set_up_authority, send_letter, issue_keys, receive_letter})
    if (!in_process(party)) return 1;
}
