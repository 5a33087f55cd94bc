#include "postern/math/detail/crt.hpp"

#include "integers/modular_kernels.hpp"
#include "postern/math/detail/rounding_mode.hpp"

namespace postern::detail {

Crt::Crt(std::span<const Integer> moduli, const Arithmetic& target) {
  Integer product = 1;
  for (const Integer& modulus : moduli) product *= modulus;
  for (const Integer& modulus : moduli) {
    const Integer others = product / modulus;
    scales_.push_back(inverse_mod(others, modulus).to_int64());
    reciprocals_.push_back(1 / modulus.to_double());
    weights_.push_back(target.constant(others));
  }
  weights_.push_back(target.constant(-product));
}

void Crt::add_values(LimbSpan sum, const std::int64_t* scaled, const Arithmetic& target) const {
  // The sum of y_i / p_i is the multiple of P, plus a fraction under 1/4 that is the value.
  require_rounding_to_nearest();
  Buffer<std::int64_t> multiples(sum.size);
  round_weighted_sums(multiples, scaled, reciprocals_);
  std::vector<Arithmetic::Term> terms;
  terms.reserve(weights_.size());
  for (std::size_t i = 0; i < scales_.size(); ++i)
    terms.push_back({scaled + i * sum.size, &weights_[i]});
  terms.push_back({multiples.data(), &weights_.back()});
  target.add_terms(sum, terms);
}

}  // namespace postern::detail
