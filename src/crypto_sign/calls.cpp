// The three calls of api.h, for every set.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "entropy.hpp"
#include "packing.hpp"

namespace postern::detail {
namespace {

using Length = CryptoSignSet::Length;

ConstBytes view(const unsigned char* data, Length length) noexcept {
  return std::as_bytes(std::span(data, static_cast<std::size_t>(length)));
}

// Unlike memmove, it takes the null pointer of an empty message.
void move_to(unsigned char* out, ConstBytes bytes) noexcept {
  if (!bytes.empty()) std::memmove(out, bytes.data(), bytes.size());
}

Rng rng_from_randombytes() {
  SecretBytes<32> seed;
  if (!draw_entropy(seed.bytes)) throw SystemError("randombytes gave no entropy; check its source");
  return Rng::from_seed(seed.bytes);
}

// `call` returns whether it succeeded. No exception may reach a C caller.
int status_of(const auto& call) noexcept {
  try {
    return call() ? 0 : -1;
  } catch (...) {
    return -1;
  }
}

template <class Scheme>
int make_keypair(const CryptoSignSet& set, unsigned char* pk, unsigned char* sk) noexcept {
  if (pk == nullptr || sk == nullptr) return -1;
  // Whoever ignores a failure must not be left with an earlier key.
  std::fill_n(pk, set.public_key_bytes, 0);
  std::fill_n(sk, set.secret_key_bytes, 0);
  return status_of([&] {
    const Packing<Scheme> packing(set);
    Rng rng = rng_from_randombytes();
    const auto key = Scheme::SigningKey::generate(packing.params(), rng);
    const ByteVector secret = packing.pack(key);
    const ByteVector published = packing.pack(key.verifying_key());
    if (published.size() != set.public_key_bytes ||
        secret.size() + published.size() + 1 != set.secret_key_bytes)
      return false;
    move_to(pk, published);
    move_to(sk, secret);
    move_to(sk + secret.size(), published);
    sk[set.secret_key_bytes - 1] = set.set_byte;
    return true;
  });
}

template <class Scheme>
int sign_message(const CryptoSignSet& set, unsigned char* sm, Length* smlen, const unsigned char* m,
                 Length mlen, const unsigned char* sk) noexcept {
  if (smlen == nullptr) return -1;
  *smlen = 0;
  if (sm == nullptr || sk == nullptr || (m == nullptr && mlen != 0)) return -1;
  if (mlen > kMostLength - set.added_bytes) return -1;
  if (sk[set.secret_key_bytes - 1] != set.set_byte) return -1;
  return status_of([&] {
    const Packing<Scheme> packing(set);
    const std::size_t secret_bytes = set.secret_key_bytes - set.public_key_bytes - 1;
    const auto key = packing.unpack_signing_key(view(sk, secret_bytes));
    if (as_text(Bytes(packing.pack(key.verifying_key()))) !=
        as_text(view(sk + secret_bytes, set.public_key_bytes)))
      return false;

    Rng rng = rng_from_randombytes();
    const ByteVector head =
        with_length(packing.pack(key.sign(view(m, mlen), rng)), set.added_bytes);
    move_to(sm + head.size(), view(m, mlen));  // First, since the head may cover the message.
    move_to(sm, head);
    *smlen = head.size() + mlen;
    return true;
  });
}

template <class Scheme>
int open_message(const CryptoSignSet& set, unsigned char* m, Length* mlen, const unsigned char* sm,
                 Length smlen, const unsigned char* pk) noexcept {
  if (mlen != nullptr) *mlen = 0;
  if (m == nullptr || smlen > kMostLength) return -1;
  const int status = status_of([&] {
    if (mlen == nullptr || sm == nullptr || pk == nullptr) return false;
    const auto packed = part_after_length(view(sm, std::min<Length>(smlen, set.added_bytes)));
    if (!packed) return false;
    const ConstBytes message = view(sm, smlen).subspan(kPrefixBytes + packed->size());
    const Packing<Scheme> packing(set);
    const auto signature = packing.unpack_signature(*packed);
    if (!packing.unpack_verifying_key(view(pk, set.public_key_bytes)).verify(message, signature))
      return false;
    move_to(m, message);
    *mlen = message.size();
    return true;
  });
  if (status != 0) std::fill_n(m, smlen, 0);
  return status;
}

}  // namespace
}  // namespace postern::detail

using namespace postern;
using namespace postern::detail;

#define POSTERN_DEFINE(name, symbol, Scheme, ...)                                                  \
  static constexpr const CryptoSignSet& symbol = *find_crypto_sign_set(name);                      \
  static_assert(symbol.added_bytes <= 1 << (8 * kPrefixBytes), "the length in sm would overflow"); \
  int postern_##symbol##_crypto_sign_keypair(unsigned char* pk, unsigned char* sk) {               \
    return make_keypair<Scheme>(symbol, pk, sk);                                                   \
  }                                                                                                \
  int postern_##symbol##_crypto_sign(unsigned char* sm, Length* smlen, const unsigned char* m,     \
                                     Length mlen, const unsigned char* sk) {                       \
    return sign_message<Scheme>(symbol, sm, smlen, m, mlen, sk);                                   \
  }                                                                                                \
  int postern_##symbol##_crypto_sign_open(unsigned char* m, Length* mlen, const unsigned char* sm, \
                                          Length smlen, const unsigned char* pk) {                 \
    return open_message<Scheme>(symbol, m, mlen, sm, smlen, pk);                                   \
  }
POSTERN_EACH_CRYPTO_SIGN_SET(POSTERN_DEFINE)
