// The classes of matrices. operators.cpp adds their arithmetic.
#include <sstream>

#include "arrays.hpp"
#include "slices.hpp"

namespace postern::python {
namespace {

// The __init__ of the class that stands for the result of `make`.
template <class T, class... Arguments>
auto constructor(T (*make)(Arguments...)) {
  using Object = decltype(Convert<T>::wrap(std::declval<T>()));
  return [make](nb::pointer_and_handle<Object> self, Arguments... arguments) {
    // It would leave the rest of a derived class unmade.
    if (nb::type_info(self.h.type()) != typeid(Object))
      throw nb::type_error("this kind of matrix is not made by that constructor");
    new (self.p) Object(Convert<T>::wrap(make(arguments...)));
  };
}

template <class T, class Class>
void def_shape(Class& cls) {
  cls.def_prop_ro("rows", [](const T& self) { return self.rows(); })
      .def_prop_ro("cols", [](const T& self) { return self.cols(); });
  if constexpr (!std::is_same_v<T, ShortMatrix>)
    cls.def_prop_ro("ring", [](const T& self) { return self.ring(); });
  if constexpr (std::is_same_v<T, Matrix<>> || std::is_same_v<T, PreparedMatrix>)
    cls.def("__getitem__", entry_at<T>);
  cls.def("__getitem__", block_at<T>, "A copy of one entry, or of the rows and columns of slices.");
}

template <class T, class Class>
void def_contents(Class& cls) {
  cls.def(
         "to_numpy", [](const T& self) { return to_numpy(self); },
         "The coefficients, of int64, or of Python's integers if they may need more. Residues are "
         "in [0, q).")
      .def(
          "to_string",
          [](const T& self) {
            std::ostringstream text;
            text << self;
            return text.str();
          },
          kWithoutGil, "The entries, such as 3 + X - 2*X^5, in a form that Sage reads.");
}

// A Poly repeats these, so that their results are polynomials too.
template <class T, class Class>
void def_maps(Class& cls) {
  cls.def(
         "adjoint", [](const T& self) { return adjoint(self); }, kWithoutGil,
         "The transpose, with 1/X for X.")
      .def(
          "automorphism",
          [](const T& self, const Integer& k) { return automorphism(self, k.to_int64()); }, "k"_a,
          kWithoutGil, "Substitutes X^k for X in every entry, for an odd k.");
  if constexpr (!std::is_same_v<T, Poly<>>)
    cls.def_prop_ro("T", [](const T& self) { return transpose(self); }, "The transpose.");
  if constexpr (std::is_convertible_v<T, Matrix<>>)
    cls.def(
           "inverse", [](const T& self) { return inverse(self); }, kWithoutGil,
           "Raises ParameterError if there is none.")
        .def(
            "try_inverse", [](const T& self) { return try_inverse(self); }, kWithoutGil,
            "The inverse, or None if there is none.")
        .def(
            "switch_modulus",
            [](const T& self, const Ring& ring) { return switch_modulus(self, ring); }, "ring"_a,
            kWithoutGil, "Scales each coefficient to the other ring's modulus, and rounds it.");
}

void bind_short_matrix(nb::module_& module) {
  nb::class_<ShortObject> cls(module, "ShortMatrix",
                              "A matrix over Z[X] / (X^n + 1), such as a preimage or noise. Its "
                              "arithmetic is exact.");
  cls.def("__init__", constructor(short_matrix_of), "coefficients"_a,
          "From integers of the shape (rows, cols, n).")
      .def_static(
          "zeros",
          [](Count degree, Count rows, Count cols) { return ShortMatrix(degree, rows, cols); },
          "degree"_a, "rows"_a, "cols"_a, kWithoutGil)
      .def_static(
          "identity", [](Count degree, Count size) { return ShortMatrix::identity(degree, size); },
          "degree"_a, "size"_a, kWithoutGil)
      .def_prop_ro("degree", [](const ShortMatrix& self) { return self.degree(); })
      .def("__setitem__", assign<ShortMatrix>);
  const auto def = [&]<class Result>(const char* name, Result (ShortMatrix::*call)() const,
                                     const char* doc) {
    cls.def(name, [call](const ShortMatrix& self) { return (self.*call)(); }, kWithoutGil, doc);
  };
  def("norm", &ShortMatrix::norm, "Euclidean, over all coefficients.");
  def("squared_norm", &ShortMatrix::squared_norm, "The square of norm(), exactly.");
  def("infinity_norm", &ShortMatrix::infinity_norm, "The largest magnitude of a coefficient.");
  def("largest_singular_value", &ShortMatrix::largest_singular_value,
      "The most that the matrix stretches a vector.");
  def("tightened", &ShortMatrix::tightened,
      "The same values under a measured bound, which keeps a long chain of products fast.");
  def_shape<ShortMatrix>(cls);
  def_contents<ShortMatrix>(cls);
  def_maps<ShortMatrix>(cls);
}

void assign_residues(MatrixObject& object, const Region& region, const Matrix<>& block) {
  if (object.prepared)
    throw ParameterError("a prepared or public matrix is constant; change its copy a[:, :]");
  assign(object, region, block);
}

void bind_matrix(nb::module_& module) {
  nb::class_<MatrixObject> cls(module, "Matrix",
                               "A matrix over a Ring. `@` multiplies matrices, and `*` multiplies "
                               "every entry by an integer or a Poly.");
  cls.def("__init__", constructor(matrix_of), "ring"_a, "coefficients"_a,
          "From integers between -q and q of the shape (rows, cols, n), or from any ShortMatrix.")
      .def_static(
          "zeros",
          [](const Ring& ring, Count rows, Count cols) { return Matrix<>(ring, rows, cols); },
          "ring"_a, "rows"_a, "cols"_a, kWithoutGil)
      .def_static(
          "identity", [](const Ring& ring, Count size) { return Matrix<>::identity(ring, size); },
          "ring"_a, "size"_a, kWithoutGil)
      .def("__setitem__", assign_residues)
      .def("__setitem__",
           [](MatrixObject& self, const Region& region, const ShortMatrix& block) {
             const Ring ring = self.prepared ? self.prepared->ring() : self.entries->ring();
             assign_residues(self, region, Matrix<>(ring, block));
           })
      .def(
          "centred", [](const Matrix<>& self) { return self.centred(); }, kWithoutGil,
          "Every coefficient as an integer in (-q/2, q/2].")
      .def(
          "to_ntt", [](const Matrix<>& self) { return to_ntt(self); }, kWithoutGil,
          "The form in which a chain of products is faster.");
  def_shape<Matrix<>>(cls);
  def_contents<Matrix<>>(cls);
  def_maps<Matrix<>>(cls);
}

void bind_poly(nb::module_& module) {
  nb::class_<PolyObject, MatrixObject> cls(module, "Poly",
                                           "One element of a Ring, which is also a 1 x 1 Matrix.");
  cls.def("__init__", constructor(poly_of), "ring"_a, "coefficients"_a,
          "From n integers between -q and q, from the constant term up.")
      .def_static("constant", Poly<>::constant, "ring"_a, "value"_a, "Any integer, modulo q.")
      .def_static(
          "monomial",
          [](const Ring& ring, const Integer& exponent) {
            return Poly<>::monomial(ring, (exponent % (2 * ring.degree())).to_int64());
          },
          "ring"_a, "exponent"_a, "X^exponent, where X^n = -1.")
      .def(
          "coefficients", [](const Poly<>& self) { return self.coefficients(); },
          "In [0, q), from the constant term up.");
  def_contents<Poly<>>(cls);
  def_maps<Poly<>>(cls);
}

void bind_other_forms(nb::module_& module) {
  nb::class_<PreparedObject, MatrixObject> prepared(
      module, "PreparedMatrix", "A constant Matrix that keeps its transforms between products.");
  prepared.def("__init__", constructor(+[](const Matrix<>& a) { return PreparedMatrix(a); }),
               "matrix"_a);
  def_shape<PreparedMatrix>(prepared);

  nb::class_<PublicObject, PreparedObject>(module, "PublicMatrix",
                                           "The matrix that a Trapdoor opens.")
      .def_prop_ro("params", [](const PublicMatrix& self) { return self.params(); })
      .def_prop_ro(
          "fingerprint", [](const PublicMatrix& self) { return self.fingerprint(); },
          "A hash of the parameters and the matrix.");

  nb::class_<NttObject> ntt(module, "NttMatrix", "A Matrix in NTT form, from Matrix.to_ntt.");
  ntt.def("__setitem__", assign<NttMatrix>)
      .def(
          "to_coeff", [](const NttMatrix& self) { return to_coeff(self); }, kWithoutGil,
          "The Matrix that it stands for.");
  def_shape<NttMatrix>(ntt);
  def_maps<NttMatrix>(ntt);
}

}  // namespace

void bind_matrices(nb::module_& module) {
  bind_short_matrix(module);
  bind_matrix(module);
  bind_poly(module);
  bind_other_forms(module);
}

}  // namespace postern::python
