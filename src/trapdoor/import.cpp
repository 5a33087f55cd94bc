// Trapdoors whose coefficients come from a file or a caller, and so must be checked.
#include <algorithm>

#include "postern/support/error.hpp"
#include "postern/trapdoor/trap_gen.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {
namespace detail {
namespace {

[[noreturn]] void refuse_over_cap(double cap) {
  throw ParameterError(concat("the trapdoor's largest singular value passes the cap ", cap,
                              ", so preimages would leak it; use a shorter one, or a larger cap"));
}

// A matrix's bound decides how products are cut into digits, so one that was measured would show in
// the time of each preimage. This gives the bound that a Gaussian matrix with this cap is drawn
// with, or to any other matrix the cap itself.
CappedMatrix checked_top(const TrapdoorParams& params, ShortMatrix top, double cap) {
  require_memory_for(params, shape_of(top), cap);
  Integer bound = bound_for_cap(shape_of(top), cap);
  if (bound_of(top) > bound) {
    bound = Integer::from_double(cap);
    if (top.infinity_norm() > bound) refuse_over_cap(cap);
  }
  const auto capped =
      CappedMatrix::within(cap, params.ring(), with_bound(std::move(top), std::move(bound)));
  if (!capped) refuse_over_cap(cap);
  return *capped;
}

std::optional<Stddev> own_bottom(const TrapdoorParams& params) {
  return params.is_elliptic() ? std::optional(params.bottom_stddev()) : std::nullopt;
}

Stddev width_for_cap(const TrapdoorParams& params, double cap) {
  const Stddev spherical = preimage_stddev(params.gadget(), cap);  // Which checks the cap.
  if (!params.is_elliptic()) return spherical;
  return trapdoor_width(least_width(params.gadget().stddev().value(), cap, own_bottom(params)));
}

}  // namespace

Integer bound_for_cap(const Shape& top, double cap) {
  const double width = cap / singular_value_cap(top.degree, top.rows, top.cols, Stddev(1));
  return gaussian_bound(Stddev(std::clamp(width, Stddev::kMin, detail::kMaxTrapdoorWidth)));
}

// The capped matrix, and A with its NTT.
double trapdoor_memory(const TrapdoorParams& params, const Shape& top, double cap) {
  return CappedMatrix::memory(top, bound_for_cap(top, cap), cap) +
         2 * matrix_memory(params.ring(), params.rank(), top.rows + top.cols);
}

void require_memory_for(const TrapdoorParams& params, const Shape& top, double cap) {
  require_memory(trapdoor_memory(params, top, cap), concat("a trapdoor of ", top));
}

Trapdoor rebuild_trapdoor(const TrapdoorParams& params, const Seed& seed, ShortMatrix trapdoor) {
  require_same_shape(shape_of(trapdoor), trapdoor_shape(params));
  const CappedMatrix t = checked_top(params, std::move(trapdoor), params.trapdoor_cap());
  return Trapdoor({matrix_of_trapdoor(params, seed, t), t, params.stddev()});
}

Trapdoor rebuild_trapdoor(const PublicMatrix& matrix, ShortMatrix trapdoor, double cap,
                          Stddev stddev, const std::optional<Matrix<>>& tag) {
  const TrapdoorParams& params = matrix.params();
  require_any_target(params, "import");
  const std::size_t cols = params.trapdoor_cols();
  const bool dense = trapdoor.rows() == matrix.cols();
  if (trapdoor.cols() != cols || trapdoor.degree() != params.ring().degree() ||
      (!dense && trapdoor.rows() + cols != matrix.cols()))
    throw ParameterError(concat("a trapdoor of ", shape_of(trapdoor), " does not suit a matrix of ",
                                shape_of(matrix), "; give it ", cols, " columns, and as many rows ",
                                "as the matrix has columns, or ", cols, " fewer"));
  if (dense) require_one_width(params, "a dense W");
  require_hiding(params.gadget(), cap, stddev, own_bottom(params));
  TrapdoorTag h = tag ? TrapdoorTag(params, *tag) : TrapdoorTag();

  Matrix<> image = matrix.first_cols(Identity{}, trapdoor.rows()) * trapdoor;
  if (!dense) image += matrix.block(0, trapdoor.rows(), params.rank(), cols);
  if (image != TruncatedGadget(params).after(h.matrix(params)))
    throw ParameterError(
        concat("the trapdoor does not belong to this matrix: A W is not H G for base ",
               params.gadget().base(), "; check the base, the tag, and that T = [E; R]"));
  return Trapdoor({matrix, checked_top(params, std::move(trapdoor), cap), stddev, std::move(h)});
}

}  // namespace detail

Trapdoor import_trapdoor(const TrapdoorParams& params, const Matrix<>& matrix, ShortMatrix trapdoor,
                         const ImportOptions& options) {
  if (detail::is_ntru(params)) {
    if (options.tag) detail::require_gadget(params, "tags");
    if (options.cap)
      throw ParameterError("an NTRU key keeps to its parameters' cap; set trapdoor_cap in those");
    return detail::import_ntru_trapdoor(params, matrix, trapdoor);
  }
  const double cap = options.cap.value_or(params.trapdoor_cap());
  return detail::rebuild_trapdoor(
      PublicMatrix(detail::kInternal, params, matrix), std::move(trapdoor), cap,
      options.cap ? detail::width_for_cap(params, cap) : params.stddev(), options.tag);
}

}  // namespace postern
