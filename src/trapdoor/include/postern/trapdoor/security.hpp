// Security estimates, in bits of classical core-SVP: BKZ with block size beta costs 2^(0.292 beta).
// They are no gate counts, and leave out hybrid and quantum attacks, ring structure and side
// channels. docs/parameters.md has the formulas and the whole list.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "postern/trapdoor/params.hpp"

namespace postern {

class Trapdoor;

/// How each integer of an LWE secret is drawn.
enum class LweSecret : std::uint8_t {
  gaussian,  ///< Like the noise.
  ternary,   ///< Uniformly from -1, 0 and 1.
  binary,    ///< Uniformly from 0 and 1.
};

/// Given `samples` noisy inner products modulo q with a secret of `dimension` integers, find it.
struct LweProblem {
  std::size_t dimension = 0;
  Integer modulus{};
  Stddev stddev = Stddev::smoothing();  ///< Of the noise.
  std::size_t samples = 0;
  LweSecret secret = LweSecret::gaussian;
};

/// Bits of security against the primal and the dual attack. Neither exceeds the cost of guessing
/// the secret.
struct LweEstimate {
  double usvp, dual;
  /// One sentence for each figure that is only a floor, or otherwise outside the model.
  std::vector<std::string> caveats{};

  double bits() const noexcept { return std::min(usvp, dual); }
};

LweEstimate estimate_lwe(const LweProblem& problem);

/// What the bound of a SIS problem limits.
enum class SisNorm : std::uint8_t {
  euclidean,  ///< The length of the whole vector.
  infinity,   ///< The magnitude of each integer in it.
};

/// Given a uniform `dimension` x `cols` matrix modulo q, find a vector in its kernel, not zero,
/// whose norm is at most `bound`.
struct SisProblem {
  std::size_t dimension = 0;
  Integer modulus{};
  std::size_t cols = 0;
  double bound = 0;
  SisNorm norm = SisNorm::euclidean;
};

/// 0 if the bound reaches q, or in the infinity norm q/2. Infinity if no solution is expected.
double estimate_sis(const SisProblem& problem);
/// Why that figure is 0, infinite, unchecked or only a floor, if it is.
std::optional<std::string> sis_caveat(const SisProblem& problem);

/// Bits of security of GPV signatures, or of any scheme that rests on the same two problems.
/// Keys come from 256-bit seeds, so the first two figures stop at 256.
struct SecurityEstimate {
  /// To find the trapdoor from the public matrix.
  double key_recovery_bits;
  /// To find a second preimage within the norm bound, as a forger must.
  double forgery_bits;
  /// The attacks on the key. A statistical construction has none, and its key is as hard to recover
  /// as a signature is to forge. Of an NTRU key, only `usvp` counts.
  std::optional<LweEstimate> lwe;
  /// One sentence for each way in which these parameters leave the range of the model.
  std::vector<std::string> caveats;
  /// The lattice attack on forgery, which like those of `lwe` may cost more than 256 bits.
  double sis = 0;
  /// For NTRU: to find one preimage within the bound, which is the best attack known, and what
  /// Falcon quotes. Its sets are rated by this, since the proof's figure costs them too much.
  std::optional<double> direct_forgery_bits{};

  double bits() const noexcept {
    return std::min(key_recovery_bits, direct_forgery_bits.value_or(forgery_bits));
  }
};

SecurityEstimate estimate_security(const TrapdoorParams& params);
/// Forgery at this trapdoor's own columns and norm bound, which delegation raises. Key recovery is
/// that of its root, a trapdoor generated with its parameters.
SecurityEstimate estimate_security(const Trapdoor& trapdoor);

/// The information in GPV keys and signatures. Files add their envelope, and the little that
/// their codes lose.
struct SizeEstimate {
  std::size_t public_key_bytes, secret_key_bytes, signature_bytes;
  /// No valid signature is longer in the binary form, its envelope included.
  std::size_t max_signature_bytes = 0;
};

SizeEstimate estimate_sizes(const TrapdoorParams& params);

/// What choose_params is to reach.
struct SecurityGoal {
  std::size_t bits = 128;  ///< At most 256.
  std::size_t rank = 1;
  /// Whether digits may be dropped, which halves the sizes. Unless `elliptic` is set too, that
  /// serves only hashed targets.
  bool approximate = false;
  bool elliptic = false;
  TrapdoorFamily family = TrapdoorFamily::gadget;  ///< NTRU takes none of the three fields above.
};

/// The parameters with the smallest signature that the search finds. Key recovery gets 4% more than
/// the goal, against hybrid attacks. Throws ParameterError if nothing qualifies.
TrapdoorParams choose_params(const SecurityGoal& goal);

namespace detail {
// Every key is drawn from a generator with a seed of this length, and falls to whoever guesses it.
inline constexpr std::size_t kSeedBits = 256;
// What the choosers ask of LWE, over the level, against hybrid attacks.
inline constexpr double kHybridMargin = 1.04;

// Of a salt, and all of such a preimage but its first d rows.
struct PreimageWidths;
std::size_t signature_bytes(const PreimageWidths& x);
}  // namespace detail

}  // namespace postern
