#pragma once

#include <optional>

#include "postern/trapdoor/trapdoor.hpp"

namespace postern {

/// w and e, with samples = w A + e.
struct LweSolution {
  Matrix<> secret;
  ShortMatrix error;
};

/// Finds w and e from samples = w A + e, one row for each secret, or returns nothing if no e is
/// within `error_bound` in every coefficient. That verdict is the same for every trapdoor of A.
/// Throws ParameterError, naming a modulus that would do, unless error_bound sqrt(n m) s1 is within
/// the gadget's decoding_radius(), where s1 is the public bound on W's largest singular value.
[[nodiscard]] std::optional<LweSolution> invert_lwe(const Trapdoor& trapdoor,
                                                    const Matrix<>& samples,
                                                    const Integer& error_bound);

}  // namespace postern
