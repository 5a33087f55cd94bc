// The signer in plain C++, down to the byte. It shares no code with the library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "oracle/fiat_shamir.hpp"

namespace fpga {

using Bytes = std::string;
using Polynomial = std::vector<std::int64_t>;

inline constexpr std::size_t kDegree = 512;
inline constexpr std::int64_t kModulus = 51750913;
inline constexpr std::int64_t kMaskBound = 4194303;  // B
inline constexpr std::int64_t kSecretBound = 3173;   // U
inline constexpr std::int64_t kErrorBound = 2766;    // L
inline constexpr std::int64_t kResponseBound = kMaskBound - kSecretBound;

using oracle::shake256;

using Secret = std::array<Polynomial, 3>;     // s, e1, e2
using PublicKey = std::array<Polynomial, 2>;  // t1, t2

// Coefficients from -100 to 100, so every such secret is short enough.
Secret secret_from(const std::string& name);
PublicKey public_key_of(const Secret& secret);

// What a core takes as its key: tr, and then the polynomials. Neither checks a bound.
Bytes key_frame(const Secret& secret);
Bytes key_frame(const PublicKey& key);
Secret secret_in(const Bytes& key_frame);

struct Term {
  std::size_t position;
  bool negative;
};

struct Signature {
  // Checks no bound, so it can write what a verifier must refuse. z is stored modulo 2^23.
  Bytes packed() const;

  Polynomial z;
  std::vector<Term> c;  // By position.
};

// The values that a signer tests, and so the places where it could be off by one.
enum class Limit : std::uint8_t { least_z, most_z, least_low_w, most_low_w, most_w };

struct Attempt {
  // By how much the worst coefficient is within that limit. It is negative if one is past it.
  std::int64_t margin(Limit limit) const { return margins[static_cast<std::size_t>(limit)]; }
  std::size_t broken_limits() const;
  bool skips() const { return skipped_codes + skipped_words != 0; }

  Signature signature;
  std::array<std::int64_t, 5> margins{};
  int skipped_codes = 0;  // Of the mask.
  int skipped_words = 0;  // Of the challenge.
};

class Model {
 public:
  explicit Model(const Secret& secret);

  Attempt attempt_with_mask(const Bytes& message, const Polynomial& mask) const;
  Attempt attempt(const Bytes& fresh, const Bytes& message, int number) const;
  // The last of them is the one that is kept.
  std::vector<Attempt> attempts(const Bytes& fresh, const Bytes& message) const;
  // The first numbered fresh bytes whose attempts pass that test.
  Bytes fresh_bytes_where(const Bytes& message,
                          const std::function<bool(const std::vector<Attempt>&)>& wanted) const;
  // Those that take so many attempts, and skip nothing in them.
  Bytes fresh_bytes_for(const Bytes& message, std::size_t count) const;

 private:
  Bytes digest_of(const Bytes& message) const;

  Secret secret_;
  Bytes tr_, seed_;
};

// Repeatable stand-ins for a host's 32 random bytes.
inline Bytes numbered_fresh_bytes(std::size_t number) {
  return shake256(std::to_string(number), 32);
}

}  // namespace fpga
