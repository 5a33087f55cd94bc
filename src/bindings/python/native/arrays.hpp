// Numbers and matrices from and to NumPy arrays. postern/_arrays.py checks the arrays.
#pragma once

#include <nanobind/ndarray.h>

#include "bindings.hpp"

namespace postern::python {

template <class T>
using Array = nb::ndarray<nb::numpy, T, nb::ndim<1>>;

template <class T>
Array<T> array_of(std::vector<T> values) {
  import_module("numpy");  // nanobind would do so where the thread cannot be stopped.
  auto* kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept,
                          [](void* old) noexcept { delete static_cast<std::vector<T>*>(old); });
  return Array<T>(kept->data(), {kept->size()}, owner);
}

struct Reals : std::vector<double> {};

template <>
struct Convert<Reals> : ByValue<Reals> {
  static constexpr auto kName = const_name("numpy.typing.ArrayLike");
  static Holder from(nb::handle object);
};

struct ArrayLike {
  nb::handle object;
};

template <>
struct Convert<ArrayLike> : ByValue<ArrayLike> {
  static constexpr auto kName = const_name("numpy.typing.ArrayLike");
  static Holder from(nb::handle object) { return ArrayLike{object}; }
};

// Of int64, or of Python's integers if one of them needs more.
struct IntegerArray {
  nb::object array;
};

template <>
struct Convert<IntegerArray> : ByValue<IntegerArray> {
  static constexpr auto kName = const_name("numpy.typing.NDArray[typing.Any]");
  static nb::object to(const IntegerArray& integers) { return integers.array; }
};

// These take the shape (rows, cols, n), and a Poly (n,).
ShortMatrix short_matrix_of(ArrayLike coefficients);
Matrix<> matrix_of(const Ring& ring, ArrayLike coefficients);
Poly<> poly_of(const Ring& ring, ArrayLike coefficients);

IntegerArray to_numpy(const ShortMatrix& matrix);
IntegerArray to_numpy(const Matrix<>& matrix);
IntegerArray to_numpy(const Poly<>& poly);

}  // namespace postern::python
