// The LWE and SIS problems under a trapdoor.
#include "postern/trapdoor/security.hpp"

#include "attacks/sis.hpp"
#include "postern/trapdoor/trapdoor.hpp"

namespace postern {
namespace {

using detail::attack_sis;
using detail::SisEstimate;

// Two preimages of one target differ by a kernel vector of at most twice the bound.
SisEstimate attack_preimages(const TrapdoorParams& params, std::size_t cols, double norm_bound) {
  const Ring& ring = params.ring();
  return attack_sis(
      {ring.degree() * params.rank(), ring.modulus(), ring.degree() * cols, 2 * norm_bound});
}

double within_seed(double bits) { return std::min(bits, static_cast<double>(detail::kSeedBits)); }

// Of a trapdoor with these columns and this bound, whose root has these parameters.
SecurityEstimate estimate_under(const TrapdoorParams& root, std::size_t cols, double norm_bound) {
  const auto [sis, caveat] = attack_preimages(root, cols, norm_bound);
  SecurityEstimate estimate{0, within_seed(sis), std::nullopt, {}, sis};
  if (caveat) estimate.caveats.push_back(*caveat);
  if (root.construction() == Construction::statistical) {
    estimate.key_recovery_bits =
        within_seed(attack_preimages(root, root.cols(), root.norm_bound()).bits);
    return estimate;
  }

  // Each column of T has a secret of its own. Granting all their samples to one errs safely.
  const Ring& ring = root.ring();
  const LweEstimate& lwe = estimate.lwe.emplace(
      estimate_lwe({ring.degree() * root.rank(), ring.modulus(), root.trapdoor_stddev(),
                    ring.degree() * root.trapdoor_cols()}));
  estimate.key_recovery_bits = within_seed(lwe.bits());
  estimate.caveats.insert(estimate.caveats.end(), lwe.caveats.begin(), lwe.caveats.end());
  return estimate;
}

// (g, -f) is a short vector in the lattice of [1, h], like the error and the secret of n samples.
SecurityEstimate estimate_ntru(const TrapdoorParams& params) {
  const std::size_t n = params.ring().degree();
  const Integer& q = params.ring().modulus();
  const LweEstimate key = estimate_lwe({n, q, params.trapdoor_stddev(), n});
  const double sis = attack_preimages(params, params.cols(), params.norm_bound()).bits;
  const auto [direct, caveat] = attack_sis({n, q, 2 * n, params.norm_bound()});
  SecurityEstimate estimate{within_seed(key.usvp), within_seed(sis), key, key.caveats, sis,
                            within_seed(direct)};
  if (caveat) estimate.caveats.push_back(*caveat);
  return estimate;
}

}  // namespace

SecurityEstimate estimate_security(const TrapdoorParams& params) {
  if (detail::is_ntru(params)) return estimate_ntru(params);
  return estimate_under(params, params.cols(), params.norm_bound());
}

SecurityEstimate estimate_security(const Trapdoor& trapdoor) {
  const PublicMatrix& matrix = trapdoor.public_matrix();
  if (detail::is_ntru(matrix.params())) return estimate_ntru(matrix.params());
  SecurityEstimate estimate = estimate_under(matrix.params(), matrix.cols(), trapdoor.norm_bound());
  if (!matrix.seed(detail::kInternal))
    estimate.caveats.emplace_back(
        "key recovery is rated as if this trapdoor, or its root, had been drawn by these "
        "parameters");
  return estimate;
}

}  // namespace postern
