// Random and hashed matrices, and Gaussians over the integers.
#include "arrays.hpp"

namespace postern::python {
namespace {

void bind_uniform(nb::module_& module) {
  module
      .def(
          "sample_uniform", [](const Ring& ring, Rng& rng) { return sample_uniform(ring, rng); },
          "ring"_a, rng_argument(), kWithoutGil, "One uniform polynomial.")
      .def(
          "sample_uniform",
          [](const Ring& ring, Count rows, Count cols, Rng& rng) {
            return sample_uniform(ring, rows, cols, rng);
          },
          "ring"_a, "rows"_a, "cols"_a, rng_argument(), kWithoutGil, "A uniform matrix.")
      .def(
          "hash_to_ring", [](const Ring& ring, const Xof& xof) { return hash_to_ring(ring, xof); },
          "ring"_a, "xof"_a, kWithoutGil, "The uniform polynomial that a hash stands for.")
      .def(
          "hash_to_ring",
          [](const Ring& ring, Count rows, Count cols, const Xof& xof) {
            return hash_to_ring(ring, rows, cols, xof);
          },
          "ring"_a, "rows"_a, "cols"_a, "xof"_a, kWithoutGil, "The same for a matrix.");
}

ShortMatrix gaussian_matrix(const std::variant<Ring, Count>& ring, Count rows, Count cols, Rng& rng,
                            const std::variant<Integer, Stddev>& stddev, Precision precision) {
  const auto* whole = std::get_if<Integer>(&stddev);
  if (whole != nullptr && whole->to_double() > Stddev::kMax && ring.index() == 0)
    return sample_gaussian(std::get<Ring>(ring), rows, cols, WideStddev(*whole), rng, precision);
  const Stddev width = whole != nullptr ? Stddev(whole->to_double()) : std::get<Stddev>(stddev);
  return std::visit(
      [&](const auto& over) { return sample_gaussian(over, rows, cols, width, rng, precision); },
      ring);
}

void bind_short(nb::module_& module) {
  module.def("sample_gaussian", gaussian_matrix, "ring"_a, "rows"_a, "cols"_a, rng_argument(),
             nb::kw_only(), "stddev"_a, "precision"_a = "standard", kWithoutGil,
             "Discrete Gaussian coefficients. In place of a ring, it also takes a degree.");
  const auto def_plain = [&](const char* name, decltype(&sample_binary) sample, const char* doc) {
    module.def(
        name,
        [sample](const Ring& ring, Count rows, Count cols, Rng& rng) {
          return sample(ring, rows, cols, rng);
        },
        "ring"_a, "rows"_a, "cols"_a, rng_argument(), kWithoutGil, doc);
  };
  def_plain("sample_binary", sample_binary, "Each coefficient is 0 or 1.");
  def_plain("sample_ternary", sample_ternary, "Each coefficient is -1, 0 or 1.");
  const auto def_counted = [&](const char* name, decltype(&sample_binomial) sample,
                               const char* counted, const char* doc) {
    module.def(
        name,
        [sample](const Ring& ring, Count rows, Count cols, Rng& rng, Count count) {
          return sample(ring, rows, cols, count, rng);
        },
        "ring"_a, "rows"_a, "cols"_a, rng_argument(), nb::kw_only(), nb::arg(counted), kWithoutGil,
        doc);
  };
  def_counted("sample_binomial", sample_binomial, "pairs",
              "Each coefficient is the sum of `pairs` bits, less as many more.");
  def_counted("sample_fixed_weight", sample_fixed_weight, "weight",
              "Each column has `weight` coefficients of 1, and the rest are 0.");
  def_counted("sample_signed_fixed_weight", sample_signed_fixed_weight, "weight",
              "Each column has `weight` coefficients of 1 or -1, and the rest are 0.");
}

template <class T>
Array<T> drawn(std::size_t count, const auto& draw) {
  std::vector<T> values;
  {
    const WithoutGil released;
    values.resize(count);
    draw(std::span(values));
  }
  return array_of(std::move(values));
}

// It keeps its precision, for a pickle.
struct GaussianObject : IntegerGaussian {
  GaussianObject(Stddev width, Precision chosen)
      : IntegerGaussian(width, chosen), precision(chosen) {}

  Precision precision;
};

void bind_integers(nb::module_& module) {
  module.attr("SMOOTHING_STDDEV") = Stddev::smoothing();
  module.def("stddev_from_s", Stddev::from_s, "s"_a,
             "The standard deviation s / sqrt(2 pi), for a paper's Gaussian parameter s.");
  module.def(
      "sample_normal",
      [](Count count, Rng& rng, Precision precision) {
        return drawn<double>(count, [&](auto out) { sample_normal(out, rng, precision); });
      },
      "count"_a, rng_argument(), nb::kw_only(), "precision"_a = "standard",
      "Standard normal values.");
  nb::class_<GaussianObject>(module, "IntegerGaussian",
                             "The discrete Gaussian over the integers, around any centre.")
      .def(nb::init<Stddev, Precision>(), nb::kw_only(), "stddev"_a, "precision"_a = "standard")
      .def_prop_ro("stddev", &IntegerGaussian::stddev)
      .def_ro("precision", &GaussianObject::precision)
      .def_prop_ro("tail_bound", &IntegerGaussian::tail_bound,
                   "No sample lies further than this from its centre.")
      .def(
          "sample",
          [](const GaussianObject& self, Count count, Rng& rng) {
            return drawn<std::int64_t>(count, [&](auto out) { self.sample(out, rng); });
          },
          "count"_a, rng_argument(), "That many samples, of centre 0.")
      .def(
          "sample_around",
          [](const GaussianObject& self, const Reals& centres, Rng& rng) {
            return drawn<std::int64_t>(centres.size(),
                                       [&](auto out) { self.sample(centres, out, rng); });
          },
          "centres"_a, rng_argument(), "One sample for each centre.");
  nb::class_<TableGaussian>(module, "TableGaussian",
                            "The discrete Gaussian of centre 0, from tables. Every method but the "
                            "default gives its samples away through its time.")
      .def(nb::init<Stddev, GaussianMethod>(), nb::kw_only(), "stddev"_a,
           "method"_a = "constant-time", kWithoutGil)
      .def_prop_ro("stddev", &TableGaussian::stddev)
      .def_prop_ro("method", &TableGaussian::method)
      .def_prop_ro("table_bytes", &TableGaussian::table_bytes)
      .def(
          "sample",
          [](const TableGaussian& self, Count count, Rng& rng) {
            return drawn<std::int32_t>(count, [&](auto out) { self.sample(out, rng); });
          },
          "count"_a, rng_argument(), "That many samples.");
}

void bind_covariances(nb::module_& module) {
  using Element = FieldElement;
  nb::class_<Element>(module, "FieldElement",
                      "A real polynomial modulo X^n + 1, as the entries of a covariance are.")
      .def(
          "__init__",
          [](Element* self, const Reals& coefficients) {
            new (self) Element(Field(coefficients.size()).element(coefficients));
          },
          "coefficients"_a, "From n reals, from the constant term up.")
      .def_prop_ro("degree", [](const Element& self) { return self.field().degree(); })
      .def(
          "to_numpy", [](const Element& self) { return array_of(self.coefficients()); },
          "The coefficients.")
      .def("adjoint", &Element::adjoint, "f(1/X).")
      .def("inverse", &Element::inverse, "Raises ParameterError if there is none.")
      .def("split", &Element::split, "The halves of f = even(X^2) + X odd(X^2).")
      .def_static("merge", Element::merge, "even"_a, "odd"_a, "Undoes split.")
      .def(
          "__add__", [](const Element& a, const Element& b) { return a + b; }, nb::is_operator())
      .def(
          "__sub__", [](const Element& a, const Element& b) { return a - b; }, nb::is_operator())
      .def(
          "__mul__", [](const Element& a, const Element& b) { return a * b; }, nb::is_operator())
      .def(
          "__mul__", [](const Element& a, double scale) { return scale * a; }, nb::is_operator())
      .def("__rmul__", [](const Element& a, double scale) { return scale * a; }, nb::is_operator());
  nb::class_<MultivariateGaussian>(module, "MultivariateGaussian",
                                   "The discrete Gaussian over columns of integer polynomials, "
                                   "with any covariance and centre.")
      .def(nb::init<const std::vector<std::vector<Element>>&>(), "covariance"_a, kWithoutGil)
      .def_prop_ro("rows", &MultivariateGaussian::rows)
      .def_prop_ro("degree", &MultivariateGaussian::degree)
      .def(
          "sample",
          [](const MultivariateGaussian& self, Rng& rng, const std::optional<Reals>& centre) {
            return centre ? self.sample(*centre, rng) : self.sample(rng);
          },
          rng_argument(), nb::kw_only(), "centre"_a = nb::none(), kWithoutGil,
          "One column. A centre lists the coefficients of the entries, from the top.");
}

}  // namespace

void bind_samplers(nb::module_& module) {
  bind_uniform(module);
  bind_short(module);
  bind_integers(module);
  bind_covariances(module);
}

}  // namespace postern::python
