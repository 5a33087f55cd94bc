#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "postern/m4.h"

namespace postern::m4 {

// Returns the length of sm, or 0. It leaves secrets on the stack.
// In: sm has room for CRYPTO_BYTES more than the message, which it may overlap.
std::size_t sign(std::byte* sm, std::span<const std::byte> message,
                 const postern_m4_signing_key& key);

// The part of sm that is its message, if its signature holds.
std::optional<std::span<const std::byte>> open(std::span<const std::byte> sm,
                                               const postern_m4_verifying_key& key);

}  // namespace postern::m4
