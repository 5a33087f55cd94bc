// Falcon's own formats, those of round 3, for the sets falcon-512 and falcon-1024.
// docs/falcon.md gives the layouts.
#pragma once

#include <string_view>

#include "postern/signature/gpv.hpp"

namespace postern {

/// The bytes that other Falcon libraries read. Throws ParameterError for any other set.
[[nodiscard]] ByteVector to_falcon_bytes(const VerifyingKey& key);
[[nodiscard]] ByteVector to_falcon_bytes(const SigningKey& key);
/// The padded form. Only an imported signature can be too long for that, and it stays compact.
[[nodiscard]] ByteVector to_falcon_bytes(const Signature& signature);

/// Reads a VerifyingKey, a SigningKey or a Signature, padded or compact, and checks it. Throws
/// FormatError, whose message `name` begins, or ParameterError if the set is not Falcon's.
template <class T>
[[nodiscard]] T from_falcon_bytes(const TrapdoorParams& params, Bytes bytes,
                                  std::string_view name = "the data") = delete;

/// @cond Internal
template <>
VerifyingKey from_falcon_bytes(const TrapdoorParams& params, Bytes bytes, std::string_view name);
template <>
SigningKey from_falcon_bytes(const TrapdoorParams& params, Bytes bytes, std::string_view name);
template <>
Signature from_falcon_bytes(const TrapdoorParams& params, Bytes bytes, std::string_view name);
/// @endcond

}  // namespace postern
