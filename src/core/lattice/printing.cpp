#include "postern/lattice/printing.hpp"

#include <ostream>
#include <string>

#include "postern/support/error.hpp"

namespace postern {
namespace {

std::string term_text(const Integer& magnitude, std::size_t power) {
  if (power == 0) return magnitude.to_string();
  const std::string monomial = power == 1 ? "X" : detail::concat("X^", power);
  return magnitude == 1 ? monomial : detail::concat(magnitude, "*", monomial);
}

std::string polynomial_text(const std::vector<Integer>& coefficients) {
  std::string text;
  for (std::size_t power = 0; power < coefficients.size(); ++power) {
    const Integer& value = coefficients[power];
    if (value == 0) continue;
    if (value < 0) text += text.empty() ? "-" : " - ";
    if (value > 0 && !text.empty()) text += " + ";
    text += term_text(value < 0 ? -value : value, power);
  }
  return text.empty() ? "0" : text;
}

template <class AnyMatrix>
std::ostream& print_rows(std::ostream& out, const AnyMatrix& matrix) {
  out << '[';
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    out << (row == 0 ? "[" : ",\n [");
    for (std::size_t col = 0; col < matrix.cols(); ++col)
      out << (col == 0 ? "" : ", ") << polynomial_text(matrix.coefficients(row, col));
    out << ']';
  }
  return out << ']';
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Poly<>& poly) {
  return out << polynomial_text(poly.coefficients());
}

std::ostream& operator<<(std::ostream& out, const Matrix<>& matrix) {
  return print_rows(out, matrix);
}

std::ostream& operator<<(std::ostream& out, const ShortMatrix& matrix) {
  return print_rows(out, matrix);
}

}  // namespace postern
