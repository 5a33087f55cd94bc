#pragma once

// Conversions to and from NTL's integers and polynomials. Link postern::ntl. They take variable
// time, and NTL does not wipe its copies.

#include <NTL/ZZ.h>
#include <NTL/ZZX.h>
#include <NTL/ZZ_pX.h>
#include <NTL/matrix.h>

#include <cstddef>
#include <span>
#include <vector>

#include "postern/lattice/poly.hpp"
#include "postern/support/error.hpp"

namespace postern {

inline NTL::ZZ to_ntl(const Integer& value) {
  if (value.bit_length() < NTL_BITS_PER_LONG) return NTL::ZZ(static_cast<long>(value.to_int64()));
  const std::size_t half = value.bit_length() / 2;
  const Integer high = value >> half;
  return (to_ntl(high) << static_cast<long>(half)) + to_ntl(value - (high << half));
}

inline Integer from_ntl(const NTL::ZZ& value) {
  if (NTL::NumBits(value) < NTL_BITS_PER_LONG) return NTL::conv<long>(value);
  const long half = NTL::NumBits(value) / 2;
  const NTL::ZZ high = value >> half;
  return (from_ntl(high) << static_cast<std::size_t>(half)) + from_ntl(value - (high << half));
}

namespace detail {

inline NTL::ZZX to_ntl_polynomial(std::span<const Integer> coefficients) {
  NTL::ZZX polynomial;
  polynomial.SetLength(static_cast<long>(coefficients.size()));
  for (long i = 0; const Integer& value : coefficients) polynomial[i++] = to_ntl(value);
  polynomial.normalize();
  return polynomial;
}

// Appends the coefficients modulo X^degree + 1.
inline void append_folded(std::vector<Integer>& out, const NTL::ZZX& polynomial,
                          std::size_t degree) {
  const std::size_t first = out.size();
  out.resize(first + degree);
  for (std::size_t i = 0; const NTL::ZZ& value : polynomial.rep) {
    Integer& sum = out[first + i % degree];
    i++ / degree % 2 == 0 ? sum += from_ntl(value) : sum -= from_ntl(value);
  }
}

// NTL keeps one modulus for each thread, and ends the process if there is none.
inline void require_ntl_modulus(const Ring& ring) {
  if (NTL::ZZ_pInfo == nullptr || from_ntl(NTL::ZZ_p::modulus()) != ring.modulus())
    throw ParameterError(concat("NTL's modulus is not ", ring.modulus(),
                                "; call NTL::ZZ_p::init(to_ntl(ring.modulus())) first"));
}

}  // namespace detail

inline NTL::Mat<NTL::ZZX> to_ntl(const ShortMatrix& matrix) {
  NTL::Mat<NTL::ZZX> result;
  result.SetDims(static_cast<long>(matrix.rows()), static_cast<long>(matrix.cols()));
  for (long row = 0; row < result.NumRows(); ++row)
    for (long col = 0; col < result.NumCols(); ++col)
      result[row][col] = detail::to_ntl_polynomial(
          matrix.coefficients(static_cast<std::size_t>(row), static_cast<std::size_t>(col)));
  return result;
}

/// Reduces modulo X^degree + 1.
inline ShortMatrix from_ntl(std::size_t degree, const NTL::Mat<NTL::ZZX>& matrix) {
  detail::require_degree(degree);
  std::vector<Integer> coefficients;
  for (long row = 0; row < matrix.NumRows(); ++row)
    for (const NTL::ZZX& entry : matrix[row]) detail::append_folded(coefficients, entry, degree);
  return {degree, static_cast<std::size_t>(matrix.NumRows()),
          static_cast<std::size_t>(matrix.NumCols()), coefficients};
}

/// A Poly, or one entry of a matrix. NTL's current modulus must be the ring's.
inline NTL::ZZ_pX to_ntl(const Matrix<>& matrix, std::size_t row = 0, std::size_t col = 0) {
  detail::require_ntl_modulus(matrix.ring());
  return NTL::conv<NTL::ZZ_pX>(detail::to_ntl_polynomial(matrix.coefficients(row, col)));
}

/// Reduces modulo q and X^n + 1.
inline Poly<> from_ntl(const Ring& ring, const NTL::ZZX& polynomial) {
  std::vector<Integer> coefficients;
  detail::append_folded(coefficients, polynomial, ring.degree());
  return {ring, coefficients};
}

/// Reduces modulo X^n + 1. NTL's current modulus must be the ring's.
inline Poly<> from_ntl(const Ring& ring, const NTL::ZZ_pX& polynomial) {
  detail::require_ntl_modulus(ring);
  return from_ntl(ring, NTL::conv<NTL::ZZX>(polynomial));
}

}  // namespace postern
