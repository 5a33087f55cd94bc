// The inner code of the Fiat-Shamir signatures. It is handed its memory, hash and random bytes, and
// needs neither exceptions nor threads, so that ports/cortex-m4 can compile it too.
//
// Timing: no branch, address or division depends on a secret key, a mask, or a response that was
// not kept. Each attempt's challenge and fate are public, as is all of verification.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fiat_shamir/sets.hpp"
#include "postern/math/detail/gaussian_source.hpp"
#include "postern/math/detail/small_poly.hpp"

namespace postern::detail {

// Unlike &&, this does not branch on each condition, which would show the one that failed.
template <class... Conditions>
constexpr bool all_hold(Conditions... conditions) noexcept {
  return (static_cast<unsigned>(conditions) & ...) != 0;
}

template <class T>
constexpr T magnitude(T x) noexcept {
  const T sign = x >> (8 * sizeof(T) - 1);
  return (x ^ sign) - sign;
}

// The hash of one message's digest, followed by a commitment.
class ChallengeHash {
 public:
  // The start of the output for each of `count` commitments, however much of it is asked for. Both
  // spans are that many equal pieces, end to end.
  virtual void stream(std::size_t count, std::span<const std::byte> commitments,
                      std::span<std::byte> out) = 0;

 protected:
  ~ChallengeHash() = default;
};

struct Challenge {
  Challenge ascending() const noexcept;
  std::span<const Monomial> terms() const noexcept { return {slots.data(), size}; }

  std::array<Monomial, kMostTerms> slots{};
  std::size_t size = 0;
};

// Keys, laid out for products. Where there are several polynomials, one follows another.
struct PublicTables {
  ConstCoefficients factors;    // Of the polynomials that multiply the mask.
  ConstCoefficients rotations;  // Of those that multiply the challenge.
};
struct SecretTables {
  std::span<Rotation> rotations;
  std::span<std::int8_t> ternary_rotations;  // In GLP, in their place.
  Coefficients correlations;                 // <S, X^j S> for j < n, in BLISS-B.
};
struct Signer {
  ConstCoefficients factors;
  std::span<const Rotation> rotations;
  std::span<const std::int8_t> ternary_rotations;
  ConstCoefficients correlations;
  const GaussianSource* gaussian;
};

// One attempt's memory. The response starts out as the mask.
struct Attempt {
  Coefficients response;
  Coefficients scratch;
  std::span<std::byte> commitment;  // Rounded, as it is hashed.
};
// Enough to make a key, or to verify. BLISS needs two to make a key, and one to verify.
inline constexpr std::size_t kScratchPolynomials = 3;
// Attempts whose commitments are hashed side by side.
inline constexpr std::size_t kMostAtOnce = kSmallDevice ? 1 : 4;

// A proof of knowledge of the secret key in three moves. Hashing the commitment to get the
// challenge makes it a signature.
class Protocol {
 public:
  // The polynomials in each part of an Attempt.
  struct Shape {
    std::size_t response, scratch, commitment;
  };

  const ParameterSet& set() const noexcept { return set_; }

  // How many attempts to commit to at once, for a hash with that many lanes. Those after the one
  // that is kept are wasted. In: `respond` draws nothing, if this is over 1.
  virtual std::size_t attempts_at_once(std::size_t /*lanes*/) const noexcept { return 1; }
  // The entries of scratch memory that `sign` needs, and the place of each attempt in them.
  std::size_t signing_scratch(std::size_t at_once) const noexcept;
  Attempt attempt_in(Coefficients response, Coefficients scratch, std::size_t index,
                     std::size_t at_once) const noexcept;

  // Returns the number of attempts, or 0 if all failed, which has a chance under 2^-200. Attempts
  // are judged in the order of their masks, so the signature does not depend on `at_once`.
  std::size_t sign(const Signer& signer, Coefficients response, Challenge& challenge,
                   Coefficients scratch, std::size_t at_once, ChallengeHash& hash,
                   RandomSource& random) const;
  // Takes any response. In: the terms have distinct positions under n.
  bool verify(const PublicTables& key, ConstCoefficients response, const Challenge& claimed,
              Coefficients scratch, ChallengeHash& hash) const;

  // Draws secrets until one is a key. False if none was, which has a chance under 2^-200.
  bool generate_key(Coefficients secret, ConstCoefficients factors, Coefficients public_key,
                    Coefficients scratch, RandomSource& random) const;
  // The slow one of a key's conditions, if the set has one. Takes entries as below.
  virtual bool has_short_shifts(ConstCoefficients /*secret*/, Coefficients /*scratch*/) const {
    return true;
  }
  // False if `secret` fails any other condition. `factors` are those that all keys share.
  // In: entries of the width that the set stores.
  virtual bool derive_public_key(ConstCoefficients secret, ConstCoefficients factors,
                                 Coefficients public_key, Coefficients scratch) const = 0;
  virtual void write_tables(ConstCoefficients secret, const SecretTables& tables,
                            Coefficients scratch) const = 0;

  using Commitment = std::span<const std::byte>;
  virtual void commit(const Signer& signer, const Attempt& attempt, RandomSource& random) const = 0;
  Challenge challenge(Commitment commitment, ChallengeHash& hash) const;
  // False if the response must be thrown away, because it would leak the key or fail to verify.
  virtual bool respond(const Signer& signer, const Attempt& attempt, const Challenge& challenge,
                       RandomSource& random) const = 0;
  // Gives a response that was kept its final form.
  virtual void finish(const Attempt& /*attempt*/) const {}
  virtual bool is_short(ConstCoefficients response) const = 0;
  // In: is_short(response).
  virtual void recommit(const PublicTables& key, ConstCoefficients response,
                        const Challenge& challenge, Coefficients scratch,
                        std::span<std::byte> commitment) const = 0;

 protected:
  constexpr Protocol(const ParameterSet& set, const SmallProducts& ring, Shape shape) noexcept
      : set_(set), ring_(ring), shape_(shape) {}
  ~Protocol() = default;

  virtual void draw_secret(Coefficients secret, RandomSource& random) const = 0;
  // From the start of its stream. It has too few terms if that was too short.
  virtual Challenge read_challenge(std::span<const std::byte> stream) const = 0;

  const SmallProducts& ring() const noexcept { return ring_; }

  // Polynomial `index` of several; and its factor or rotations, which are twice as long.
  template <class T>
  std::span<T> part(std::span<T> all, std::size_t index) const noexcept {
    return all.subspan(index * set_.degree, set_.degree);
  }
  template <class T>
  std::span<T> table(std::span<T> all, std::size_t index) const noexcept {
    return all.subspan(2 * index * set_.degree, 2 * set_.degree);
  }
  void multiply(ConstCoefficients values, ConstCoefficients factor, Coefficients out) const {
    ring_.transform(values, out);
    ring_.multiply(out, factor, out);
  }
  // Distinct positions, from 16 bits each. The top bit is the sign, if there is one.
  Challenge scattered_challenge(std::span<const std::byte> stream, bool with_signs) const;

 private:
  std::size_t commitment_bytes() const noexcept {
    return shape_.commitment * set_.degree * set_.commitment_bytes;
  }
  Challenge challenge_from(std::span<const std::byte> first_block, Commitment commitment,
                           ChallengeHash& hash) const;
  Challenge challenge_from_more_blocks(Commitment commitment, ChallengeHash& hash) const;

  const ParameterSet& set_;
  const SmallProducts& ring_;
  Shape shape_;
};

}  // namespace postern::detail
