// What SampleLeft, SampleRight and delegation refuse.
#include <algorithm>
#include <set>
#include <string>

#include "postern/lattice/detail/low_coefficients.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/extension.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::detail {
namespace {

constexpr std::size_t kCertaintyBits = 64;

// The first coefficients of each entry, which are enough to judge it by.
Matrix<> samples_of(const Matrix<>& matrix, const Ring& small) {
  return small == matrix.ring() ? matrix : low_coefficients(matrix, small.degree(), small);
}

// The fewest rows of a column that can be judged together.
std::size_t group_rows(const Matrix<>& samples) {
  return std::min(samples.rows(), ceil_div(kCertaintyBits, samples.ring().degree()));
}

std::string digest_of(const Matrix<>& sample) {
  return std::string(as_text(residue_digests(sample)));
}

// At most 2 c - 1 of the q residues have a magnitude under c = floor(q / 2^(bits + 1)).
bool is_short(const Matrix<>& sample) {
  const std::size_t bits = ceil_div(kCertaintyBits, shape_of(sample).size());
  return sample.centred().infinity_norm() < sample.ring().modulus() >> (bits + 1);
}

bool has_short_part(const Matrix<>& column) {
  const std::size_t rows = group_rows(column);
  for (std::size_t row = 0; row < column.rows(); row += rows)
    if (is_short(column.row_range(std::min(row, column.rows() - rows), rows))) return true;
  return false;
}

// Only what is plain is seen, and a uniform sample fails each test with a chance under 2^-64.
void require_hiding_extension(const PublicMatrix& matrix, const Matrix<>& extension) {
  require_rows(matrix.params(), extension, "the extension");
  const Ring& ring = matrix.ring();
  const std::size_t needed = matrix.params().trapdoor_cols();
  const auto refuse = [&](const std::string& found) {
    throw ParameterError(concat("an extension of ", found, " would give the trapdoor away; give ",
                                "it at least ", needed, " uniform or hashed columns"));
  };
  const std::string columns =
      concat(extension.cols(), extension.cols() == 1 ? " column" : " columns");
  if (extension.cols() < needed) refuse(columns);

  const Ring small({.degree = std::min(ring.degree(), kCertaintyBits), .moduli = ring.moduli()});
  const Matrix<> offered = samples_of(extension, small);
  const Matrix<> own =
      samples_of(matrix.without(Identity{}), small).row_range(0, group_rows(offered));
  std::set<std::string> seen;
  for (std::size_t col = 0; col < own.cols(); ++col) seen.insert(digest_of(own.col_range(col, 1)));
  // In a toy ring, uniform columns do repeat.
  const bool can_tell =
      own.rows() * small.degree() * (ring.modulus().bit_length() - 1) >= kCertaintyBits;
  std::size_t sound = 0;
  for (std::size_t col = 0; col < extension.cols() && sound < needed; ++col) {
    const Matrix<> sample = offered.col_range(col, 1);
    const bool repeated =
        !seen.insert(digest_of(sample.row_range(0, own.rows()))).second && can_tell;
    if (!repeated && !has_short_part(sample)) ++sound;
  }
  if (sound < needed)
    refuse(concat(columns, ", ", extension.cols() - sound, " of them short or repeated,"));
  for (std::size_t row = 0; row < offered.rows(); ++row)
    if (is_short(offered.row_range(row, 1)))
      refuse(concat(columns, ", whose row ", row, " is short,"));
}

}  // namespace

void require_left(const PublicMatrix& a, const Matrix<>& b, const Matrix<>& target) {
  require_rows(a.params(), target, "the target");
  require_any_target(a.params(), "chosen targets");
  require_hiding_extension(a, b);
}

void require_spherical(const PreimageSampler& sampler) {
  if (sampler.params().is_elliptic()) require_one_width(sampler.params(), "SampleLeft");
  if (sampler.stddev() != sampler.bottom_stddev())
    throw ParameterError(concat("SampleLeft needs one width, and this sampler has ",
                                sampler.stddev().value(), " and ", sampler.bottom_stddev().value(),
                                "; give it the trapdoor, or a sampler that is not elliptic"));
}

void require_right(const TrapdoorParams& params, const Matrix<>& f, const ShortMatrix& r,
                   const Matrix<>& tag) {
  require_one_width(params, "SampleRight");
  require_rows(params, f, "F");
  require_rows(params, tag, "the tag");
  if (r.rows() != f.cols() || r.cols() != params.trapdoor_cols() || tag.cols() != params.rank())
    throw ParameterError(concat("R is ", r.rows(), " x ", r.cols(), " and the tag ", tag.rows(),
                                " x ", tag.cols(), "; make R ", f.cols(), " x ",
                                params.trapdoor_cols(), " and the tag square"));
}

ChildWidths checked_child_widths(const Trapdoor& parent, const Matrix<>& b) {
  const TrapdoorParams& params = parent.params();
  require_one_width(params, "delegation");
  require_hiding_extension(parent.public_matrix(), b);
  const Shape shape{parent.public_matrix().cols() + b.cols(), params.trapdoor_cols(),
                    params.ring().degree()};
  const double cap = singular_value_cap(shape.degree, shape.rows, shape.cols, parent.stddev());
  const Stddev stddev = preimage_stddev(params.gadget(), cap);
  if (const Integer width = Integer::from_double(stddev.value());
      2 * width >= params.ring().modulus())
    throw ParameterError(concat("this delegation is too deep for q = ", params.ring().modulus(),
                                ": preimages would widen from ", parent.stddev().value(), " to ",
                                stddev.value(), "; choose a modulus well over ",
                                width.bit_length() + 1, " bits, or a smaller base"));
  require_memory_for(params, shape, cap);
  return {cap, stddev};
}

}  // namespace postern::detail
