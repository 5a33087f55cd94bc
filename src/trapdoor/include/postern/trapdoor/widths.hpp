// The two formulas from which every scheme's widths follow. docs/parameters.md derives them.
#pragma once

#include <cstddef>
#include <optional>

#include "postern/math/stddev.hpp"
#include "postern/trapdoor/gadget.hpp"

namespace postern {

/// A cap on the largest singular value of a `rows` x `cols` matrix whose coefficients are
/// independent and of this width. About nine draws in ten meet it.
double singular_value_cap(std::size_t degree, std::size_t rows, std::size_t cols, Stddev stddev);

/// The least width of preimages that hides any trapdoor whose largest singular value is under
/// `cap`.
Stddev preimage_stddev(const Gadget& gadget, double cap);

namespace detail {
// By this share a width may fall short of its formula, which another release may round otherwise.
inline constexpr double kWidthMargin = 1e-9;

// The same for a G-sampler of width `alpha`, with no limit on the result.
double preimage_width(double alpha, double cap);
// s_b and s_t of an elliptic preimage, with the slack of preimage_width. The second is the least
// top that hides any T under `cap`, and throws ParameterError if `bottom` is too narrow for any.
double default_bottom_width(double alpha);
double top_width(double alpha, double cap, double bottom);
// The least width of the whole preimage, or of its top if the bottom has a width of its own.
double least_width(double alpha, double cap, std::optional<Stddev> bottom);
// For a width that was stored, and so may have been edited.
void require_hiding(const Gadget& gadget, double cap, Stddev stddev, std::optional<Stddev> bottom);
// e, the width of z_0 + b z_1 + ... + b^(dropped - 1) z_(dropped - 1) for digits of width `alpha`.
double dropped_error(double alpha, const Integer& base, std::size_t dropped);
// e of a truncated gadget, where a mask hides that sum under any tag that keeps to the bound.
double masked_error(double alpha, const Integer& base, std::size_t dropped, double tag_bound);

// The polynomials of a gadget's preimage, and their widths.
struct PreimageWidths {
  std::size_t degree, rank;
  std::size_t top_rows, bottom_rows;
  double top, bottom;
  double error;  // The first `rank` rows of the top carry this as well.

  double squared_norm_bound() const;  // B^2
};
}  // namespace detail

}  // namespace postern
