#pragma once

#include "postern/trapdoor/params.hpp"

namespace postern::detail {

// What makes dropped digits safe on any target (Jeudy and Sanders): a perturbation for them too.
// Under the tag H they leave H (z_0 + b z_1 + ...) in x, whose covariance is that of a sum of
// digits times H H*. The mask has the rest of e^2 I, so that the two together show nothing.
//
// Departure: the paper draws a mask for each digit, and one of them jointly with the top of p.
// Their sum is this one Gaussian, which needs no secret, so p stays free of the tag.
// docs/samplers.md gives the argument. A cheap handle.
class DigitMask {
 public:
  // `tag` is H, or the h of h I, or null for 1. Throws ParameterError if it passes the tag bound.
  DigitMask(const TrapdoorParams& params, const Matrix<>* tag, Precision precision);

  ShortMatrix sample(Rng& stream) const;  // d x 1
  ShortMatrix tag_times(ShortMatrix column) const;

 private:
  struct State;
  Handle<State> state_;
};

}  // namespace postern::detail
