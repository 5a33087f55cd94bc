// A gadget trapdoor as a short basis, which older schemes call for. docs/references.md gives the
// paper.
#pragma once

#include <cstddef>

#include "postern/lattice/blocks.hpp"
#include "postern/trapdoor/detail/ntru.hpp"
#include "postern/trapdoor/trapdoor.hpp"

namespace postern {
namespace detail {
// S, whose columns are a basis of the z with G z = 0.
ShortMatrix gadget_basis(const Gadget& gadget, std::size_t rank);
void require_short_basis(const Trapdoor& trapdoor);
}  // namespace detail

/// An m x m short matrix whose columns are a basis of the x with A x = 0. It is as secret as the
/// trapdoor. Micciancio and Peikert, Lemma 5.3, for A = [A1 | A2] and A [T; I] = H G:
///
///     S = the basis for G
///     X = G^-1(-H^-1 A1)
///     return [T; I] [S | X] + [0 | [I; 0]]
///
/// The columns of S come first, as the lemma's bound on the Gram-Schmidt vectors needs.
/// Throws ParameterError for a dense trapdoor or dropped digits, which the lemma does not cover.
/// An NTRU trapdoor is such a basis already: [g, G; -f, -F].
inline ShortMatrix short_basis(const Trapdoor& trapdoor) {
  if (trapdoor.params().family() == TrapdoorFamily::ntru) return detail::ntru_basis_of(trapdoor);
  detail::require_short_basis(trapdoor);
  const detail::TrapdoorSecret& key = detail::secret_of(trapdoor);
  const Gadget& g = trapdoor.params().gadget();
  const detail::CappedMatrix& t = key.w.top;

  const Matrix<> a1 = key.a.col_range(0, t.rows());
  const ShortMatrix s = detail::gadget_basis(g, key.a.rows());
  const ShortMatrix x = g.decompose(-key.h.inverse_times(a1));
  const ShortMatrix s_and_x = beside(s, x);
  ShortMatrix basis = above(t * s_and_x, s_and_x);
  basis.add_block(0, s.cols(), ShortMatrix::identity(s.degree(), t.rows()));
  return basis;
}

}  // namespace postern
