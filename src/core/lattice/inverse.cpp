#include "postern/lattice/inverse.hpp"

#include <bit>
#include <optional>

#include "postern/lattice/automorphism.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/detail/ring_tables.hpp"
#include "postern/lattice/sampling.hpp"
#include "postern/support/detail/declassify.hpp"
#include "postern/support/error.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::Factor;
using detail::Grid;
using detail::Word;
using NttMatrix = Matrix<Form::ntt>;

constexpr Word odd_mask(Word x) noexcept { return Word{0} - (x & 1); }
constexpr Word negative_mask(Word x) noexcept { return Word{0} - (x >> 63); }

// Modulo 2^64, by Newton's method. An odd x is its own inverse modulo 8.
constexpr Word wrapping_inverse(Word x) noexcept {
  Word y = x;
  for (int step = 0; step < 5; ++step) y *= 2 - x * y;
  return y;
}

// x^-1 mod q if there is one, and otherwise some residue. In: x < q < 2^60.
// Timing: no branch, address or division depends on x.
Word invert_word(Word x, Word q) noexcept {
  const Word odd_part = q >> std::countr_zero(q);
  // The binary gcd, keeping a = u x and b = v x modulo the odd part. Each step costs a b one bit.
  Word a = x;
  Word b = odd_part;
  Word u = 1 % odd_part;
  Word v = 0;
  for (unsigned step = 0; step < 2 * detail::kLimbBits; ++step) {
    const Word odd = odd_mask(a);
    const Word swap = odd & negative_mask(a - b);
    const Word values = (a ^ b) & swap;
    const Word factors = (u ^ v) & swap;
    b ^= values;
    v ^= factors;
    a = ((a ^ values) - (b & odd)) >> 1;
    u = (u ^ factors) - (v & odd);
    u += odd_part & negative_mask(u);
    u = (u + (odd_part & odd_mask(u))) >> 1;
  }
  const Word lift = (wrapping_inverse(x) - v) * wrapping_inverse(odd_part);
  return v + odd_part * (lift & (q / odd_part - 1));
}

// In: a constant. Out: its inverse if there is one.
Poly<> invert_constant(const Poly<>& constant) {
  Grid grid = detail::grid_of(constant.matrix());
  for (const Factor& factor : detail::tables_of(constant.ring()).factors()) {
    const detail::LimbSpan value = factor.part(grid.all());
    const Integer& modulus = factor.arithmetic().modulus();
    if (value.limbs == 1) {
      *value.data = static_cast<std::int64_t>(invert_word(*value.data, modulus.to_int64()));
    } else {
      detail::set_integer(value, 0, detail::inverse_mod(detail::get_integer(value, 0), modulus));
    }
  }
  return Poly<>({constant.ring(), std::move(grid)});
}

// f(-Y), for a polynomial f in Y = X^step.
Poly<> conjugate(const Poly<>& f, std::size_t step) {
  return automorphism(f, static_cast<std::int64_t>(1 + f.ring().degree() / step));
}

struct Inversion {
  Poly<> norm;  // A constant, which is prime to q exactly when there is an inverse.
  std::optional<Poly<Form::ntt>> inverse;
};

// Montgomery's trick: one inverse, that of the product of all the slots, gives each slot's.
// Returns that product. If it is 0, the slots are left undefined.
Word invert_slots(std::span<std::int64_t> slots, const detail::Divisor& q) {
  detail::Buffer<Word> before(slots.size());
  Word product = 1;
  for (std::size_t i = 0; i < slots.size(); ++i)
    product = q.multiply(before[i] = product, slots[i]);
  Word inverse = invert_word(product, q.value());
  for (std::size_t i = slots.size(); i-- > 0;) {
    const Word slot = slots[i];
    slots[i] = static_cast<std::int64_t>(q.multiply(inverse, before[i]));
    inverse = q.multiply(inverse, slot);
  }
  return product;
}

// In: the ring is one prime with an NTT, so the norm is the product of the slots.
Inversion invert_by_slots(const Poly<Form::ntt>& f, const detail::Divisor& q) {
  Grid slots = detail::grid_of(f.matrix());
  Grid norm = Grid::zeroed(slots.shape(), 1);
  const Word product = invert_slots({slots.all().data, slots.all().size}, q);
  *norm.all().data = static_cast<std::int64_t>(product);
  Inversion result{Poly<>({f.ring(), std::move(norm)}), std::nullopt};
  // The result shows whether there is an inverse.
  if (detail::declassified(product != 0))
    result.inverse.emplace(NttMatrix(f.ring(), std::move(slots)));
  return result;
}

// f(Y) f(-Y) is a polynomial in Y^2, so log n such products leave a constant.
Inversion invert(const Poly<Form::ntt>& f) {
  const auto& factors = detail::tables_of(f.ring()).factors();
  if (factors.size() == 1 && factors.front().has_ntt() && f.ring().degree() > 1)
    return invert_by_slots(f, factors.front().ntt().prime());
  const auto one = Poly<Form::ntt>::constant(f.ring(), 1);
  NttMatrix norm_and_cofactor = above(f, one);
  for (std::size_t step = 1; step < f.ring().degree(); step *= 2)
    norm_and_cofactor =
        to_ntt(conjugate(to_coeff(norm_and_cofactor.entry(0)), step)) * norm_and_cofactor;
  Poly<> norm = to_coeff(norm_and_cofactor.entry(0));
  const NttMatrix scaled = to_ntt(invert_constant(norm)) * norm_and_cofactor;
  // The result shows whether there is an inverse.
  if (detail::declassified(scaled.entry(0) != one)) return {std::move(norm), std::nullopt};
  return {std::move(norm), scaled.entry(1)};
}

// sum += left right. At degree 1 a whole row makes one vector.
void add_product(NttMatrix& sum, const NttMatrix& left, const NttMatrix& right) {
  const Ring ring = sum.ring();
  if (ring.degree() > 1) {
    sum += left * right;
    return;
  }
  Grid grid = detail::grid_of(std::move(sum));
  for (const Factor& factor : detail::tables_of(ring).factors())
    for (std::size_t row = 0; row < left.rows(); ++row)
      for (std::size_t inner = 0; inner < left.cols(); ++inner)
        factor.arithmetic().add_multiple(
            factor.part(grid.rows(row, 1)), factor.part(detail::grid_of(right).rows(inner, 1)),
            detail::get_integer(factor.part(detail::grid_of(left).entries({row, inner})), 0));
  sum = {ring, std::move(grid)};
}

[[noreturn]] void refuse(const Ring& ring, std::string_view what, const Integer& common) {
  throw ParameterError(concat(what, " has no inverse in the ring (", ring, "): its determinant ",
                              "over the integers shares the factor ", common,
                              " with q; choose another, or a modulus without that factor"));
}

// A combination of the rows from `at` down, with 1 in column `at`. If there is none, `common` is
// left with the factor of q at fault.
// R_q is no field, so a column may have no unit and yet combine to one. If the matrix has an
// inverse, a random combination avoids each prime of q at least every other time: a prime that
// divides the norm of all of 128 combinations is taken to divide the determinant.
std::optional<NttMatrix> pivot_row(const NttMatrix& work, std::size_t at, Rng& rng,
                                   Integer& common) {
  constexpr int kTries = 128;
  const Ring& ring = work.ring();
  const std::size_t below = work.rows() - at - 1;
  NttMatrix row = work.block(at, 0, 1, work.cols());
  common = ring.modulus();
  for (int tries = 0;; ++tries) {
    const auto [norm, inverse] = invert(row.entry(0, at));
    if (inverse) return *inverse * row;
    common = detail::gcd(common, norm.coefficients().front());
    if (common != 1 && (below == 0 || tries >= kTries)) return std::nullopt;
    add_product(row, to_ntt(sample_uniform(ring, 1, below, rng)),
                work.block(at + 1, 0, below, work.cols()));
  }
}

// Gauss-Jordan elimination of [M | I].
std::optional<Matrix<>> eliminate(const Matrix<>& matrix, Integer& common) {
  const std::size_t size = matrix.rows();
  if (matrix.cols() != size)
    throw ParameterError(concat("a matrix of ", detail::grid_of(matrix).shape(),
                                " has no inverse; give a square one"));
  Rng rng = Rng::from_seed("pivots");  // The inverse is the same whichever are drawn.
  NttMatrix work = to_ntt(beside(matrix, Matrix<>::identity(matrix.ring(), size)));
  for (std::size_t at = 0; at < size; ++at) {
    const std::optional<NttMatrix> pivot = pivot_row(work, at, rng, common);
    if (!pivot) return std::nullopt;
    add_product(work, -work.block(0, at, size, 1), *pivot);
    work.set_block(at, 0, *pivot);
  }
  return to_coeff(work.block(0, size, size, size));
}

bool is_one_entry(const Matrix<>& matrix) { return matrix.rows() == 1 && matrix.cols() == 1; }

}  // namespace

Poly<> inverse(const Poly<>& poly) {
  const auto [norm, result] = invert(to_ntt(poly));
  if (!result)
    refuse(poly.ring(), "the polynomial",
           detail::gcd(poly.ring().modulus(), norm.coefficients().front()));
  return to_coeff(*result);
}

Matrix<> inverse(const Matrix<>& matrix) {
  if (is_one_entry(matrix)) return inverse(Poly<>(matrix)).matrix();
  Integer common;
  std::optional<Matrix<>> result = eliminate(matrix, common);
  if (!result)
    refuse(matrix.ring(), concat("the ", matrix.rows(), " x ", matrix.rows(), " matrix"), common);
  return std::move(*result);
}

std::optional<Poly<>> try_inverse(const Poly<>& poly) {
  const auto result = invert(to_ntt(poly)).inverse;
  return result ? std::optional(to_coeff(*result)) : std::nullopt;
}

std::optional<Matrix<>> try_inverse(const Matrix<>& matrix) {
  if (is_one_entry(matrix)) {
    const auto result = try_inverse(Poly<>(matrix));
    return result ? std::optional(result->matrix()) : std::nullopt;
  }
  Integer common;
  return eliminate(matrix, common);
}

}  // namespace postern
