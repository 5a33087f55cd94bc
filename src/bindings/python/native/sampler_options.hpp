#pragma once

#include "bindings.hpp"

namespace postern::python {

// Defines a method that takes the fields of SamplerOptions as keywords.
template <class Self, class Result>
void def_with_options(nb::class_<Self>& cls, const char* name,
                      Result (Self::*make)(const SamplerOptions&) const, const char* doc) {
  cls.def(
      name,
      [make](const Self& self, std::optional<Stddev> stddev, PerturbationMethod method,
             bool elliptic, std::optional<Stddev> bottom_stddev, GadgetMethod gadget_method,
             std::optional<Precision> precision) {
        return (self.*make)({stddev, method, elliptic, bottom_stddev, gadget_method, precision});
      },
      nb::kw_only(), "stddev"_a = nb::none(), "method"_a = "slots", "elliptic"_a = false,
      "bottom_stddev"_a = nb::none(), "gadget_method"_a = "klein", "precision"_a = nb::none(),
      kWithoutGil, doc);
}

}  // namespace postern::python
