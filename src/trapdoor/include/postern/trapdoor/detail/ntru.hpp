// Trapdoors of the NTRU family. Their algorithms are compiled, since doubles decide all of them.
#pragma once

#include "postern/trapdoor/trapdoor.hpp"

namespace postern::detail {

// A = [1, h].
PublicMatrix ntru_matrix(const TrapdoorParams& params, const Matrix<>& h);

Trapdoor generate_ntru_trapdoor(const TrapdoorParams& params, Rng& stream);
// The trapdoor of f, g and F, each 1 x 1. Throws ParameterError unless they solve f G - g F = q,
// and preimages of the parameters' width would hide them.
Trapdoor rebuild_ntru_trapdoor(const TrapdoorParams& params, ShortMatrix f, ShortMatrix g,
                               ShortMatrix big_f);
// The same for import_trapdoor's arguments.
Trapdoor import_ntru_trapdoor(const TrapdoorParams& params, const Matrix<>& matrix,
                              const ShortMatrix& basis);

// In, for these two: the trapdoor is of this family.
struct NtruSecret {
  const ShortMatrix &f, &g, &big_f;  // All that files store. They live as long as the trapdoor.
};
NtruSecret ntru_secret_of(const Trapdoor& trapdoor);
ShortMatrix ntru_basis_of(const Trapdoor& trapdoor);  // [g, G; -f, -F]

}  // namespace postern::detail
