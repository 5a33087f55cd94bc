#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <ostream>
#include <string>

#include "fiat_shamir/keys.hpp"
#include "oracle/fiat_shamir.hpp"

namespace oracle {
inline void PrintTo(const SignatureModel& model, std::ostream* out) { *out << model.name; }
}  // namespace oracle

namespace postern::test {

// Runs a test for each of the fifteen Fiat-Shamir sets.
struct EachSet : testing::TestWithParam<oracle::SignatureModel> {
  static std::string name(const testing::TestParamInfo<oracle::SignatureModel>& info) {
    std::string text = info.param.name;
    std::ranges::replace(text, '-', '_');
    return text;
  }

  oracle::Polynomials secret() const {
    oracle::Polynomials polynomials;
    const auto& values = detail::state_of(key).values;
    for (const auto* first = values.begin(); first != values.end(); first += model.n)
      polynomials.emplace_back(first, first + model.n);
    return polynomials;
  }

  const oracle::SignatureModel& model = GetParam();
  FiatShamirParams params = FiatShamirParams::named(model.name);
  Rng rng = Rng::from_seed(model.name);
  FiatShamirSigningKey key = FiatShamirSigningKey::generate(params, rng);
};

}  // namespace postern::test
