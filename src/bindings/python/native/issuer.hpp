#pragma once

#include "bindings.hpp"

namespace postern::python {

// An Issuer that owns its parts, so that Python may keep it.
struct IssuerObject {
  explicit IssuerObject(const Issuer& issuer)
      : trapdoor(issuer.trapdoor), label(issuer.label), options(issuer.options) {
    if (issuer.setup_secret != nullptr) setup_secret = *issuer.setup_secret;
  }

  Issuer view() const {
    return {trapdoor, label, options, setup_secret ? &*setup_secret : nullptr};
  }

  Trapdoor trapdoor;
  Label label;
  ExtractOptions options;
  std::optional<ShortMatrix> setup_secret;
};

}  // namespace postern::python
