// Keys as the C interface packs them. These functions leave secrets on the stack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "postern/crypto_sign/bliss-1/api.h"
#include "postern/m4.h"

namespace postern::m4 {

using PackedPublicKey = std::span<const std::byte, CRYPTO_PUBLICKEYBYTES>;
using PackedSecretKey = std::span<const std::byte, CRYPTO_SECRETKEYBYTES>;

bool make_keypair(std::uint8_t set_byte, std::span<std::byte, PackedPublicKey::extent> pk,
                  std::span<std::byte, PackedSecretKey::extent> sk);

// False unless every coefficient is under q.
bool prepare(postern_m4_verifying_key& key, PackedPublicKey pk);
// False unless the parts of sk agree, and meet the quick conditions of its set.
bool prepare(postern_m4_signing_key& key, PackedSecretKey sk);
// The slow condition. In: sk has passed `prepare`.
bool has_short_shifts(PackedSecretKey sk);

}  // namespace postern::m4
