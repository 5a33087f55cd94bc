// What is sent of a carrier: the places of the scheme's code, whole or rounded to `carrier_bits`.
#pragma once

#include <cstddef>

#include "postern/pke/setting.hpp"
#include "postern/support/detail/fields.hpp"

namespace postern::detail {

inline constexpr std::size_t kMostCarrierBits = 11;

// Throws ParameterError unless the ring suits the scheme's code and its rounding.
void require_carrier_ring(const SchemeFacts& facts, const Ring& ring);

// What a receiver gets of it. Two of these that differ are stored differently.
// Timing: no branch or address follows a coefficient.
Poly<> as_sent(const EncryptionSetting& setting, const Poly<>& carrier);

std::size_t stored_carrier_bits(const EncryptionSetting& setting);

void write_carrier(FieldWriter& out, const EncryptionSetting& setting, const Poly<>& carrier);
Poly<> read_carrier(FieldReader& in, const EncryptionSetting& setting);

}  // namespace postern::detail
