// The primal and dual attacks on LWE and lattice reduction for SIS, under the geometric series
// assumption. Everything is in natural logarithms, since moduli outgrow doubles.
#include "postern/trapdoor/security.hpp"

#include <cmath>
#include <numbers>

#include "postern/support/error.hpp"

namespace postern {
namespace {

using detail::concat;
using std::numbers::ln2;
using std::numbers::pi;

constexpr double kTwoPiE = 2 * pi * std::numbers::e;
constexpr double kSieveTime = 0.292;      // Bits for each unit of the block size.
constexpr double kSieveVectors = 0.2075;  // Likewise, of the short vectors that one sieve leaves.
constexpr double kLeastBlock = 40;
constexpr std::size_t kMaxCount = std::size_t{1} << 48;
constexpr std::size_t kSaltBytes = 40;
constexpr std::size_t kSeedBytes = 32;

// ln delta, the root-Hermite factor that BKZ reaches.
double log_hermite(double block) {
  return (std::log(block / kTwoPiE) + std::log(pi * block) / block) / (2 * (block - 1));
}

// The cost of the least block size that works, or else of `top`. In: larger ones work too.
template <class Works>
double bits_of_least_block(double top, const Works& works) {
  double too_small = kLeastBlock - 1;
  double enough = top;
  while (enough - too_small > 1) {
    const double middle = std::floor((too_small + enough) / 2);
    (works(middle) ? enough : too_small) = middle;
  }
  return kSieveTime * enough;
}

class LweAttacks {
 public:
  explicit LweAttacks(const LweProblem& problem)
      : n_(static_cast<double>(problem.dimension)),
        m_(static_cast<double>(problem.samples)),
        log_q_(problem.modulus.log2() * ln2),
        log_t_(std::log(problem.stddev.value())) {}

  // The secret's projection on the last block must be shorter than that block's first vector.
  double usvp() const {
    const double top = n_ + m_ + 1;
    const double volume = (n_ + 1) * log_q_ - log_t_;
    return bits_of_least_block(top, [&](double block) {
      const double slope = log_hermite(block);
      const double d = best_dimension(volume / slope, block, top);
      return log_t_ + std::log(block) / 2 <= (2 * block - d - 1) * slope + log_q_ - volume / d;
    });
  }

  // A short dual vector leaves noise of width tau q; sieves are repeated until there are enough
  // vectors to tell that from uniform. Past 2^15 the block sizes are only sampled.
  double dual() const {
    const double top = n_ + m_;
    double best = kSieveTime * top;
    double block = kLeastBlock;
    while (kSieveTime * block < best) {
      const double slope = log_hermite(block);
      const double d = best_dimension(n_ * log_q_ / slope, block, top);
      const double log_tau = log_t_ + std::log(4.0 / 3) / 2 + d * slope + (n_ / d - 1) * log_q_;
      if (log_tau < 5) {
        const double vectors = 3 + 4 * pi * pi * std::exp(2 * log_tau) / ln2;
        best = std::min(best, kSieveTime * block + std::max(0.0, vectors - kSieveVectors * block));
      }
      block += std::max(1.0, std::floor(block / 0x1p14));
    }
    return best;
  }

 private:
  double best_dimension(double square, double block, double top) const {
    return std::min(std::max({std::round(std::sqrt(std::max(square, 0.0))), n_ + 1, block}), top);
  }

  double n_, m_, log_q_, log_t_;
};

void require_count(std::string_view name, std::size_t count) {
  if (count == 0 || count > kMaxCount)
    throw ParameterError(concat("cannot estimate with ", name, " ", count, "; choose 1 to 2^48"));
}

void require_modulus(const Integer& modulus) {
  if (modulus < 2)
    throw ParameterError(concat("modulus ", modulus, " is too small; choose 2 or more"));
}

// The entropy of Gaussian coefficients. Under a width of 1/2 that formula falls short.
std::size_t gaussian_bytes(std::size_t coefficients, double stddev) {
  const double bits = std::log2(std::sqrt(kTwoPiE) * std::max(stddev, 0.5));
  return static_cast<std::size_t>(std::ceil(static_cast<double>(coefficients) * bits / 8));
}

}  // namespace

LweEstimate estimate_lwe(const LweProblem& problem) {
  require_count("dimension", problem.dimension);
  require_count("samples", problem.samples);
  require_modulus(problem.modulus);
  const LweAttacks attacks(problem);
  return {attacks.usvp(), attacks.dual()};
}

double estimate_sis(const SisProblem& problem) {
  require_count("dimension", problem.dimension);
  require_count("columns", problem.cols);
  require_modulus(problem.modulus);
  if (!std::isfinite(problem.bound) || problem.bound <= 0)
    throw ParameterError(concat("bound ", problem.bound, " is no length; choose a positive one"));
  if (problem.bound >= problem.modulus.to_double()) return 0;
  const double volume = static_cast<double>(problem.dimension) * problem.modulus.log2() * ln2;
  const double log_bound = std::log(problem.bound);
  auto d = static_cast<double>(problem.cols);
  if (log_bound > 0) d = std::min(d, std::floor(2 * volume / log_bound));
  return bits_of_least_block(
      d, [&](double block) { return (d - 1) * log_hermite(block) + volume / d <= log_bound; });
}

std::optional<std::string> sis_caveat(const SisProblem& problem) {
  const double modulus = problem.modulus.to_double();
  if (problem.bound >= modulus)
    return concat("the SIS bound ", problem.bound, " reaches the modulus, so (q, 0, ..., 0) is a ",
                  "solution and nothing is proved against forgery");
  if (2 * problem.bound >= modulus - 1)
    return concat("the SIS bound ", problem.bound, " is over half the modulus, where the ",
                  "figure is unchecked and may be too high");
  return std::nullopt;
}

SecurityEstimate estimate_security(const TrapdoorParams& params) {
  const Ring& ring = params.ring();
  const std::size_t dimension = ring.degree() * params.rank();
  // Two preimages of one target differ by a kernel vector of at most twice the bound.
  const SisProblem sis{dimension, ring.modulus(), ring.degree() * params.cols(),
                       2 * params.norm_bound()};
  const double forgery = estimate_sis(sis);
  SecurityEstimate estimate{forgery, forgery, std::nullopt, {}};
  if (const auto caveat = sis_caveat(sis)) estimate.caveats.push_back(*caveat);
  if (params.construction() == Construction::statistical) return estimate;

  // Each column of T has a secret of its own. Granting all their samples to one errs safely.
  const Stddev width = params.trapdoor_stddev();
  estimate.lwe =
      estimate_lwe({dimension, ring.modulus(), width, ring.degree() * params.trapdoor_cols()});
  estimate.key_recovery_bits = estimate.lwe->bits();
  if (width.value() < 1)
    estimate.caveats.push_back(
        concat("the trapdoor's width ", width.value(),
               " is under 1, where hybrid attacks beat the key-recovery figure"));
  return estimate;
}

std::size_t detail::signature_bytes(std::size_t coefficients, double stddev) {
  return kSaltBytes + gaussian_bytes(coefficients, stddev);
}

SizeEstimate estimate_sizes(const TrapdoorParams& params) {
  const std::size_t degree = params.ring().degree();
  const std::size_t row = degree * params.trapdoor_cols();
  std::size_t residue_bits = 0;
  for (const Integer& modulus : params.ring().moduli()) residue_bits += (modulus - 1).bit_length();
  const Integer public_bytes = (Integer(row) * params.rank() * residue_bits + 7) / 8;
  // A secret key has the public seed, the public key's digest, and a secret for signing.
  return {.public_key_bytes = kSeedBytes + static_cast<std::size_t>(public_bytes.to_int64()),
          .secret_key_bytes = 3 * kSeedBytes + gaussian_bytes(row * params.trapdoor_rows(),
                                                              params.trapdoor_stddev().value()),
          .signature_bytes = detail::signature_bytes(degree * (params.cols() - params.rank()),
                                                     params.stddev().value())};
}

}  // namespace postern
