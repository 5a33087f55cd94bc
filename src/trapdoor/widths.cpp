#include "postern/trapdoor/widths.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "postern/support/error.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::kEta;

// Newton's method, since libm's last bit differs between systems. In: x in (0, 2].
double cube_root(double x) {
  double root = 1;
  for (int step = 0; step < 40; ++step) root = (2 * root + x / (root * root)) / 3;
  return root;
}

// phi, the factor by which a width exceeds the least that has a perturbation at all.
double slack(double alpha) {
  return std::max(1.05, alpha / std::sqrt(alpha * alpha - kEta * kEta));
}

}  // namespace

// In each FFT slot a Gaussian matrix has its largest singular value near the sum of the roots of
// its sides. The last term pays for the worst of the n/2 slots.
double singular_value_cap(std::size_t degree, std::size_t rows, std::size_t cols, Stddev stddev) {
  detail::require_degree(degree);
  if (rows == 0 || cols == 0)
    throw ParameterError(concat("a ", rows, " x ", cols, " matrix has no singular value; ",
                                "give it at least one row and one column"));
  const double x = std::sqrt(static_cast<double>(rows));
  const double y = std::sqrt(static_cast<double>(cols));
  const double slots = std::max(std::countr_zero(degree) - 2, 0) / 10.0;
  return stddev.value() * std::sqrt(static_cast<double>(degree)) *
         (x + y + cube_root(1 / x + 1 / y) * slots);
}

double detail::preimage_width(double alpha, double cap) {
  return slack(alpha) * std::sqrt(alpha * alpha * (cap * cap + 1) + kEta * kEta);
}

double detail::default_bottom_width(double alpha) { return preimage_width(alpha, 1); }

// Without the slack and the rounding, the bottom has the variance rho. Then diag(top, rho) -
// alpha^2 W W* is a covariance exactly if top >= cap^2 alpha^2 rho / (rho - alpha^2).
double detail::top_width(double alpha, double cap, double bottom) {
  const double phi = slack(alpha);
  const double rho = (bottom / phi) * (bottom / phi) - kEta * kEta;
  if (rho <= alpha * alpha * (1 + 1e-9))
    throw ParameterError(concat("bottom width ", bottom, " would leak the trapdoor; choose over ",
                                preimage_width(alpha, 0), ", such as the default of ",
                                default_bottom_width(alpha)));
  return phi * std::sqrt(kEta * kEta + cap * cap * alpha * alpha * (rho / (rho - alpha * alpha)));
}

double detail::dropped_error(double alpha, const Integer& base, std::size_t dropped) {
  const Integer square = base * base;
  return alpha * std::sqrt(ratio(power(square, dropped) - 1, square - 1));
}

// Jeudy and Sanders perturb the lowest digit by phi alpha w, and each other one by s_m.
double detail::masked_error(double alpha, const Integer& base, std::size_t dropped,
                            double tag_bound) {
  if (dropped == 0) return 0;
  const double tagged = alpha * tag_bound;
  const double s_m = slack(alpha) * std::sqrt(tagged * tagged + kEta * kEta);
  const double lowest = slack(alpha) * tagged;
  const double others = dropped_error(s_m * base.to_double(), base, dropped - 1);
  return std::sqrt(lowest * lowest + others * others);
}

double detail::PreimageWidths::squared_norm_bound() const {
  const auto share = [&](double width, std::size_t rows) {
    return 1.1 * 1.1 * width * width * static_cast<double>(degree * rows);
  };
  // Named sets rest on the last bit of the sum at one width.
  const double whole = bottom == top ? share(top, top_rows + bottom_rows)
                                     : share(top, top_rows) + share(bottom, bottom_rows);
  return whole + share(error, rank);
}

// The margin lets the spherical width pass as both, whichever way the formulas round.
double detail::least_width(double alpha, double cap, std::optional<Stddev> bottom) {
  if (!bottom) return preimage_width(alpha, cap);
  const double needed = top_width(alpha, cap, bottom->value());
  return needed * (1 - kWidthMargin) <= bottom->value() ? bottom->value() : needed;
}

void detail::require_hiding(const Gadget& gadget, double cap, Stddev stddev,
                            std::optional<Stddev> bottom) {
  const double least = least_width(gadget.stddev().value(), cap, bottom);
  if (!(cap > 0) || stddev.value() < least * (1 - kWidthMargin) || stddev < bottom)
    throw ParameterError(concat("preimage width ", stddev.value(),
                                " cannot hide a trapdoor with the cap ", cap,
                                "; the cap must be positive, and the width at least ", least));
}

Stddev preimage_stddev(const Gadget& gadget, double cap) {
  if (std::isnan(cap) || cap < 0)
    throw ParameterError(concat(cap, " cannot cap a singular value; give zero or more"));
  const double alpha = gadget.stddev().value();
  const double stddev = detail::preimage_width(alpha, cap);
  if (stddev > detail::kMaxTrapdoorWidth)
    throw ParameterError(
        concat("these parameters need preimages of width ", alpha * cap,
               ", past the limit of 2^256; choose a smaller base or trapdoor width"));
  return Stddev(stddev);
}

}  // namespace postern
