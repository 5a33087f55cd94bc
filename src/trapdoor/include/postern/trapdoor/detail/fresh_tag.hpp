#pragma once

#include <optional>

#include "postern/lattice/detail/divider.hpp"
#include "postern/trapdoor/detail/digit_mask.hpp"
#include "postern/trapdoor/detail/trapdoor_secret.hpp"
#include "postern/trapdoor/detail/truncated_gadget.hpp"

namespace postern::detail {

// A tag h I in place of a trapdoor's own H, for one call. T is also a trapdoor for
// A_h = A + [0 | (h I - H) G], and that matrix is never written out. The secret must outlive this.
struct FreshTag {
  // h^-1 (u - A_h p), from a perturbation that was drawn for A. With w = G (the bottom of p),
  // A_h p = (A p - H w) + h w.
  Matrix<> gadget_target(const Matrix<>& u, const ShortMatrix& p,
                         const Matrix<>& h_inverse_a_p) const {
    const Matrix<> w = TruncatedGadget(secret->a.params()) *
                       p.row_range(secret->w.top.rows(), secret->w.identity_rows);
    return divide(u - secret->h.times(h_inverse_a_p - w)) - w;
  }

  const TrapdoorSecret* secret;
  Division divide;                // By h.
  std::optional<DigitMask> mask;  // Of a truncated gadget.
};

}  // namespace postern::detail
