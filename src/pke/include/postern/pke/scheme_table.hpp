// The table of built-in schemes. The build reads it: the line `some_name` stands for the class
// schemes::SomeName in schemes/some_name.hpp.
#pragma once

#include <cstdint>

namespace postern {

/// Names a scheme: one of these, or one that define_scheme has returned. docs/encryption.md gives
/// their security notions and caveats. All need a random oracle, for their KEM and for the rows
/// that they expand from a public seed.
enum class EncryptionScheme : std::uint8_t {
  lpr,       ///< Public-key encryption from Ring-LWE.
  gpv_ibe,   ///< Identity-based, by hashing a name to a target.
  hibe,      ///< Hierarchical identity-based, by tags. At depth 1 it is the tag IBE.
  cp_abe,    ///< Keys have attributes, and ciphertexts a policy.
  kp_abe,    ///< Keys have a policy, and ciphertexts attributes.
  ntru_ibe,  ///< Identity-based, with small ciphertexts, on one NTRU trapdoor.
};

}  // namespace postern
