#pragma once

#include "postern/trapdoor/public_matrix.hpp"

namespace postern::detail {

// Throws ParameterError unless d k of the extension's columns could be uniform. Over fewer, short
// vectors for [A | extension] combine into a trapdoor for A. Timing: follows the public columns.
void require_hiding_extension(const PublicMatrix& matrix, const Matrix<>& extension);

}  // namespace postern::detail
