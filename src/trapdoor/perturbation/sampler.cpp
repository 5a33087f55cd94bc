// sample_pz of reference/sample_pz.hpp, for a trapdoor of any shape. Here `bottom` is its q,
// `weight` its z, `centres` its c, and `top_sampler` its Sample2_Z.
#include <algorithm>
#include <cmath>

#include "gadget/state.hpp"
#include "perturbation/correlated_sampler.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/perturbation.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::detail {
namespace {

struct Widths {
  Stddev top, bottom;  // top >= bottom, so one bound serves both.
};

Widths checked_widths(const TrapdoorSecret& secret, const SamplerOptions& options) {
  const TrapdoorParams& params = secret.a.params();
  if (!params.is_elliptic() && !options.elliptic && !options.bottom_stddev) {
    const Stddev stddev = checked_width(options.stddev, secret.stddev);
    return {stddev, stddev};
  }
  require_any_target(params, "preimages of two widths");
  if (secret.w.identity_rows == 0)
    throw ParameterError(concat("a dense trapdoor has no bottom to narrow, since all ",
                                secret.a.cols(), " rows of its W are secret; sample at one width, ",
                                "of ", std::ceil(secret.stddev.value()), " or more"));
  const double alpha = params.gadget().stddev().value();
  const double usual =
      params.is_elliptic() ? params.bottom_stddev().value() : default_bottom_width(alpha);
  const Stddev bottom =
      trapdoor_width(options.bottom_stddev ? options.bottom_stddev->value() : usual);
  if (options.stddev && *options.stddev < bottom)
    throw ParameterError(concat("top width ", options.stddev->value(),
                                " is under the bottom width ", bottom.value(),
                                "; choose a wider top, or a narrower bottom"));
  const double least = params.is_elliptic() && bottom == params.bottom_stddev()
                           ? secret.stddev.value()
                           : least_width(alpha, secret.w.top.cap(), bottom);
  const Stddev top = trapdoor_width(options.stddev ? options.stddev->value() : least);
  if (top.value() < least * (1 - kWidthMargin))
    throw ParameterError(concat("top width ", top.value(), " would leak the trapdoor beside the ",
                                "bottom width ", bottom.value(), "; choose ",
                                std::ceil(least * (1 + 1e-5)), " or more, or a wider bottom"));
  return {top, bottom};
}

std::unique_ptr<const CorrelatedSampler> make_sampler(PerturbationMethod method,
                                                      const Covariance& covariance) {
  if (method == PerturbationMethod::sample_pz) return make_sample_pz(covariance);
  if (method == PerturbationMethod::cholesky) return make_dense_sampler(covariance);
  return make_slot_sampler(covariance);
}

}  // namespace

Stddev checked_width(std::optional<Stddev> chosen, Stddev least) {
  const Stddev stddev = trapdoor_width(chosen.value_or(least).value());
  if (stddev < least)
    throw ParameterError(concat("preimage width ", stddev.value(),
                                " would leak the trapdoor; choose ",
                                std::ceil(least.value() * (1 + 1e-5)), " or more"));
  return stddev;
}

Precision default_precision(const TrapdoorParams& params) {
  // NTRU draws no wide integers, so there it costs little.
  return is_ntru(params) || params.name() != "gpv" ? Precision::high : Precision::standard;
}

struct PerturbationSampler::State {
  State(const Handle<TrapdoorSecret>& secret_in, const SamplerOptions& options)
      : secret(secret_in),
        widths(checked_widths(*secret, options)),
        precision(options.precision.value_or(default_precision(secret->a.params()))),
        bound(gaussian_bound(widths.top)) {
    const double alpha = secret->a.params().gadget().stddev().value();
    double weight = alpha * alpha;
    if (secret->w.identity_rows != 0) {
      // The bottom is spherical. Given that, the top has the centre -alpha^2 T bottom / (s_b^2 -
      // alpha^2) and the covariance s_t^2 I - T T* / (alpha^-2 - s_b^-2), its Schur complement.
      const double s_b = widths.bottom.value();
      const double bottom_variance = (s_b - alpha) * (s_b + alpha);
      bottom_sampler.emplace(Stddev(std::sqrt(bottom_variance)), precision);
      centre_scale = -alpha * alpha / bottom_variance;
      weight = -centre_scale * s_b * s_b;
      // A tighter bound makes T bottom cheaper, but must fit the limbs that p has.
      if (const Integer tight = gaussian_bound(widths.bottom); limbs_for(tight) == limbs_for(bound))
        bottom_bound = tight;
    }
    top_sampler = make_sampler(options.method, {tables_of(secret->a.ring()).field(), widths.top,
                                                weight, &secret->w.top.gram(), precision});
  }

  Parts sample(Rng& rng) const {
    const auto& [t, bottom_rows] = secret->w;
    const TrapdoorParams& params = secret->a.params();
    const std::size_t degree = params.ring().degree();
    Grid p({t.rows() + bottom_rows, 1, degree}, limbs_for(bound));
    auto centres = Buffer<double>::zeroed(t.rows() * degree);
    if (!bottom_sampler) {
      top_sampler->sample(centres, p.all(), rng);
      ShortMatrix whole(std::move(p), bound);
      Matrix<> image = secret->h.inverse_times(secret->head * whole);
      return {std::move(whole), std::move(image)};
    }
    const IntegerRows bottom =
        IntegerRows{p.all(), p.shape(), bottom_bound}.rows(t.rows(), bottom_rows);
    bottom_sampler->fill(p.rows(t.rows(), bottom_rows), rng);  // q
    const ShortMatrix t_bottom = t * bottom;
    to_doubles(grid_of(t_bottom).all(), centre_scale, centres.data());  // c
    top_sampler->sample(centres, p.rows(0, t.rows()), rng);             // Sample2_Z

    // A p = head (top - T bottom) + H G bottom: one modular product at rank 1, whatever k is.
    const ShortMatrix gap = ShortMatrix(p.block({}, t.rows(), 1, p.limbs()), bound) - t_bottom;
    Grid image = grid_of(secret->h.inverse_times(secret->head * gap));
    params.gadget().state(kInternal).add_product(image, bottom, params.dropped_digits());
    return {{std::move(p), bound}, {params.ring(), std::move(image)}};
  }

  Handle<TrapdoorSecret> secret;
  Widths widths;
  Precision precision;
  Integer bound;
  Integer bottom_bound = bound;
  std::optional<Ladder> bottom_sampler;  // It leaves alpha^2 to z. A dense W has no bottom.
  double centre_scale = 0;
  std::unique_ptr<const CorrelatedSampler> top_sampler;
};

PerturbationSampler::PerturbationSampler(const Handle<TrapdoorSecret>& secret,
                                         const SamplerOptions& options)
    : state_(Handle<State>::make(secret, options)) {}

Stddev PerturbationSampler::stddev() const noexcept { return state_->widths.top; }
Stddev PerturbationSampler::bottom_stddev() const noexcept { return state_->widths.bottom; }
Precision PerturbationSampler::precision() const noexcept { return state_->precision; }

PerturbationSampler::Parts PerturbationSampler::sample(Rng& stream) const {
  return state_->sample(stream);
}

}  // namespace postern::detail
