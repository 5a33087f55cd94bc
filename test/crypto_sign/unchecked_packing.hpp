// The bits that a packer without checks would write. The library's refuses invalid signatures, so
// the test vectors' invalid cases could not otherwise reach crypto_sign_open.
#pragma once

#include <string>

#include "oracle/fiat_shamir.hpp"

namespace postern::test {

std::string packed_key(const oracle::SignatureModel& model, const oracle::Polynomials& key);
// The challenge may lack terms, and the first polynomial may pass its bound by 1.
std::string packed_signature(const oracle::SignatureModel& model,
                             const oracle::Polynomials& signature);

}  // namespace postern::test
