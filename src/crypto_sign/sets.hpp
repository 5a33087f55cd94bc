// Every set of the C interface, for programs that choose one at run time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "crypto_sign_rows.hpp"

namespace postern::detail {

struct CryptoSignSet {
  using Length = unsigned long long;
  using Transform = int(unsigned char* out, Length* out_length, const unsigned char* in,
                        Length in_length, const unsigned char* key);

  std::string_view name;
  std::uint8_t set_byte;
  std::size_t public_key_bytes, secret_key_bytes, added_bytes;
  int (*keypair)(unsigned char* pk, unsigned char* sk);
  Transform* sign;
  Transform* open;
};

#define POSTERN_ROW(name, symbol, Scheme, ...)                             \
  CryptoSignSet{name, __VA_ARGS__, postern_##symbol##_crypto_sign_keypair, \
                postern_##symbol##_crypto_sign, postern_##symbol##_crypto_sign_open},
inline constexpr std::array kCryptoSignSets = {POSTERN_EACH_CRYPTO_SIGN_SET(POSTERN_ROW)};
#undef POSTERN_ROW

// Null if there is none.
constexpr const CryptoSignSet* find_crypto_sign_set(std::string_view name) noexcept {
  for (const CryptoSignSet& set : kCryptoSignSets)
    if (set.name == name) return &set;
  return nullptr;
}

}  // namespace postern::detail
