// Pornin and Prest, "More efficient algorithms for the NTRU key generation using the field norm".
// Doubles only choose which multiples to subtract, so the equation stays exact whatever they do.
#include "ntru/solve.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "ntru/projection.hpp"
#include "postern/lattice/automorphism.hpp"
#include "postern/lattice/blocks.hpp"
#include "postern/lattice/detail/long_coefficients.hpp"
#include "postern/math/detail/limbs.hpp"

namespace postern::detail {
namespace {

// The least shift that leaves no more than `kept` bits. In: the matrix is trimmed.
std::size_t excess_bits(const ShortMatrix& matrix, std::size_t kept = kLeadingBits) {
  return std::max(bound_of(matrix).bit_length(), kept) - kept;
}

template <std::size_t Count>
std::array<std::int64_t, Count> leading_words(const ShortMatrix& integers, std::size_t shift) {
  std::array<double, Count> leading{};
  leading_bits(integers, shift, leading);
  std::array<std::int64_t, Count> words{};
  for (std::size_t i = 0; i < Count; ++i) words[i] = static_cast<std::int64_t>(leading[i]);
  return words;
}

ShortMatrix two_by_two(const std::array<std::int64_t, 4>& entries) {
  return fill_coefficients({2, 2, 1}, std::int64_t{1} << kLeadingBits,
                           [&](auto out) { std::ranges::copy(entries, out.begin()); });
}

// The steps of Euclid's algorithm that take the row (x, y) down to |y| <= limit, as one matrix.
ShortMatrix euclid_steps(std::int64_t x, std::int64_t y, std::int64_t limit) {
  std::array<std::int64_t, 4> steps = {1, 0, 0, 1};
  while (std::abs(y) > limit) {
    const std::int64_t k = x / y;
    x = std::exchange(y, x - k * y);
    steps = {steps[1], steps[0] - k * steps[1], steps[3], steps[2] - k * steps[3]};
  }
  return two_by_two(steps);
}

// A matrix of determinant 1 or -1 that shortens the row (x, y), found from its leading bits as
// Lehmer does. Those decide Euclid's steps until half of them are spent. In: y is not 0.
ShortMatrix lehmer_steps(const ShortMatrix& row) {
  constexpr std::size_t kHalf = kLeadingBits / 2;
  const std::size_t shift = excess_bits(row);
  const auto [x, y] = leading_words<2>(row, shift);
  const std::int64_t limit = shift == 0 ? 0 : std::int64_t{1} << kHalf;
  if (std::abs(y) > limit) return euclid_steps(x, y, limit);

  // y is far the shorter, so take the leading bits of the quotient: (y, x - 2^gap k y).
  const ShortMatrix divisor = trimmed(row.entry(0, 1));
  const std::size_t divisor_shift = excess_bits(divisor, kHalf + 2);
  const std::int64_t k = x / leading_words<1>(divisor, divisor_shift)[0];
  return trimmed_difference(two_by_two({0, 1, 1, 0}), two_by_two({0, 0, 0, k}),
                            shift - divisor_shift);
}

// Euclid's algorithm on the row (f, g). Each remainder r has a column (F, G) with f G - g F = q r.
std::optional<ShortMatrix> solve_integers(const Field& field, const ShortMatrix& f,
                                          const ShortMatrix& g, const Integer& q) {
  const auto is_zero = [](const ShortMatrix& integer) {
    return fits_in_bits(integer, 0) && leading_words<1>(integer, 0)[0] == 0;
  };
  ShortMatrix remainders = beside(f, g);
  ShortMatrix columns = q * two_by_two({0, -1, 1, 0});
  while (!is_zero(remainders.entry(0, 1))) {
    const ShortMatrix steps = lehmer_steps(remainders);
    remainders = trimmed_product(field, remainders, steps);
    columns = trimmed_product(field, columns, steps);
  }
  if (!fits_in_bits(remainders, 1)) return std::nullopt;
  const std::int64_t divisor = leading_words<2>(remainders, 0)[0];
  if (std::abs(divisor) != 1) return std::nullopt;
  return trimmed(divisor * columns.col_range(0, 1));
}

// Babai's rounding, by the leading bits of the quotient at a time:
//
//   repeat:  K = (F f* + G g*) / (f f* + g g*), from the leading bits of all four
//            k = round(K / 2^shift), for the least shift that leaves it kQuotientBits
//            (F, G) -= 2^shift k (f, g)
//   until k is 0, or K has stopped shrinking
std::optional<ShortMatrix> reduce(const Field& field, ShortMatrix big, const ShortMatrix& small) {
  constexpr int kQuotientBits = 48;
  const std::size_t small_shift = excess_bits(small);
  const Projection projection(field, column_slots(field, small, small_shift));
  if (!projection.exists()) return std::nullopt;

  for (int last_bits = std::numeric_limits<int>::max();;) {
    const std::size_t big_shift = excess_bits(big);
    // K is this times 2^exponent, which may be far outside the range of doubles.
    const Buffer<double> quotient = projection.coefficients(column_slots(field, big, big_shift));
    const int exponent = static_cast<int>(big_shift) - static_cast<int>(small_shift);
    double largest = 0;
    for (const double value : quotient) largest = std::max(largest, std::abs(value));
    if (largest == 0) return big;
    const int bits = exponent + std::ilogb(largest) + 1;
    if (bits < 0 || bits >= last_bits) return big;
    last_bits = bits;

    const int shift = std::max(bits - kQuotientBits, 0);
    const ShortMatrix k = fill_coefficients(
        {1, 1, small.degree()}, std::int64_t{1} << (bits - shift),
        [&](auto out) { round_doubles(quotient, std::ldexp(1.0, exponent - shift), out.data()); });
    big = trimmed_difference(std::move(big), trimmed_product(field, small, k), shift);
  }
}

ShortMatrix at_minus_x(const ShortMatrix& a) {
  return automorphism(a, static_cast<std::int64_t>(a.degree() + 1));
}

// Solve(f, g):
//   at degree 1, use Euclid's algorithm
//   (F', G') = Solve(Norm f, Norm g), where (Norm f)(X^2) = f(X) f(-X) has half the degree
//   (F, G) = (F'(X^2) g(-X), G'(X^2) f(-X)), reduced by (f, g)
std::optional<ShortMatrix> solve(const Field& field, const ShortMatrix& f, const ShortMatrix& g,
                                 const Integer& q) {
  if (f.degree() == 1) return solve_integers(field, f, g, q);
  const ShortMatrix f_conjugate = at_minus_x(f);
  const ShortMatrix g_conjugate = at_minus_x(g);
  const std::optional<ShortMatrix> half =
      solve(field, even_part(trimmed_product(field, f, f_conjugate)),
            even_part(trimmed_product(field, g, g_conjugate)), q);
  if (!half) return std::nullopt;
  return reduce(field,
                above(trimmed_product(field, at_x_squared(half->entry(0)), g_conjugate),
                      trimmed_product(field, at_x_squared(half->entry(1)), f_conjugate)),
                above(f, g));
}

}  // namespace

std::optional<ShortMatrix> solve_ntru(const Field& field, const ShortMatrix& f,
                                      const ShortMatrix& g, const Integer& q) {
  // A real exception: lengths and quotients steer all of Solve. It runs once, as a key is made.
  return solve(field, trimmed(declassified(f)), trimmed(declassified(g)), q);
}

}  // namespace postern::detail
