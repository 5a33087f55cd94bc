// The search for the smallest signature at a security level.
#include <cmath>
#include <cstdint>
#include <limits>

#include "checked_params.hpp"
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

// The least prime between the two that has an NTT and resists. In: all larger moduli resist too.
std::optional<Integer> least_prime(std::size_t degree, const Integer& floor, std::int64_t limit,
                                   const auto& resists) {
  if (floor >= limit) return std::nullopt;
  const auto step = static_cast<std::int64_t>(2 * degree);
  // These count steps from 1.
  std::int64_t too_small = (floor.to_int64() - 1) / step;
  std::int64_t enough = limit / step;
  while (enough - too_small > 1) {
    const std::int64_t middle = (too_small + enough) / 2;
    (resists(middle * step + 1) ? enough : too_small) = middle;
  }
  for (std::int64_t modulus = enough * step + 1; modulus < limit; modulus += step)
    if (is_prime(modulus)) return modulus;
  return std::nullopt;
}

class Search {
 public:
  explicit Search(const SecurityGoal& goal) : goal_(goal), level_(static_cast<double>(goal.bits)) {}

  const std::optional<TrapdoorSpec>& best() const noexcept { return best_; }

  // A wider trapdoor resists key recovery better and needs a larger base, modulus and signature. So
  // the first width that is secure is the best, and the base never has to come down again.
  void try_layout(const Layout& layout) {
    const auto [degree, digits, dropped] = layout;
    Integer base = 2;
    for (int tenths = 10; tenths <= kMostTenths;) {
      const Stddev width(tenths / 10.0);
      const detail::PreimageWidths x = widths_of(layout, base, width);
      const std::size_t bytes = detail::signature_bytes(x);
      if (bytes >= best_bytes_) return;

      const double bound = std::sqrt(x.squared_norm_bound());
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
                 .rank = goal_.rank,
                 .dropped_digits = dropped,
                 .trapdoor_stddev = width,
                 .elliptic = goal_.elliptic};
        return;
      }
    }
  }

  // An NTRU signature grows with q, and so does the cost of forging one. That of finding the key
  // hardly follows q. The estimate is checked only while the bound is under q / 2.
  void try_ntru(std::size_t degree) {
    const auto resists = [&](std::int64_t modulus) {
      const auto q = static_cast<double>(modulus);
      const double stddev = detail::kNarrowEta * detail::default_ntru_cap(degree, q);
      const double bound = std::sqrt(detail::ntru_squared_norm_bound(degree, stddev));
      return 2 * bound < q && estimate_sis({degree, modulus, 2 * degree, bound}) >= level_;
    };
    const auto modulus =
        least_prime(degree, 4 * degree, std::int64_t{1} << detail::kNtruModulusBits, resists);
    if (!modulus) return;
    const TrapdoorSpec spec{.degree = degree, .moduli = {*modulus}, .family = TrapdoorFamily::ntru};
    const TrapdoorParams params(spec);
    const std::size_t bytes = estimate_sizes(params).signature_bytes;
    const auto key = estimate_security(params).lwe;
    if (bytes >= best_bytes_ || !key || key->usvp < kHybridMargin * level_) return;
    best_bytes_ = bytes;
    best_ = spec;
  }

  // A named set's name ends in its level, which was checked against hybrid attacks themselves.
  std::optional<TrapdoorParams> smaller_named_set() {
    std::optional<TrapdoorParams> found;
    for (const std::string& name : TrapdoorParams::names()) {
      const TrapdoorParams set = TrapdoorParams::named(name);
      if (set.family() != goal_.family || goal_.elliptic || detail::is_falcon(set)) continue;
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
  detail::PreimageWidths widths_of(const Layout& layout, const Integer& base, Stddev width) const {
    const auto [degree, digits, dropped] = layout;
    const std::size_t rank = goal_.rank;
    const std::size_t kept = rank * (digits - dropped);
    const double alpha = (base + 1).to_double() * detail::kEta;
    const double cap = singular_value_cap(degree, 2 * rank, kept, width);
    if (!goal_.elliptic) {
      const double s = detail::preimage_width(alpha, cap);
      return {degree, rank, 2 * rank, kept, s, s, detail::dropped_error(alpha, base, dropped)};
    }
    const double s_b = detail::default_bottom_width(alpha);
    const double s_t = detail::top_width(alpha, cap, s_b);
    return {degree, rank, 2 * rank, kept, s_t, s_b, detail::masked_error(alpha, base, dropped, 1)};
  }

  bool hides_key(const Layout& layout, const Integer& modulus, Stddev width) const {
    const std::size_t dimension = layout.degree * goal_.rank;
    const std::size_t samples = dimension * (layout.digits - layout.dropped);
    return estimate_lwe({dimension, modulus, width, samples}).bits() >= kHybridMargin * level_;
  }

  // The least NTT prime over `floor` that resists forgery, which gets harder as the modulus grows.
  std::optional<Integer> least_modulus(const Layout& layout, double bound,
                                       const Integer& floor) const {
    const std::size_t dimension = layout.degree * goal_.rank;
    const std::size_t columns = dimension * (layout.digits - layout.dropped + 2);
    return least_prime(layout.degree, floor, kModulusLimit, [&](std::int64_t modulus) {
      return estimate_sis({dimension, modulus, columns, 2 * bound}) >= level_;
    });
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
  const bool ntru = goal.family == TrapdoorFamily::ntru;
  if (ntru && (goal.rank != 1 || goal.approximate || goal.elliptic))
    throw ParameterError(
        "an NTRU trapdoor has rank 1, and is neither approximate nor elliptic; leave that out, or "
        "choose the gadget family");
  Search search(goal);
  for (std::size_t degree = kLeastDegree; degree <= kLargestDegree; degree *= 2) {
    if (ntru && degree <= detail::kMaxNtruDegree) search.try_ntru(degree);
    for (std::size_t digits = 2; !ntru && digits <= kMostDigits; ++digits)
      for (std::size_t dropped = 0; dropped < (goal.approximate ? digits : 1); ++dropped)
        search.try_layout({degree, digits, dropped});
  }
  if (const auto named = search.smaller_named_set()) return *named;
  if (search.best()) return TrapdoorParams(*search.best());
  throw ParameterError(concat("no parameters of rank ", goal.rank, " up to degree ", kLargestDegree,
                              " reach ", goal.bits, " bits; choose fewer bits or a higher rank"));
}

}  // namespace postern
