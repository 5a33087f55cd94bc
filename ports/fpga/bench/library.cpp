#include "library.hpp"

#include <openssl/sha.h>

#include <array>

#include "postern/signature/fiat_shamir.hpp"

namespace fpga::library {
namespace {

using postern::FiatShamirSignature;
using postern::FiatShamirSigningKey;
using postern::FiatShamirVerifyingKey;

constexpr std::size_t kDigestBytes = 32, kOpeningBytes = 12, kChecksumBytes = 8;

// docs/formats.md has the envelope. This part is the version, the kind and the scheme.
Bytes heading(const std::string& kind) {
  const std::string scheme = "ring-tesla-2";
  return Bytes{1, static_cast<char>(kind.size())} + kind + static_cast<char>(scheme.size()) +
         scheme;
}

Bytes enveloped(const std::string& kind, const Bytes& fields) {
  const Bytes body = heading(kind) + fields;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> checksum{};
  SHA256(reinterpret_cast<const unsigned char*>(body.data()), body.size(), checksum.data());
  Bytes file = "\x89PSTRN";
  const std::size_t length = kOpeningBytes + body.size() + kChecksumBytes;
  for (int shift = 0; file.size() < kOpeningBytes; shift += 8)
    file += static_cast<char>(length >> shift);
  return file + body + Bytes(checksum.begin(), checksum.begin() + kChecksumBytes);
}

Bytes copy_of(postern::Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.span().data()), bytes.span().size()};
}

template <class T>
Bytes fields_of(const std::string& kind, const T& object) {
  const Bytes file = copy_of(postern::to_bytes(object));
  const std::size_t start = kOpeningBytes + heading(kind).size();
  return file.substr(start, file.size() - start - kChecksumBytes);
}

// A secret file has tr last, and a frame has it first.
Bytes frame_of(const FiatShamirSigningKey& key) {
  const Bytes fields = fields_of("signing-key", key);
  const std::size_t polynomials = fields.size() - kDigestBytes;
  return fields.substr(polynomials) + fields.substr(0, polynomials);
}

Bytes frame_of(const FiatShamirVerifyingKey& key) {
  return copy_of(key.fingerprint()) + fields_of("verifying-key", key);
}

FiatShamirSigningKey signing_key(const Bytes& frame) {
  return postern::from_bytes<FiatShamirSigningKey>(
      enveloped("signing-key", frame.substr(kDigestBytes) + frame.substr(0, kDigestBytes)));
}

template <class Load>
bool loads(const Load& load) {
  try {
    static_cast<void>(load());
    return true;
  } catch (const postern::FormatError&) {
    return false;
  }
}

FiatShamirSignature signature_in(const Bytes& packed) {
  return postern::from_bytes<FiatShamirSignature>(signature_file(packed));
}

}  // namespace

Bytes secret_frame_in(const Bytes& file) {
  return frame_of(postern::from_bytes<FiatShamirSigningKey>(file));
}

Bytes public_frame_in(const Bytes& file) {
  return frame_of(postern::from_bytes<FiatShamirVerifyingKey>(file));
}

Bytes signature_file(const Bytes& packed) {
  Bytes length;  // In LEB128.
  std::size_t rest = packed.size();
  for (; rest >= 128; rest /= 128) length += static_cast<char>(128 + rest % 128);
  return enveloped("signature", length + static_cast<char>(rest) + packed);
}

KeyPair generate_keys(const std::string& seed) {
  auto rng = postern::Rng::from_seed(seed);
  const auto key =
      FiatShamirSigningKey::generate(postern::FiatShamirParams::named("ring-tesla-2"), rng);
  return {frame_of(key), frame_of(key.verifying_key())};
}

Bytes sign(const Bytes& secret, const Bytes& message) {
  auto rng = postern::Rng::from_seed("a test's signature");
  return fields_of("signature", signing_key(secret).sign(message, rng)).substr(2);  // The length.
}

bool accepts_secret(const Bytes& secret) {
  return loads([&] { return signing_key(secret); });
}

bool decodes(const Bytes& packed) {
  return loads([&] { return signature_in(packed); });
}

bool verifies(const Bytes& verifying, const Bytes& message, const Bytes& packed) {
  const auto key = postern::from_bytes<FiatShamirVerifyingKey>(
      enveloped("verifying-key", verifying.substr(kDigestBytes)));
  return decodes(packed) && key.verify(message, signature_in(packed));
}

}  // namespace fpga::library
