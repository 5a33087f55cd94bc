// The checks and the widths of the NTRU family. docs/parameters.md has the formulas.
#include <algorithm>
#include <cmath>
#include <utility>

#include "checked_params.hpp"
#include "postern/math/primes.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::detail {
namespace {

constexpr double kLargestGamma = 4;

void refuse_gadget_fields(const TrapdoorSpec& spec) {
  const auto refuse = [](bool given, std::string_view field) {
    if (given)
      throw ParameterError(concat("an NTRU trapdoor has no ", field,
                                  "; leave that out, or choose the gadget family"));
  };
  const TrapdoorSpec usual;
  refuse(spec.base != usual.base, "gadget base");
  refuse(spec.rank != usual.rank, "rank but 1");
  refuse(spec.dropped_digits != 0, "digits to drop");
  refuse(spec.construction != usual.construction, "statistical construction");
  refuse(spec.elliptic || spec.bottom_stddev, "preimages of two widths");
  refuse(spec.tag_bound.has_value(), "tags");
  // A key that is narrower than sqrt(q / 2 n) falls to the attacks on overstretched NTRU.
  refuse(spec.trapdoor_stddev.has_value(), "choice of its key's width, which must follow q");
}

Ring checked_ring(const TrapdoorSpec& spec) {
  Ring ring({spec.degree, spec.modulus_bits, spec.prime_count, spec.moduli});
  if (ring.degree() < 2 || ring.degree() > kMaxNtruDegree)
    throw ParameterError(concat("degree ", ring.degree(), " does not suit an NTRU trapdoor; ",
                                "choose a power of two from 2 to ", kMaxNtruDegree));
  const Integer& q = ring.modulus();
  if (q <= Integer(4 * ring.degree()) || q.bit_length() > kNtruModulusBits || !is_prime(q))
    throw ParameterError(concat("modulus ", q, " does not suit an NTRU trapdoor of degree ",
                                ring.degree(), "; choose one prime over ", 4 * ring.degree(),
                                " and under 2^", kNtruModulusBits));
  return ring;
}

void require_cap(const Ring& ring, double cap) {
  const double root = std::sqrt(ring.modulus().to_double());
  if (!(cap > root && cap <= kLargestGamma * root))
    throw ParameterError(concat("trapdoor cap ", cap, " does not suit an NTRU key; choose over ",
                                "sqrt(q) = ", root, " and at most ", kLargestGamma,
                                " times that, or leave it to the default"));
}

}  // namespace

// Rounding the key to integers moves its slots by about sqrt(n / 12), and gamma leaves room.
double default_ntru_cap(std::size_t degree, double modulus) {
  const double gamma = 1 + 0.8 * std::sqrt(static_cast<double>(degree) / modulus);
  return std::max(1.05, gamma) * std::sqrt(modulus);
}

double ntru_squared_norm_bound(std::size_t degree, double stddev) {
  return 1.03 * 1.03 * stddev * stddev * static_cast<double>(2 * degree);
}

CheckedParams check_ntru_params(const TrapdoorSpec& spec,
                                const std::optional<DecidedWidths>& stored) {
  refuse_gadget_fields(spec);
  const Ring ring = checked_ring(spec);
  const double cap =
      stored
          ? stored->trapdoor_cap
          : spec.trapdoor_cap.value_or(default_ntru_cap(ring.degree(), ring.modulus().to_double()));
  require_cap(ring, cap);
  const double least = kNarrowEta * cap;
  DecidedWidths widths = stored.value_or(ntru_widths(
      cap, Stddev(least), Integer::from_double(ntru_squared_norm_bound(ring.degree(), least))));
  if (widths.stddev.value() < least * (1 - kWidthMargin))
    throw ParameterError(concat("preimage width ", widths.stddev.value(), " cannot hide an NTRU ",
                                "key with the cap ", cap, "; it must be at least ", least));
  widths.trapdoor_stddev =
      Stddev(std::sqrt(ring.modulus().to_double() / static_cast<double>(2 * ring.degree())));
  return {ring, std::nullopt, std::move(widths)};
}

}  // namespace postern::detail
