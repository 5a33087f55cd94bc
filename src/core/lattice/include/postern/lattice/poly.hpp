#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include "postern/lattice/matrix.hpp"

namespace postern {

/// One element of a Ring. It serves wherever a 1 x 1 Matrix does.
template <Form F = Form::coeff>
class Poly {
 public:
  /// Zero.
  explicit Poly(const Ring& ring) : matrix_(ring, 1, 1) {}
  /// One integer for each power, from the constant term up, reduced modulo q.
  Poly(const Ring& ring, std::span<const Integer> coefficients)
    requires(F == Form::coeff)
      : matrix_(ring, ShortMatrix(ring.degree(), 1, 1, coefficients)) {}
  Poly(const Ring& ring, std::span<const std::int64_t> coefficients)
    requires(F == Form::coeff)
      : matrix_(ring, ShortMatrix(ring.degree(), 1, 1, coefficients)) {}
  Poly(const Ring& ring, std::initializer_list<Integer> coefficients)
    requires(F == Form::coeff)
      : Poly(ring, std::span(coefficients.begin(), coefficients.size())) {}
  /// Throws ParameterError unless the matrix is 1 x 1.
  explicit Poly(Matrix<F> matrix) : matrix_(std::move(matrix)) {
    detail::require_same_shape(detail::grid_of(matrix_).shape(), {1, 1, ring().degree()});
  }
  static Poly constant(const Ring& ring, const Integer& value) {
    return Poly(value * Matrix<F>::identity(ring, 1));
  }

  operator const Matrix<F>&() const& noexcept { return matrix_; }
  const Matrix<F>& matrix() const& noexcept { return matrix_; }
  Matrix<F> matrix() && noexcept { return std::move(matrix_); }

  const Ring& ring() const noexcept { return matrix_.ring(); }
  /// In [0, q), from the constant term up.
  std::vector<Integer> coefficients() const
    requires(F == Form::coeff)
  {
    return matrix_.coefficients(0);
  }
  ShortMatrix centred() const
    requires(F == Form::coeff)
  {
    return matrix_.centred();
  }

  Poly& operator+=(const Poly& other) {
    matrix_ += other.matrix_;
    return *this;
  }
  Poly& operator-=(const Poly& other) {
    matrix_ -= other.matrix_;
    return *this;
  }
  Poly& operator*=(const Poly& other)
    requires(F == Form::ntt)
  {
    return *this = *this * other;
  }
  friend Poly operator+(Poly a, const Poly& b) { return std::move(a += b); }
  friend Poly operator-(Poly a, const Poly& b) { return std::move(a -= b); }
  friend Poly operator-(const Poly& a) { return Poly(-a.matrix_); }
  friend Poly operator*(const Integer& scalar, const Poly& a) { return Poly(scalar * a.matrix_); }
  friend Poly operator*(const Poly& a, const Poly& b)
    requires(F == Form::ntt)
  {
    return Poly(a.matrix_ * b.matrix_);
  }
  /// Multiplies every entry, whatever the shape.
  friend Matrix<F> operator*(const Poly& a, Matrix<F> matrix)
    requires(F == Form::ntt)
  {
    detail::require_same_ring(a.ring(), matrix.ring());
    return {a.ring(), detail::multiply_entries(a.ring(), detail::grid_of(a.matrix_),
                                               detail::grid_of(std::move(matrix)))};
  }
  friend Matrix<F> operator*(Matrix<F> matrix, const Poly& a)
    requires(F == Form::ntt)
  {
    return a * std::move(matrix);
  }
  friend Matrix<F> operator*(const Poly& a, const ShortMatrix& row)
    requires(F == Form::coeff)
  {
    return a.matrix_ * row;
  }
  friend bool operator==(const Poly& a, const Poly& b) { return a.matrix_ == b.matrix_; }

 private:
  Matrix<F> matrix_;
};

[[nodiscard]] inline Poly<Form::ntt> to_ntt(Poly<Form::coeff> poly) {
  return Poly<Form::ntt>(to_ntt(std::move(poly).matrix()));
}

[[nodiscard]] inline Poly<Form::coeff> to_coeff(Poly<Form::ntt> poly) {
  return Poly<Form::coeff>(to_coeff(std::move(poly).matrix()));
}

}  // namespace postern
