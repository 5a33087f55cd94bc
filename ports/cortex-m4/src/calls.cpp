// The calls of m4.h and of the two sets' api.h.
#include <cstring>

#include "keys.hpp"
#include "length_prefix.hpp"
#include "postern/crypto_sign/bliss-b-1/api.h"
#include "protocols.hpp"
#include "signing.hpp"
#include "stack.hpp"

namespace postern::m4 {
namespace {

using detail::kMostLength;
using Length = unsigned long long;

// How far the work goes down the stack, and at least 256 bytes more, where an interrupt may have
// saved its registers. A test checks that margin.
constexpr std::size_t kKeypairStack = 6720;
constexpr std::size_t kPreparingStack = 6400;
constexpr std::size_t kQuickPreparingStack = 5400;
constexpr std::size_t kSigningStack = 5440;

std::byte* bytes(unsigned char* data) { return reinterpret_cast<std::byte*>(data); }
const std::byte* bytes(const unsigned char* data) {
  return reinterpret_cast<const std::byte*>(data);
}
PackedSecretKey secret_key(const unsigned char* sk) {
  return PackedSecretKey(bytes(sk), PackedSecretKey::extent);
}

int status(bool succeeded) { return succeeded ? 0 : -1; }

int keypair(std::uint8_t set_byte, unsigned char* pk, unsigned char* sk) {
  if (pk == nullptr || sk == nullptr) return -1;
  // Whoever ignores a failure must not be left with an earlier key.
  std::memset(pk, 0, PackedPublicKey::extent);
  std::memset(sk, 0, PackedSecretKey::extent);
  return status(on_clean_stack(kKeypairStack, [&] {
    return make_keypair(
        set_byte, std::span<std::byte, PackedPublicKey::extent>(bytes(pk), PackedPublicKey::extent),
        std::span<std::byte, PackedSecretKey::extent>(bytes(sk), PackedSecretKey::extent));
  }));
}

// The set's byte vouches for the slow condition, since the caller chose this set's function.
int sign_packed(unsigned char* sm, Length* smlen, const unsigned char* m, Length mlen,
                const unsigned char* sk, std::uint8_t set_byte) {
  if (smlen == nullptr) return -1;
  *smlen = 0;
  if (sk == nullptr || sk[PackedSecretKey::extent - 1] != set_byte || mlen > kMostLength) return -1;
  postern_m4_signing_key key;
  std::size_t length = 0;
  if (on_clean_stack(kQuickPreparingStack, [&] { return prepare(key, secret_key(sk)); }))
    postern_m4_sign(sm, &length, m, static_cast<std::size_t>(mlen), &key);
  detail::wipe(&key, sizeof key);
  *smlen = length;
  return status(length != 0);
}

int open_packed(unsigned char* m, Length* mlen, const unsigned char* sm, Length smlen,
                const unsigned char* pk) {
  if (mlen != nullptr) *mlen = 0;
  if (smlen > kMostLength) return -1;
  postern_m4_verifying_key key;
  // A key that this refuses is left as zeros, which opening refuses too.
  postern_m4_prepare_verifying_key(&key, pk, PackedPublicKey::extent);
  std::size_t length = 0;
  if (postern_m4_open(m, mlen == nullptr ? nullptr : &length, sm, static_cast<std::size_t>(smlen),
                      &key) != 0)
    return -1;
  *mlen = length;
  return 0;
}

}  // namespace
}  // namespace postern::m4

using namespace postern::m4;

int postern_m4_prepare_signing_key(postern_m4_signing_key* key, const unsigned char* sk,
                                   size_t sklen) {
  if (key == nullptr) return -1;
  std::memset(key, 0, sizeof *key);
  if (sk != nullptr && sklen == PackedSecretKey::extent && on_clean_stack(kPreparingStack, [&] {
        return prepare(*key, secret_key(sk)) && has_short_shifts(secret_key(sk));
      }))
    return 0;
  std::memset(key, 0, sizeof *key);
  return -1;
}

int postern_m4_prepare_verifying_key(postern_m4_verifying_key* key, const unsigned char* pk,
                                     size_t pklen) {
  if (key == nullptr) return -1;
  if (pk != nullptr && pklen == PackedPublicKey::extent &&
      prepare(*key, PackedPublicKey(bytes(pk), pklen)))
    return 0;
  std::memset(key, 0, sizeof *key);
  return -1;
}

int postern_m4_sign(unsigned char* sm, size_t* smlen, const unsigned char* m, size_t mlen,
                    const postern_m4_signing_key* key) {
  if (smlen == nullptr) return -1;
  *smlen = 0;
  if (sm == nullptr || key == nullptr || (m == nullptr && mlen != 0)) return -1;
  if (mlen > kMostLength - POSTERN_BLISS_1_CRYPTO_BYTES) return -1;
  *smlen = on_clean_stack(kSigningStack, [&] { return sign(bytes(sm), {bytes(m), mlen}, *key); });
  return status(*smlen != 0);
}

int postern_m4_open(unsigned char* m, size_t* mlen, const unsigned char* sm, size_t smlen,
                    const postern_m4_verifying_key* key) {
  if (mlen != nullptr) *mlen = 0;
  if (m == nullptr || smlen > kMostLength) return -1;
  if (mlen != nullptr && sm != nullptr && key != nullptr) {
    if (const auto message = open({bytes(sm), smlen}, *key)) {
      std::memmove(m, message->data(), message->size());
      *mlen = message->size();
      return 0;
    }
  }
  std::memset(m, 0, smlen);
  return -1;
}

#define POSTERN_DEFINE(symbol, set_byte)                                                           \
  int postern_##symbol##_crypto_sign_keypair(unsigned char* pk, unsigned char* sk) {               \
    return keypair(set_byte, pk, sk);                                                              \
  }                                                                                                \
  int postern_##symbol##_crypto_sign(unsigned char* sm, Length* smlen, const unsigned char* m,     \
                                     Length mlen, const unsigned char* sk) {                       \
    return sign_packed(sm, smlen, m, mlen, sk, set_byte);                                          \
  }                                                                                                \
  int postern_##symbol##_crypto_sign_open(unsigned char* m, Length* mlen, const unsigned char* sm, \
                                          Length smlen, const unsigned char* pk) {                 \
    return open_packed(m, mlen, sm, smlen, pk);                                                    \
  }
POSTERN_DEFINE(bliss_1, kBliss1)
POSTERN_DEFINE(bliss_b_1, kBlissB1)
