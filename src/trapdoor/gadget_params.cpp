// The checks and the widths of the gadget family. docs/parameters.md has the formulas.
#include <algorithm>
#include <cmath>

#include "checked_params.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern::detail {
namespace {

constexpr double kMaxTagBound = 0x1p40;

void require_cap(double cap) {
  if (std::isnan(cap) || cap <= 0 || cap > kMaxTrapdoorWidth)
    throw ParameterError(concat("trapdoor cap ", cap, " is out of range; choose a positive one ",
                                "under 2^256, or leave it to the default"));
}

double plain_error(const Gadget& gadget, std::size_t dropped) {
  return dropped_error(gadget.stddev().value(), gadget.base(), dropped);
}

void require_error(double error, std::size_t dropped) {
  if (!(error <= kMaxTrapdoorWidth))
    throw ParameterError(concat("dropping ", dropped,
                                " digits leaves an error past the limit of 2^256; drop fewer"));
}

double least_masked_error(const Gadget& gadget, std::size_t dropped, double tag_bound) {
  if (!(tag_bound >= 1 && tag_bound <= kMaxTagBound))
    throw ParameterError(concat("tag bound ", tag_bound, " is out of range; choose 1 to 2^40"));
  const double error = masked_error(gadget.stddev().value(), gadget.base(), dropped, tag_bound);
  require_error(error, dropped);
  return error;
}

std::optional<EllipticWidths> decide_elliptic(const TrapdoorSpec& spec, const Gadget& gadget) {
  const bool elliptic = spec.elliptic || spec.bottom_stddev;
  if (spec.tag_bound && (!elliptic || spec.dropped_digits == 0))
    throw ParameterError(
        "a tag bound is only for a truncated gadget, which is elliptic and drops digits; set both, "
        "or leave the bound out");
  if (!elliptic) return std::nullopt;
  const double bottom = spec.bottom_stddev ? spec.bottom_stddev->value()
                                           : default_bottom_width(gadget.stddev().value());
  const double tag_bound = spec.tag_bound.value_or(1);
  return EllipticWidths{trapdoor_width(bottom), tag_bound,
                        least_masked_error(gadget, spec.dropped_digits, tag_bound)};
}

std::size_t trapdoor_rows(const TrapdoorSpec& spec, const Ring& ring) {
  if (spec.construction == Construction::computational) return 2 * spec.rank;
  const std::size_t bits = (ring.modulus() - 1).bit_length();
  return ring.degree() == 1 ? spec.rank * (bits + 1) + 300
                            : spec.rank * std::max<std::size_t>(bits, 2);
}

Stddev trapdoor_stddev(const TrapdoorSpec& spec, const Ring& ring, std::size_t rows) {
  if (spec.construction == Construction::computational)
    return spec.trapdoor_stddev.value_or(Stddev::smoothing());
  // One random bit less another, or the regularity bound 0.8 n q^((d + 2/n) / rows). Rounding that
  // up keeps libm's last bit out of the parameters.
  const auto n = static_cast<double>(ring.degree());
  const double exponent = (static_cast<double>(spec.rank) + 2 / n) / static_cast<double>(rows);
  const Stddev least(n == 1 ? std::sqrt(0.5)
                            : std::ceil(0.8 * n * std::exp2(ring.modulus().log2() * exponent)));
  const Stddev chosen = spec.trapdoor_stddev.value_or(least);
  if (n == 1 ? chosen != least : chosen < least)
    throw ParameterError(concat("trapdoor width ", chosen.value(),
                                " does not suit the statistical ", "construction, which needs ",
                                least.value(), "; leave it to the default"));
  return chosen;
}

DecidedWidths decide(const TrapdoorSpec& spec, const Gadget& gadget) {
  const std::size_t rows = trapdoor_rows(spec, gadget.ring());
  const std::size_t cols = spec.rank * (gadget.digits() - spec.dropped_digits);
  const Stddev width = trapdoor_width(trapdoor_stddev(spec, gadget.ring(), rows).value());
  const double cap = spec.trapdoor_cap.value_or(singular_value_cap(spec.degree, rows, cols, width));
  require_cap(cap);
  const std::optional<EllipticWidths> elliptic = decide_elliptic(spec, gadget);
  Stddev top = preimage_stddev(gadget, cap);
  if (elliptic)
    top = trapdoor_width(least_width(gadget.stddev().value(), cap, elliptic->bottom_stddev));
  const PreimageWidths x{
      .degree = spec.degree,
      .rank = spec.rank,
      .top_rows = rows,
      .bottom_rows = cols,
      .top = top.value(),
      .bottom = (elliptic ? elliptic->bottom_stddev : top).value(),
      .error = elliptic ? elliptic->error_stddev : plain_error(gadget, spec.dropped_digits)};
  return {rows, width, cap, top, Integer::from_double(x.squared_norm_bound()), elliptic};
}

const DecidedWidths& checked(const DecidedWidths& widths, const TrapdoorSpec& spec,
                             const Gadget& gadget) {
  // Rows cost a public key no bytes, so a larger count would let a short file fill the memory.
  if (const std::size_t rows = trapdoor_rows(spec, gadget.ring()); widths.trapdoor_rows != rows)
    throw ParameterError(concat("a trapdoor of rank ", spec.rank, " cannot have ",
                                widths.trapdoor_rows, " rows; this construction has ", rows));
  require_cap(widths.trapdoor_cap);
  std::optional<Stddev> bottom;
  if (widths.elliptic) {
    const auto& [bottom_stddev, tag_bound, error] = *widths.elliptic;
    bottom = bottom_stddev;
    require_error(error, spec.dropped_digits);
    if (const double least = least_masked_error(gadget, spec.dropped_digits, tag_bound);
        error < least * (1 - kWidthMargin))
      throw ParameterError(concat("an error of width ", error, " cannot hide ", spec.dropped_digits,
                                  " dropped digits; it must be at least ", least));
  }
  require_hiding(gadget, widths.trapdoor_cap, widths.stddev, bottom);
  return widths;
}

Gadget checked_gadget(const TrapdoorSpec& spec) {
  if (spec.rank == 0 || spec.rank > kMaxRank)
    throw ParameterError(concat("rank ", spec.rank, " is not possible; choose 1 to ", kMaxRank));
  const Gadget gadget(Ring({spec.degree, spec.modulus_bits, spec.prime_count, spec.moduli}),
                      spec.base);
  if (spec.dropped_digits >= gadget.digits())
    throw ParameterError(concat("cannot drop ", spec.dropped_digits, " of the gadget's ",
                                gadget.digits(), " digits; drop at most ", gadget.digits() - 1));
  if (spec.dropped_digits != 0 && gadget.ring().moduli().size() > 1)
    throw ParameterError(
        concat("cannot drop digits over ", gadget.ring().moduli().size(),
               " moduli, where their error is not small; choose a single modulus"));
  require_error(plain_error(gadget, spec.dropped_digits), spec.dropped_digits);
  return gadget;
}

}  // namespace

CheckedParams check_gadget_params(const TrapdoorSpec& spec,
                                  const std::optional<DecidedWidths>& stored) {
  const Gadget gadget = checked_gadget(spec);
  return {gadget.ring(), gadget, stored ? checked(*stored, spec, gadget) : decide(spec, gadget)};
}

}  // namespace postern::detail
