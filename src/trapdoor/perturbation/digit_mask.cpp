#include "postern/trapdoor/detail/digit_mask.hpp"

#include <cmath>

#include "perturbation/correlated_sampler.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/detail/capped_matrix.hpp"
#include "postern/lattice/detail/ring_tables.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/math/detail/limbs.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::detail {
namespace {

// One transform of H gives its check, H H* and its products. Tags are public, so the time may
// follow them.
CappedMatrix checked_tag(const ShortMatrix& tag, const Ring& ring, double bound) {
  if (bound_of(tag) <= Integer::from_double(bound))
    if (const auto capped = CappedMatrix::within(bound * std::sqrt(1 + kWidthMargin), ring, tag))
      return *capped;
  throw ParameterError(concat("the tag's largest singular value, ", tag.largest_singular_value(),
                              ", passes the tag bound ", bound, " of this truncated gadget; ",
                              "choose a shorter tag, or parameters with a larger tag_bound"));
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
    tag = checked_tag(tag_in->centred().tightened(), params.ring(), params.tag_bound());
    shaped = make_slot_sampler({field, Stddev(e), digits * digits, &tag->gram(), precision});
  }

  Shape shape;
  Integer bound;
  std::optional<Ladder> spherical;  // Without a tag.
  std::optional<CappedMatrix> tag;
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
  const std::optional<CappedMatrix>& tag = state_->tag;
  if (!tag) return column;
  return tag->rows() == column.rows() ? *tag * column : transpose(*tag * transpose(column));
}

}  // namespace postern::detail
