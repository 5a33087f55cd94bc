#pragma once

#include <array>
#include <span>

namespace postern::detail {

// NIST SP 800-90A's CTR_DRBG with AES-256 and no derivation function, from which NIST's harness
// draws everything in a KAT file. Its seeds are public, so it wipes nothing.
class Drbg {
 public:
  using Seed = std::array<unsigned char, 48>;

  explicit Drbg(const Seed& seed);

  // Each call ends with a new key, so the bytes depend on how they are cut into calls.
  void fill(std::span<unsigned char> out);

 private:
  Seed state_{};  // The key, and then the counter.
};

}  // namespace postern::detail
