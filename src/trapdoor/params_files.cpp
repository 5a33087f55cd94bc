// The stored form of TrapdoorParams. Version 1's fields leave no room for a family or a second
// width, so in binary those are told by values that it never wrote. docs/formats.md has the
// layouts.
#include <algorithm>
#include <array>

#include "checked_params.hpp"
#include "postern/trapdoor/files.hpp"

namespace postern::detail {
namespace {

constexpr std::uint64_t kStatistical = 1;
constexpr std::uint64_t kElliptic = 2;  // In binary, added to that field.

// In binary, the base 0 stands for the family.
void write_ntru(FieldWriter& out, const TrapdoorParams& params) {
  out.is_json() ? out.text("family", "ntru") : write_integer(out, "base", 0);
  out.real("trapdoor_cap", params.trapdoor_cap());
  out.real("stddev", params.stddev().value());
  write_integer(out, "squared_norm_bound", params.squared_norm_bound());
}

DecidedWidths read_ntru(FieldReader& in) {
  const double cap = in.real("trapdoor_cap");
  const Stddev stddev = trapdoor_width(in.real("stddev"));
  return ntru_widths(cap, stddev, read_integer(in, "squared_norm_bound"));
}

// Returns the gadget's base, or nothing for NTRU.
std::optional<Integer> read_family(FieldReader& in) {
  if (in.has_optional("family")) {
    if (const std::string family = in.text("family"); family != "ntru")
      throw FormatError(concat("has the unknown family ", quote(family), "; upgrade postern"));
    return std::nullopt;
  }
  Integer base = read_integer(in, "base");
  if (base == 0 && !in.is_json()) return std::nullopt;
  return base;
}

void write_gadget(FieldWriter& out, const TrapdoorParams& params) {
  write_integer(out, "base", params.gadget().base());
  out.number("rank", params.rank());
  out.number("dropped_digits", params.dropped_digits());
  out.number("statistical",
             (params.construction() == Construction::statistical ? kStatistical : 0) +
                 (params.is_elliptic() && !out.is_json() ? kElliptic : 0));
  out.number("trapdoor_rows", params.trapdoor_rows());
  out.real("trapdoor_stddev", params.trapdoor_stddev().value());
  out.real("trapdoor_cap", params.trapdoor_cap());
  out.real("stddev", params.stddev().value());
  write_integer(out, "squared_norm_bound", params.squared_norm_bound());
  if (params.is_elliptic()) out.real("bottom_stddev", params.bottom_stddev().value());
  if (!is_truncated(params)) return;
  out.real("tag_bound", params.tag_bound());
  out.real("error_stddev", params.error_stddev());
}

// Fills in the rest of the spec.
DecidedWidths read_gadget(FieldReader& in, TrapdoorSpec& spec) {
  spec.rank = in.number("rank");
  spec.dropped_digits = in.number("dropped_digits");
  const std::uint64_t kind =
      in.number_in("statistical", 0, kStatistical + (in.is_json() ? 0 : kElliptic));
  if ((kind & kStatistical) != 0) spec.construction = Construction::statistical;
  // Braces evaluate in order.
  DecidedWidths widths{.trapdoor_rows = in.number("trapdoor_rows"),
                       .trapdoor_stddev = trapdoor_width(in.real("trapdoor_stddev")),
                       .trapdoor_cap = in.real("trapdoor_cap"),
                       .stddev = trapdoor_width(in.real("stddev")),
                       .squared_norm_bound = read_integer(in, "squared_norm_bound")};
  if ((kind & kElliptic) == 0 && !in.has_optional("bottom_stddev")) return widths;
  EllipticWidths elliptic{trapdoor_width(in.real("bottom_stddev"))};
  if (spec.dropped_digits != 0) {
    elliptic.tag_bound = in.real("tag_bound");
    elliptic.error_stddev = in.real("error_stddev");
  }
  widths.elliptic = elliptic;
  return widths;
}

}  // namespace

std::string stored_name(const TrapdoorParams& params) {
  constexpr std::array kNames = {"gpv-128",  "gpv-256",  "gpv-approx-128", "gpv-approx-256",
                                 "ntru-128", "ntru-256", "falcon-512",     "falcon-1024"};
  const std::string name = params.name();
  return std::ranges::find(kNames, name) != kNames.end() ? name : "gpv";
}

void Codec<TrapdoorParams>::write(FieldWriter& out, const TrapdoorParams& params) {
  out.begin_group("parameters");
  write_ring(out, params.ring());
  is_ntru(params) ? write_ntru(out, params) : write_gadget(out, params);
  out.end();
}

TrapdoorParams Codec<TrapdoorParams>::read(FieldReader& in, std::string_view /*scheme*/) {
  in.begin_group("parameters");
  RingSpec ring = read_ring_spec(in);
  TrapdoorSpec spec{.degree = ring.degree, .moduli = std::move(ring.moduli)};
  const std::optional<Integer> base = read_family(in);
  if (base) {
    spec.base = *base;
  } else {
    spec.family = TrapdoorFamily::ntru;
  }
  const DecidedWidths widths = base ? read_gadget(in, spec) : read_ntru(in);
  in.end();
  return TrapdoorParams::stored(kInternal, spec, widths);
}

}  // namespace postern::detail
