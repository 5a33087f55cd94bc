// The primal and dual attacks on LWE and lattice reduction for SIS, under the geometric series
// assumption. Everything is in natural logarithms, since moduli outgrow doubles.
#include "postern/trapdoor/security.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "postern/support/error.hpp"
#include "postern/trapdoor/trapdoor.hpp"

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
constexpr double kNever = std::numeric_limits<double>::infinity();

struct Cost {
  double bits;
  bool is_floor;  // No block size works, and these are the bits of the largest.
};

// ln delta, the root-Hermite factor that BKZ reaches.
double log_hermite(double block) {
  return (std::log(block / kTwoPiE) + std::log(pi * block) / block) / (2 * (block - 1));
}

// The cost of the least block size that works, or else of `top`. In: larger ones work too.
template <class Works>
Cost cost_of_least_block(double top, const Works& works) {
  double too_small = kLeastBlock - 1;
  double enough = top;
  while (enough - too_small > 1) {
    const double middle = std::floor((too_small + enough) / 2);
    (works(middle) ? enough : too_small) = middle;
  }
  return {kSieveTime * enough, !works(std::max(enough, kLeastBlock))};
}

// A coefficient of a secret. Under width 1 the discrete Gaussian is narrower than its parameter t.
struct Coefficient {
  double log_width;
  double guess_bits;  // The min-entropy: a guess of 0 is right once in 2^this tries.
};

Coefficient gaussian_coefficient(double t) {
  if (t >= 1) return {std::log(t), std::log2(t * std::sqrt(2 * pi))};
  const double log_weight_of_one = -1 / (2 * t * t);  // The weight itself may underflow.
  double mass = 1;
  double moment = 0;  // In units of that weight.
  for (int x = 1; x <= 10; ++x) {
    mass += 2 * std::exp(x * x * log_weight_of_one);
    moment += 2 * x * x * std::exp((x * x - 1) * log_weight_of_one);
  }
  return {(log_weight_of_one + std::log(moment / mass)) / 2, std::log2(mass)};
}

class LweAttacks {
 public:
  LweAttacks(const LweProblem& problem, double log_width)
      : n_(static_cast<double>(problem.dimension)),
        m_(static_cast<double>(problem.samples)),
        log_q_(problem.modulus.log2() * ln2),
        log_t_(log_width) {}

  // The secret's projection on the last block must be shorter than that block's first vector.
  Cost usvp() const {
    const double top = n_ + m_ + 1;
    const double volume = (n_ + 1) * log_q_ - log_t_;
    return cost_of_least_block(top, [&](double block) {
      const double slope = log_hermite(block);
      const double d = best_dimension(volume / slope, block, top);
      return log_t_ + std::log(block) / 2 <= (2 * block - d - 1) * slope + log_q_ - volume / d;
    });
  }

  // A short dual vector leaves noise of width tau q; sieves are repeated until there are enough
  // vectors to tell that from uniform. Past 2^15 the block sizes are only sampled.
  Cost dual() const {
    const double top = n_ + m_;
    const double untried = kSieveTime * (std::max(top, kLeastBlock) + 1);
    double best = untried;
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
    return {std::min(best, kSieveTime * top), best >= untried};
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

struct SisEstimate {
  double bits;
  std::optional<std::string> caveat{};
};

// A uniform matrix maps one vector in q^N to zero, so a ball with fewer points is expected to hold
// no solution. Its volume counts them once the radius allows for the unit cube around each; without
// that, many columns would hide solutions that use only some.
bool lacks_solution(double cols, double log_volume, double bound) {
  const double radius = std::hypot(bound, std::sqrt(cols / 12));
  return bound < 1 || cols * std::log(radius * std::sqrt(kTwoPiE / cols)) < log_volume;
}

SisEstimate attack_sis(const SisProblem& problem) {
  require_count("dimension", problem.dimension);
  require_count("columns", problem.cols);
  require_modulus(problem.modulus);
  const double bound = problem.bound;
  if (!std::isfinite(bound) || bound <= 0)
    throw ParameterError(concat("bound ", bound, " is no length; choose a positive one"));
  const auto because = [&](std::string_view cause) {
    return concat("the SIS bound ", bound, cause);
  };
  const double modulus = problem.modulus.to_double();
  if (bound >= modulus)
    return {0, because(" reaches the modulus, so (q, 0, ..., 0) is a solution and nothing is "
                       "proved against forgery")};
  const double guess_bits = static_cast<double>(problem.dimension) * problem.modulus.log2();
  const double volume = guess_bits * ln2;
  auto d = static_cast<double>(problem.cols);
  if (lacks_solution(d, volume, bound))
    return {kNever, because(" is so small that no solution is expected to exist")};

  const double log_bound = std::log(bound);
  if (log_bound > 0) d = std::min(d, std::floor(2 * volume / log_bound));
  const auto [bits, is_floor] = cost_of_least_block(
      d, [&](double block) { return (d - 1) * log_hermite(block) + volume / d <= log_bound; });
  if (guess_bits < bits) return {guess_bits, "the SIS figure is the cost of guessing a solution"};
  if (2 * bound >= modulus - 1)
    return {bits, because(" is over half the modulus, where the figure is unchecked and may be "
                          "too high")};
  if (is_floor) return {bits, because(" is met by no block size, so the figure is only a floor")};
  return {bits};
}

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

}  // namespace

LweEstimate estimate_lwe(const LweProblem& problem) {
  require_count("dimension", problem.dimension);
  require_count("samples", problem.samples);
  require_modulus(problem.modulus);
  const double width = problem.stddev.value();
  const Coefficient coefficient = gaussian_coefficient(width);
  const double guess_bits = static_cast<double>(problem.dimension) *
                            std::min(coefficient.guess_bits, problem.modulus.log2());
  const LweAttacks attacks(problem, coefficient.log_width);
  const Cost usvp = attacks.usvp();
  const Cost dual = attacks.dual();

  LweEstimate estimate{std::min(usvp.bits, guess_bits), std::min(dual.bits, guess_bits)};
  if (width < 1)
    estimate.caveats.push_back(
        concat("the LWE width ", width, " is under 1, where hybrid attacks may beat the figures"));
  for (const auto& [name, cost] : {std::pair("usvp", usvp), std::pair("dual", dual)}) {
    if (guess_bits < cost.bits) {
      estimate.caveats.push_back(concat(name, " is the cost of guessing the LWE secret"));
    } else if (cost.is_floor) {
      estimate.caveats.push_back(
          concat(name, " is only a floor, since no block size works, as with too few samples"));
    }
  }
  return estimate;
}

double estimate_sis(const SisProblem& problem) { return attack_sis(problem).bits; }

std::optional<std::string> sis_caveat(const SisProblem& problem) {
  return attack_sis(problem).caveat;
}

SecurityEstimate estimate_security(const TrapdoorParams& params) {
  return estimate_under(params, params.cols(), params.norm_bound());
}

SecurityEstimate estimate_security(const Trapdoor& trapdoor) {
  const PublicMatrix& matrix = trapdoor.public_matrix();
  SecurityEstimate estimate = estimate_under(matrix.params(), matrix.cols(), trapdoor.norm_bound());
  if (!matrix.seed(detail::kInternal))
    estimate.caveats.emplace_back(
        "key recovery is rated as if this trapdoor, or its root, had been drawn by these "
        "parameters");
  return estimate;
}

}  // namespace postern
