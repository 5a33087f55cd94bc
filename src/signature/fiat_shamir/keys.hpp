// What lies behind the handles of fiat_shamir.hpp.
#pragma once

#include <optional>

#include "fiat_shamir/setup.hpp"
#include "postern/signature/fiat_shamir.hpp"

namespace postern::detail {

struct PublicState {
  Buffer<std::int32_t> values;
  Digest digest{};
  Buffer<std::int32_t> storage;  // For whichever of the tables is this key's own.
  PublicTables tables;
};

struct SecretState {
  Buffer<std::int32_t> values;
  Buffer<std::int16_t> rotations;
  Buffer<std::int8_t> ternary_rotations;
  Buffer<std::int32_t> correlations;
  SecretBytes<32> seed;  // A hash of the values.
};

enum class KeyTests : std::uint8_t { all, quick };  // The quick ones leave out has_short_shifts.

// Nothing, if `secret` is not a key of that set.
std::optional<FiatShamirSigningKey> complete_key(const FiatShamirParams& params,
                                                 Buffer<std::int32_t> secret,
                                                 KeyTests tests = KeyTests::all);

// In: the protocol has passed `secret`, and derived `public_key` from it.
FiatShamirSigningKey assemble_key(const FiatShamirParams& params, Buffer<std::int32_t> secret,
                                  Buffer<std::int32_t> public_key);

Signer signer_of(const FiatShamirSigningKey& key, const TableGaussian* sampler = nullptr);

}  // namespace postern::detail
