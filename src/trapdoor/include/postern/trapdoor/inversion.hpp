#pragma once

#include <optional>

#include "postern/trapdoor/trapdoor.hpp"

namespace postern {

/// w and e, with samples = w A + e.
struct LweSolution {
  Matrix<> secret;
  ShortMatrix error;
};

/// Finds w and e from samples = w A + e, one row for each secret. It succeeds whenever e W stays
/// within the gadget's decoding_radius(), and returns nothing if the error that it finds has a
/// coefficient over `error_bound`. Neither that nor the time shows where decoding went wrong.
[[nodiscard]] std::optional<LweSolution> invert_lwe(const Trapdoor& trapdoor,
                                                    const Matrix<>& samples,
                                                    const Integer& error_bound);

}  // namespace postern
