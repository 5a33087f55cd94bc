// The operations of small_poly.hpp on 32-bit coefficients, and the others that GLP and Ring-TESLA
// need. Only SmallRing's constructor allocates. The same rule of timing holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "postern/math/detail/random_source.hpp"
#include "postern/math/detail/small_poly.hpp"
#include "postern/math/detail/word.hpp"
#include "postern/support/detail/buffer.hpp"

namespace postern::detail {

// In: q < 2^26.
class SmallRing final : public SmallProducts {
 public:
  struct Tables {
    static constexpr int kPoint = 20;

    std::size_t degree = 0;
    std::int32_t modulus = 0;
    int shift = 0;                // Leaves 6 bits of q.
    std::int32_t reciprocal = 0;  // floor(2^(shift + kPoint) / q)
    Buffer<std::int32_t> forward, inverse;
  };

  SmallRing(std::size_t degree, std::int32_t modulus);

  void transform(ConstCoefficients values, Coefficients out) const override;
  void multiply(ConstCoefficients transformed, ConstCoefficients factor,
                Coefficients out) const override;
  bool divide(Coefficients numerator, Coefficients denominator) const override;
  void correlate(Coefficients a, Coefficients b) const override;
  // Fills 2n words with what `multiply` needs of a public polynomial. Variable time.
  void prepare_factor(ConstCoefficients values, Coefficients factor) const;
  // Takes any values. Out: [0, q).
  void reduce(Coefficients values) const;

 private:
  Divisor prime_;
  Tables tables_;
  Buffer<std::int32_t> one_;  // The factor of the polynomial 1.
};

// sum += sign s (the sum of the terms). In: the product fits T, which has 8, 16 or 32 bits;
// narrower is faster. Timing: addresses follow the terms' positions, but no sign.
template <class T>
void add_sparse_product(Coefficients sum, std::span<const T> rotations,
                        std::span<const Monomial> terms, int sign = 1);

// The terms of `values`, in ascending order. False unless there are exactly terms.size(), at most
// kMostTerms, each 1 or -1. Variable time.
bool find_terms(ConstCoefficients values, std::span<Monomial> terms);

void add(Coefficients sum, ConstCoefficients values);

// Uniform in [-bound, bound]. In: bound < 2^23. Timing: shows how many draws were discarded.
void sample_bounded(Coefficients out, std::int32_t bound, RandomSource& random);

}  // namespace postern::detail
