// GLP, BLISS and Ring-TESLA straight from their formulas, sharing no code with the library.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace oracle {

using Coefficients = std::vector<std::int64_t>;
using Polynomials = std::vector<Coefficients>;

// In Z[X] / (X^n + 1). Quick where `sparse` is mostly zeros.
Coefficients product(const Coefficients& sparse, const Coefficients& dense);

struct SignatureModel {
  static const std::vector<SignatureModel>& all();

  bool is_glp() const { return name.starts_with("glp"); }
  bool is_bliss() const { return name.starts_with("bliss"); }

  // The challenge that `signature` must carry, whether or not it is within its bounds.
  Coefficients challenge(const Polynomials& key, const std::string& message,
                         const Polynomials& signature, const std::string& context = "") const;
  // BLISS: the two halves of v, end to end, for the secret (f, g).
  Coefficients shift(const Polynomials& secret, const Coefficients& c) const;
  // BLISS: N_kappa.
  std::int64_t longest_shift(const Polynomials& secret) const;

  std::string name;
  std::size_t n;
  std::int64_t q, weight;
  std::int64_t bound;  // Of z1, or z.
  int d;
  std::int64_t limit;  // GLP: escapes. BLISS: the norm.
  double stddev, attempts, signature_bits;
};

std::string shake256(const std::string& input, std::size_t length);
// The start of X(purpose, data), for the set of that name.
std::string stream(std::string label, const std::string& purpose, const std::string& data,
                   std::size_t length);
// The uniform polynomial of that name.
Coefficients expand(const SignatureModel& model, const std::string& purpose);

}  // namespace oracle
