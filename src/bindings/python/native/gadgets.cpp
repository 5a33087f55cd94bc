#include "bindings.hpp"

namespace postern::python {

void bind_gadgets(nb::module_& module) {
  nb::class_<Gadget> cls(module, "Gadget",
                         "The row g = (1, b, ..., b^(k-1)), and G = I (x) g. `gadget @ z` is G z, "
                         "and `h @ gadget` is H G, at any rank.");
  cls.def(nb::init<const Ring&, const Integer&>(), "ring"_a, "base"_a, kWithoutGil)
      .def_prop_ro("ring", &Gadget::ring)
      .def_prop_ro("base", &Gadget::base)
      .def_prop_ro("digits", &Gadget::digits, "k.")
      .def_prop_ro("stddev", &Gadget::stddev, "alpha, the width of a preimage.")
      .def_prop_ro("digit_variance", &Gadget::digit_variance,
                   "The summed variance of the k digits of a uniform residue.")
      .def_prop_ro("randomized_digit_variance", &Gadget::randomized_digit_variance)
      .def_prop_ro("decoding_radius", &Gadget::decoding_radius,
                   "The largest error that decode removes.")
      .def(
          "matrix", [](const Gadget& self, Count rank) { return self.matrix(rank); }, "rank"_a = 1,
          kWithoutGil, "G, with that many rows.")
      .def("__matmul__", &Gadget::operator*, nb::is_operator(), kWithoutGil)
      .def("sample_preimage", &Gadget::sample_preimage, "target"_a, rng_argument(), nb::kw_only(),
           "method"_a = "klein", "precision"_a = "standard", kWithoutGil,
           "A Gaussian z with G z = target.")
      .def("decompose", &Gadget::decompose, "target"_a, kWithoutGil,
           "G^-1(target), in digits of magnitude at most b/2 + 1.")
      .def("decompose_unsigned", &Gadget::decompose_unsigned, "target"_a, kWithoutGil,
           "The digits in [0, b).")
      .def("decompose_randomized", &Gadget::decompose_randomized, "target"_a, rng_argument(),
           kWithoutGil, "Random digits of magnitude at most b, each with mean zero.")
      .def("decode", &Gadget::decode, "noisy"_a, kWithoutGil,
           "Finds w from w G + e. Past the decoding radius it gives some other matrix.");
  def_equality<Gadget>(cls);

  module
      .def(
          "singular_value_cap",
          [](Count degree, Count rows, Count cols, Stddev stddev) {
            return singular_value_cap(degree, rows, cols, stddev);
          },
          "degree"_a, "rows"_a, "cols"_a, nb::kw_only(), "stddev"_a,
          "A cap on the largest singular value of a Gaussian matrix, which most draws meet.")
      .def("preimage_stddev", preimage_stddev, "gadget"_a, "cap"_a,
           "The least width of preimages that hides any trapdoor under that cap.");
}

}  // namespace postern::python
