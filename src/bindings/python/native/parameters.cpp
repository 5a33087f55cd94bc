// Trapdoor parameters, the estimator and the searches.
#include "bindings.hpp"

namespace postern::python {
namespace {

void make_trapdoor_params(TrapdoorParams* self, Count degree, const Moduli& moduli,
                          Count modulus_bits, Count prime_count, const Integer& base, Count rank,
                          Count dropped_digits, Construction construction,
                          std::optional<Stddev> trapdoor_stddev, std::optional<double> trapdoor_cap,
                          TrapdoorFamily family, bool elliptic, std::optional<Stddev> bottom_stddev,
                          std::optional<double> tag_bound) {
  new (self) TrapdoorParams({degree, modulus_bits, prime_count, list_of(moduli), base, rank,
                             dropped_digits, construction, trapdoor_stddev, trapdoor_cap, family,
                             elliptic, bottom_stddev, tag_bound});
}

void bind_trapdoor_params(nb::module_& module) {
  using Params = TrapdoorParams;
  nb::class_<Params> cls(module, "TrapdoorParams",
                         "Checked, constant parameters, which travel with every key.");
  cls.def("__init__", make_trapdoor_params, "degree"_a, "moduli"_a = nb::tuple(), nb::kw_only(),
          "modulus_bits"_a = 0, "prime_count"_a = 1, "base"_a = 2, "rank"_a = 1,
          "dropped_digits"_a = 0, "construction"_a = "computational",
          "trapdoor_stddev"_a = nb::none(), "trapdoor_cap"_a = nb::none(), "family"_a = "gadget",
          "elliptic"_a = false, "bottom_stddev"_a = nb::none(), "tag_bound"_a = nb::none(),
          kWithoutGil, "The first four are a Ring's. docs/parameters.md has the formulas.")
      .def_static("named", Params::named, "name"_a, kWithoutGil, "One of names().")
      .def_static("names", Params::names, "The named sets, such as gpv-128.")
      .def_prop_ro("name", &Params::name, "The named set that these equal, or gpv.")
      .def_prop_ro("family", &Params::family)
      .def_prop_ro("ring", &Params::ring)
      .def_prop_ro("gadget", &Params::gadget, "Raises ParameterError for NTRU, which has none.")
      .def("gadget_matrix", &Params::gadget_matrix, kWithoutGil,
           "The G of A W = H G, without the dropped digits.")
      .def_prop_ro("rank", &Params::rank, "d, the rows of the public matrix.")
      .def_prop_ro("cols", &Params::cols, "m, the length of a preimage.")
      .def_prop_ro("dropped_digits", &Params::dropped_digits)
      .def_prop_ro("construction", &Params::construction)
      .def_prop_ro("trapdoor_rows", &Params::trapdoor_rows)
      .def_prop_ro("trapdoor_cols", &Params::trapdoor_cols)
      .def_prop_ro("trapdoor_stddev", &Params::trapdoor_stddev)
      .def_prop_ro("trapdoor_cap", &Params::trapdoor_cap,
                   "The cap on the trapdoor's largest singular value.")
      .def_prop_ro("stddev", &Params::stddev,
                   "The width of a preimage, or of an elliptic one's top.")
      .def_prop_ro("is_elliptic", &Params::is_elliptic)
      .def_prop_ro("bottom_stddev", &Params::bottom_stddev)
      .def_prop_ro("tag_bound", &Params::tag_bound)
      .def_prop_ro("error_stddev", &Params::error_stddev, "The width that dropped digits add.")
      .def_prop_ro("norm_bound", &Params::norm_bound, "B, which most preimages meet.")
      .def_prop_ro("squared_norm_bound", &Params::squared_norm_bound);
  def_equality<Params>(cls);
}

void bind_estimator(nb::module_& module) {
  module
      .def("estimate_lwe", estimate_lwe, "problem"_a, kWithoutGil,
           "Bits of core-SVP security against the primal and the dual attack.")
      .def("estimate_sis", estimate_sis, "problem"_a, kWithoutGil, "Bits of core-SVP security.")
      .def("sis_caveat", sis_caveat, "problem"_a, kWithoutGil,
           "Why that figure is 0, infinite, unchecked or only a floor, if it is.")
      .def(
          "estimate_security",
          [](const std::variant<TrapdoorParams, Trapdoor>& of) {
            return std::visit([](const auto& chosen) { return estimate_security(chosen); }, of);
          },
          "params"_a, kWithoutGil, "Bits of security of GPV signatures.")
      .def("estimate_sizes", estimate_sizes, "params"_a, kWithoutGil,
           "The bytes in GPV keys and signatures.");
}

template <class Result>
using Measure = std::optional<std::function<Result(const TrapdoorParams&)>>;

void bind_searches(nb::module_& module) {
  module
      .def(
          "choose_params",
          [](Count bits, Count rank, bool approximate, bool elliptic, TrapdoorFamily family) {
            return choose_params({bits, rank, approximate, elliptic, family});
          },
          "bits"_a = 128, nb::kw_only(), "rank"_a = 1, "approximate"_a = false,
          "elliptic"_a = false, "family"_a = "gadget", kWithoutGil,
          "The parameters with the smallest GPV signature at that many bits of security.")
      .def(
          "search_params",
          [](Count security_bits, std::optional<Count> degree, bool tags,
             const Measure<double>& noise, const Measure<LweProblem>& lwe,
             const Measure<SisProblem>& sis, const Measure<double>& size, TrapdoorFamily family,
             bool elliptic) {
            return search_params({security_bits, degree, tags, noise.value_or(nullptr),
                                  lwe.value_or(nullptr), sis.value_or(nullptr),
                                  size.value_or(nullptr), family, elliptic});
          },
          nb::kw_only(), "security_bits"_a = 128, "degree"_a = nb::none(), "tags"_a = false,
          "noise"_a = nb::none(), "lwe"_a = nb::none(), "sis"_a = nb::none(), "size"_a = nb::none(),
          "family"_a = "gadget", "elliptic"_a = false, kWithoutGil,
          "The parameters of the least `size` at which `noise` decrypts, and `lwe` and `sis` are "
          "hard. Each of the four functions gets a candidate.");
}

}  // namespace

std::optional<TrapdoorSpec> Convert<TrapdoorSpec>::from(nb::handle object) {
  const std::optional<TrapdoorParams> params = take<TrapdoorParams>(object);
  if (!params) return std::nullopt;
  TrapdoorSpec spec{.degree = params->ring().degree(),
                    .moduli = params->ring().moduli(),
                    .rank = params->rank(),
                    .dropped_digits = params->dropped_digits(),
                    .construction = params->construction(),
                    .trapdoor_cap = params->trapdoor_cap(),
                    .family = params->family()};
  if (spec.family == TrapdoorFamily::gadget) {
    spec.base = params->gadget().base();
    spec.trapdoor_stddev = params->trapdoor_stddev();
  }
  if (params->is_elliptic()) spec.bottom_stddev = params->bottom_stddev();
  if (params->is_elliptic() && spec.dropped_digits != 0) spec.tag_bound = params->tag_bound();
  if (TrapdoorParams(spec) != *params)
    throw ParameterError("the widths of " + params->name() +
                         " do not follow from its ring and its cap; give a scheme parameters that "
                         "TrapdoorParams(...) has made");
  return spec;
}

void bind_parameters(nb::module_& module) {
  bind_trapdoor_params(module);
  bind_estimator(module);
  bind_searches(module);
}

}  // namespace postern::python
