// The search for the smallest signature at a security level.
#include <cmath>
#include <cstdint>
#include <limits>

#include "postern/math/primes.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/security.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::kHybridMargin;

constexpr std::size_t kLeastDegree = 256;
constexpr std::size_t kLargestDegree = 8192;
constexpr std::size_t kMostDigits = 12;
constexpr int kMostTenths = 80;  // Of the trapdoor's width.
constexpr std::int64_t kModulusLimit = std::int64_t{1} << 60;

struct Layout {
  std::size_t degree, digits, dropped;
};

// The least base whose power reaches the modulus.
Integer least_base(const Integer& modulus, std::size_t digits) {
  Integer base = Integer::from_double(std::exp2(modulus.log2() / static_cast<double>(digits))) - 1;
  while (detail::power(base, digits) < modulus) base += 1;
  return base;
}

class Search {
 public:
  explicit Search(const SecurityGoal& goal) : goal_(goal), level_(static_cast<double>(goal.bits)) {}

  const std::optional<TrapdoorSpec>& best() const noexcept { return best_; }

  // A wider trapdoor resists key recovery better and needs a larger base, modulus and signature. So
  // the first width that is secure is the best, and the base never has to come down again.
  void try_layout(const Layout& layout) {
    const auto [degree, digits, dropped] = layout;
    const std::size_t rank = goal_.rank;
    const std::size_t kept = rank * (digits - dropped);
    Integer base = 2;
    for (int tenths = 10; tenths <= kMostTenths;) {
      const Stddev width(tenths / 10.0);
      const double alpha = (base + 1).to_double() * detail::kEta;
      const double stddev =
          detail::preimage_width(alpha, singular_value_cap(degree, 2 * rank, kept, width));
      const std::size_t bytes = detail::signature_bytes(degree * (kept + rank), stddev);
      if (bytes >= best_bytes_) return;

      const double bound = std::sqrt(detail::squared_norm_bound(
          degree, kept + 2 * rank, stddev, rank, detail::dropped_error(alpha, base, dropped)));
      const auto modulus = least_modulus(
          layout, bound,
          std::max(Integer::from_double(4 * bound + 1), detail::power(base, digits - 1)));
      if (!modulus) return;
      if (*modulus > detail::power(base, digits)) {
        base = least_base(*modulus, digits);
      } else if (!hides_key(layout, *modulus, width)) {
        if (!hides_key(layout, *modulus, Stddev(kMostTenths / 10.0))) return;
        ++tenths;
      } else {
        best_bytes_ = bytes;
        best_ = {.degree = degree,
                 .moduli = {*modulus},
                 .base = base,
                 .rank = rank,
                 .dropped_digits = dropped,
                 .trapdoor_stddev = width};
        return;
      }
    }
  }

  // A named set's name ends in its level, which was checked against hybrid attacks themselves.
  std::optional<TrapdoorParams> smaller_named_set() {
    std::optional<TrapdoorParams> found;
    for (const std::string& name : TrapdoorParams::names()) {
      const TrapdoorParams set = TrapdoorParams::named(name);
      const std::size_t bytes = estimate_sizes(set).signature_bytes;
      if (std::stoul(name.substr(name.rfind('-') + 1)) >= goal_.bits && set.rank() == goal_.rank &&
          (goal_.approximate || set.dropped_digits() == 0) && bytes < best_bytes_) {
        best_bytes_ = bytes;
        found = set;
      }
    }
    return found;
  }

 private:
  bool hides_key(const Layout& layout, const Integer& modulus, Stddev width) const {
    const std::size_t dimension = layout.degree * goal_.rank;
    const std::size_t samples = dimension * (layout.digits - layout.dropped);
    return estimate_lwe({dimension, modulus, width, samples}).bits() >= kHybridMargin * level_;
  }

  // The least NTT prime over `floor` that resists forgery, which gets harder as the modulus grows.
  std::optional<Integer> least_modulus(const Layout& layout, double bound,
                                       const Integer& floor) const {
    if (floor >= kModulusLimit) return std::nullopt;
    const auto step = static_cast<std::int64_t>(2 * layout.degree);
    const std::size_t dimension = layout.degree * goal_.rank;
    const std::size_t columns = dimension * (layout.digits - layout.dropped + 2);
    // These count steps from 1.
    std::int64_t too_small = (floor.to_int64() - 1) / step;
    std::int64_t enough = kModulusLimit / step;
    while (enough - too_small > 1) {
      const std::int64_t middle = (too_small + enough) / 2;
      const bool resists =
          estimate_sis({dimension, middle * step + 1, columns, 2 * bound}) >= level_;
      (resists ? enough : too_small) = middle;
    }
    for (std::int64_t modulus = enough * step + 1; modulus < kModulusLimit; modulus += step)
      if (is_prime(modulus)) return modulus;
    return std::nullopt;
  }

  SecurityGoal goal_;
  double level_;
  std::optional<TrapdoorSpec> best_;
  std::size_t best_bytes_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace

TrapdoorParams choose_params(const SecurityGoal& goal) {
  if (goal.bits == 0) throw ParameterError("0 bits are no security level; choose one such as 128");
  if (goal.bits > detail::kSeedBits)
    throw ParameterError(concat("no key can reach ", goal.bits, " bits, since its seed has only ",
                                detail::kSeedBits, "; choose that many or fewer"));
  if (goal.rank == 0 || goal.rank > kMaxRank)
    throw ParameterError(concat("rank ", goal.rank, " is not possible; choose 1 to ", kMaxRank));
  Search search(goal);
  for (std::size_t degree = kLeastDegree; degree <= kLargestDegree; degree *= 2)
    for (std::size_t digits = 2; digits <= kMostDigits; ++digits)
      for (std::size_t dropped = 0; dropped < (goal.approximate ? digits : 1); ++dropped)
        search.try_layout({degree, digits, dropped});
  if (const auto named = search.smaller_named_set()) return *named;
  if (search.best()) return TrapdoorParams(*search.best());
  throw ParameterError(concat("no parameters of rank ", goal.rank, " up to degree ", kLargestDegree,
                              " reach ", goal.bits, " bits; choose fewer bits or a higher rank"));
}

}  // namespace postern
