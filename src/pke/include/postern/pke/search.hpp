#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "postern/trapdoor/security.hpp"

namespace postern {

/// What search_params is to reach. Fill it in by field name. Each function gets a candidate. One
/// that throws ParameterError at the base 2, which is tried first, ends the search of that
/// dimension.
struct SearchGoal {
  /// At most 256. LWE must reach 1.04 times this, against hybrid attacks, and SIS this.
  std::size_t security_bits = 128;
  /// Without it the rank is 1, and the degree rises from 256. With it the rank rises instead.
  std::optional<std::size_t> degree{};
  /// Whether the primes must suit a TagEncoding of one block. Otherwise they have an NTT.
  bool tags = false;
  /// What must decrypt: q is at least 64 times this width. By default nothing must.
  std::function<double(const TrapdoorParams&)> noise{};
  /// What must be hard. The defaults are the LWE problem under the trapdoor, and no SIS problem.
  std::function<LweProblem(const TrapdoorParams&)> lwe{};
  std::function<SisProblem(const TrapdoorParams&)> sis{};
  /// What to minimise. The default is the bits in one row of A.
  std::function<double(const TrapdoorParams&)> size{};
  /// The kind of trapdoor. An NTRU key must also be as hard to recover as LWE is to solve, and it
  /// has no rank but 1.
  TrapdoorFamily family = TrapdoorFamily::gadget;
  bool elliptic = false;
};

/// Takes the least dimension n d at which some modulus and base meet the goal, and there those of
/// the least size. Throws ParameterError if there is none, saying which condition failed.
///
/// It assumes that a longer modulus weakens LWE, and that a smaller base lowers the noise and the
/// bound of SIS.
TrapdoorParams search_params(const SearchGoal& goal);

namespace detail {
// The proofs derive all noise in a ciphertext from the width eta, so this covers dual Regev too.
// An NTRU key is no LWE sample, so there it is dual Regev's own problem.
LweProblem lwe_under(const TrapdoorParams& params);
// The estimate for the problem, or for finding an NTRU key of these parameters if that is less.
double lwe_and_key_bits(const LweProblem& problem, const std::optional<TrapdoorParams>& params);
// With q >= 64 noise, a message is misread with a probability under 2^-140.
inline constexpr double kNoiseMargin = 64;
bool tolerates(const Ring& ring, double noise);
}  // namespace detail

}  // namespace postern
