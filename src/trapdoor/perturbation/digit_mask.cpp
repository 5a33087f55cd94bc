#include "postern/trapdoor/detail/digit_mask.hpp"

#include <cmath>

#include "perturbation/correlated_sampler.hpp"
#include "postern/lattice/detail/ring_tables.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/math/detail/limbs.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::detail {
namespace {

[[noreturn]] void refuse_long(const ShortMatrix& tag, double bound) {
  throw ParameterError(concat("the tag's largest singular value, ", tag.largest_singular_value(),
                              ", passes the tag bound ", bound, " of this truncated gadget; ",
                              "choose a shorter tag, or parameters with a larger tag_bound"));
}

// H H*. Tags are public, so the time may follow them.
SlotMatrix checked_gram(const ShortMatrix& tag, const Field& field, double bound) {
  if (bound_of(tag) > Integer::from_double(bound)) refuse_long(tag, bound);
  SlotMatrix spectra(shape_of(tag));
  to_doubles(grid_of(tag).all(), 1, spectra.all().data());
  for (std::size_t row = 0; row < tag.rows(); ++row)
    for (std::size_t col = 0; col < tag.cols(); ++col) fft_of(field).forward(spectra(row, col));
  SlotMatrix gram = spectra.gram();
  if (!gram.cholesky_of_difference(bound * bound * (1 + kWidthMargin), 1)) refuse_long(tag, bound);
  return gram;
}

}  // namespace

struct DigitMask::State {
  State(const TrapdoorParams& params, const Matrix<>* tag_in, Precision precision)
      : shape{params.rank(), 1, params.ring().degree()},
        bound(gaussian_bound(Stddev(params.error_stddev()))) {
    const double e = params.error_stddev();
    const double digits = dropped_error(params.gadget().stddev().value(), params.gadget().base(),
                                        params.dropped_digits());
    if (tag_in == nullptr) {
      spherical.emplace(Stddev(std::sqrt((e - digits) * (e + digits))), precision);
      return;
    }
    const Field& field = tables_of(params.ring()).field();
    const SlotMatrix gram =
        checked_gram(tag.emplace(tag_in->centred().tightened()), field, params.tag_bound());
    shaped = make_slot_sampler({field, Stddev(e), digits * digits, &gram, precision});
  }

  Shape shape;
  Integer bound;
  std::optional<Ladder> spherical;  // Without a tag.
  std::optional<ShortMatrix> tag;
  std::unique_ptr<const CorrelatedSampler> shaped;  // For as many rows as the tag has.
};

DigitMask::DigitMask(const TrapdoorParams& params, const Matrix<>* tag, Precision precision)
    : state_(Handle<State>::make(params, tag, precision)) {}

ShortMatrix DigitMask::sample(Rng& stream) const {
  const auto& [shape, bound, spherical, tag, shaped] = *state_;
  Grid mask(shape, limbs_for(bound));
  if (spherical) spherical->fill(mask.all(), stream);
  for (std::size_t row = 0; tag && row < shape.rows; row += tag->rows()) {
    auto centres = Buffer<double>::zeroed(tag->rows() * shape.degree);
    shaped->sample(centres, mask.rows(row, tag->rows()), stream);
  }
  return {std::move(mask), bound};
}

ShortMatrix DigitMask::tag_times(ShortMatrix column) const {
  const std::optional<ShortMatrix>& tag = state_->tag;
  if (!tag) return column;
  return tag->cols() == column.rows() ? *tag * column : column * *tag;
}

}  // namespace postern::detail
