#include "arrays.hpp"

namespace postern::python {
namespace {

ShortMatrix checked_integers(ArrayLike coefficients, std::size_t dimensions, const Ring* ring) {
  const nb::object degree = ring != nullptr ? nb::cast(ring->degree()) : nb::none();
  const nb::object modulus = ring != nullptr ? nb::cast(ring->modulus()) : nb::none();
  const nb::object array = call_python(package_member("_arrays", "integers"), coefficients.object,
                                       dimensions, degree, modulus);
  const auto shape = require<std::vector<std::size_t>>(array.attr("shape"), "a shape");
  const auto matrix = [&](auto values) {
    return ShortMatrix(shape[2], shape[0], shape[1], values);
  };
  nb::ndarray<const std::int64_t, nb::c_contig, nb::device::cpu> words;
  if (nb::try_cast(array, words, false)) return matrix(std::span(words.data(), words.size()));
  const auto integers = require<std::vector<Integer>>(array.attr("ravel")(), "a coefficient");
  return matrix(std::span(integers));
}

template <class AnyMatrix>
IntegerArray shaped(const nb::object& flat, const AnyMatrix& matrix) {
  return {flat.attr("reshape")(matrix.rows(), matrix.cols(), -1)};
}

template <class AnyMatrix>
IntegerArray long_integers(const AnyMatrix& matrix) {
  nb::list all;
  for (std::size_t row = 0; row < matrix.rows(); ++row)
    for (std::size_t col = 0; col < matrix.cols(); ++col)
      all.extend(nb::cast(matrix.coefficients(row, col)));
  return shaped(import_module("numpy").attr("array")(all, "dtype"_a = "object"), matrix);
}

}  // namespace

std::optional<Reals> Convert<Reals>::from(nb::handle object) {
  const auto reals = nb::cast<nb::ndarray<const double, nb::c_contig, nb::device::cpu>>(
      call_python(package_member("_arrays", "reals"), object));
  return Reals{{reals.data(), reals.data() + reals.size()}};
}

ShortMatrix short_matrix_of(ArrayLike coefficients) {
  return checked_integers(coefficients, 3, nullptr);
}

Matrix<> matrix_of(const Ring& ring, ArrayLike coefficients) {
  // Integers that are a ShortMatrix already are taken modulo q, as in C++.
  if (const auto integers = Convert<ShortMatrix>::from(coefficients.object))
    return {ring, *integers};
  return {ring, checked_integers(coefficients, 3, &ring)};
}

Poly<> poly_of(const Ring& ring, ArrayLike coefficients) {
  if (Convert<ShortMatrix>::from(coefficients.object)) return Poly<>(matrix_of(ring, coefficients));
  return Poly<>(Matrix<>(ring, checked_integers(coefficients, 1, &ring)));
}

IntegerArray to_numpy(const ShortMatrix& matrix) {
  if (matrix.infinity_norm() > INT64_MAX) return long_integers(matrix);
  return shaped(nb::cast(array_of(matrix.to_int64())), matrix);
}

IntegerArray to_numpy(const Matrix<>& matrix) {
  if (matrix.ring().modulus() > INT64_MAX) return long_integers(matrix);
  const std::int64_t modulus = matrix.ring().modulus().to_int64();
  std::vector<std::int64_t> residues = matrix.centred().to_int64();
  for (std::int64_t& residue : residues) residue += (residue >> 63) & modulus;
  return shaped(nb::cast(array_of(std::move(residues))), matrix);
}

IntegerArray to_numpy(const Poly<>& poly) {
  return {to_numpy(poly.matrix()).array.attr("ravel")()};
}

}  // namespace postern::python
