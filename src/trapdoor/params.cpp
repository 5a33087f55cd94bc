#include "postern/trapdoor/params.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "checked_params.hpp"
#include "postern/math/detail/rounding_mode.hpp"
#include "postern/support/detail/lazy.hpp"
#include "postern/support/detail/once.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/support/error.hpp"
#include "postern/support/hash.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::DecidedWidths;

struct GadgetSet {
  std::string_view name;
  std::size_t degree;
  std::int64_t modulus, base;
  std::size_t dropped_digits;
  double trapdoor_stddev, trapdoor_cap;

  TrapdoorParams params() const {
    return TrapdoorParams({.degree = degree,
                           .moduli = {modulus},
                           .base = base,
                           .dropped_digits = dropped_digits,
                           .trapdoor_stddev = Stddev(trapdoor_stddev),
                           .trapdoor_cap = trapdoor_cap});
  }
};

struct NtruSet {
  std::string_view name;
  std::size_t degree;
  std::int64_t modulus;
  double gamma;
  // Falcon fixes these two. The other sets leave them to the formulas.
  double stddev = 0;
  std::int64_t squared_norm_bound = 0;

  TrapdoorParams params() const {
    const double cap = gamma * std::sqrt(static_cast<double>(modulus));
    const TrapdoorSpec spec{
        .degree = degree, .moduli = {modulus}, .trapdoor_cap = cap, .family = TrapdoorFamily::ntru};
    if (squared_norm_bound == 0) return TrapdoorParams(spec);
    return {detail::kInternal, spec, detail::ntru_widths(cap, Stddev(stddev), squared_norm_bound)};
  }
};

constexpr std::array kGadgetSets = {
    GadgetSet{"gpv-128", 1024, 16760833, 64, 0, 2.8, 380.3},
    GadgetSet{"gpv-256", 2048, 14036993, 64, 0, 1.0, 198.4},
    GadgetSet{"gpv-approx-128", 1024, 2942977, 20, 3, 1.2, 142.6},
    GadgetSet{"gpv-approx-256", 2048, 268369921, 646, 2, 3.3, 511.2},
};

constexpr std::array kNtruSets = {
    NtruSet{"ntru-128", 512, 12289, 1.14},
    NtruSet{"ntru-256", 1024, 12289, 1.23},
    NtruSet{"falcon-512", 512, 12289, 1.14, 165.736617183, 34034726},
    NtruSet{"falcon-1024", 1024, 12289, 1.23, 168.388571447, 70265242},
};

using KeptSets = std::array<detail::Lazy<TrapdoorParams>, kGadgetSets.size() + kNtruSets.size()>;
const KeptSets& kept_sets() {
  return detail::once([] { return KeptSets(); });
}

// Each is made once, so that all the keys of a set share its ring's tables.
const TrapdoorParams& kept_params(std::size_t index, const auto& set) {
  return kept_sets()[index].get([&] {
    detail::require_rounding_to_nearest();  // Its widths outlive this thread's mode.
    return set.params();
  });
}

// Calls visit(set, its index among all).
void for_each_set(const auto& visit) {
  std::size_t index = 0;
  for (const GadgetSet& set : kGadgetSets) visit(set, index++);
  for (const NtruSet& set : kNtruSets) visit(set, index++);
}

detail::CheckedParams checked(const TrapdoorSpec& spec,
                              const std::optional<DecidedWidths>& stored) {
  if (stored && (stored->squared_norm_bound < 1 || stored->squared_norm_bound.bit_length() > 600))
    throw ParameterError("the squared norm bound is not between 1 and 2^600");
  return spec.family == TrapdoorFamily::ntru ? detail::check_ntru_params(spec, stored)
                                             : detail::check_gadget_params(spec, stored);
}

}  // namespace

struct TrapdoorParams::State : detail::CheckedParams {
  State(const TrapdoorSpec& spec, const std::optional<DecidedWidths>& stored)
      : CheckedParams(checked(spec, stored)),
        rank(spec.rank),
        dropped_digits(spec.dropped_digits),
        construction(spec.construction) {}

  std::size_t rank;
  std::size_t dropped_digits;
  Construction construction;
  detail::Lazy<std::string> name;
};

TrapdoorParams::TrapdoorParams(const TrapdoorSpec& spec)
    : TrapdoorParams(detail::kInternal, spec, std::nullopt) {}

TrapdoorParams::TrapdoorParams(detail::Internal, const TrapdoorSpec& spec,
                               const std::optional<DecidedWidths>& widths)
    : state_(detail::Handle<State>::make(spec, widths)) {}

TrapdoorParams TrapdoorParams::named(std::string_view name) {
  std::optional<TrapdoorParams> found;
  for_each_set([&, wanted = detail::canonical_name(name)](const auto& set, std::size_t index) {
    if (set.name == wanted) found = kept_params(index, set);
  });
  if (found) return *found;
  throw ParameterError(concat("there is no parameter set ", detail::quote(name), "; choose one of ",
                              detail::join(names(), ", ")));
}

TrapdoorParams TrapdoorParams::stored(detail::Internal, const TrapdoorSpec& spec,
                                      DecidedWidths widths) {
  std::optional<TrapdoorParams> found;
  for_each_set([&](const auto& set, std::size_t index) {
    if (spec.degree != set.degree || spec.moduli.size() != 1 || spec.moduli[0] != set.modulus)
      return;
    const TrapdoorParams& kept = kept_params(index, set);
    if (spec.family != kept.family()) return;
    if (detail::is_ntru(kept)) widths.trapdoor_stddev = kept.trapdoor_stddev();  // Never stored.
    if (widths == kept.widths() && spec.rank == kept.rank() &&
        spec.dropped_digits == kept.dropped_digits() && spec.construction == kept.construction() &&
        (detail::is_ntru(kept) || spec.base == kept.gadget().base()))
      found = kept;
  });
  return found ? *found : TrapdoorParams(detail::kInternal, spec, widths);
}

std::vector<std::string> TrapdoorParams::names() {
  std::vector<std::string> result;
  for_each_set([&](const auto& set, std::size_t /*index*/) { result.emplace_back(set.name); });
  return result;
}

std::string TrapdoorParams::name() const {
  return state_->name.get([&] {
    std::string name = "gpv";
    for_each_set([&](const auto& set, std::size_t index) {
      if (ring().degree() == set.degree && ring().modulus() == set.modulus &&
          *this == kept_params(index, set))
        name = set.name;
    });
    return name;
  });
}

TrapdoorFamily TrapdoorParams::family() const noexcept {
  return state_->gadget ? TrapdoorFamily::gadget : TrapdoorFamily::ntru;
}

const Gadget& TrapdoorParams::gadget() const {
  if (!state_->gadget)
    throw ParameterError("an NTRU trapdoor has no gadget; choose the gadget family, as in gpv-128");
  return *state_->gadget;
}

std::size_t TrapdoorParams::trapdoor_cols() const noexcept {
  return state_->gadget ? rank() * (state_->gadget->digits() - dropped_digits()) : 0;
}

double TrapdoorParams::error_stddev() const {
  if (!detail::is_approximate(*this)) return elliptic().error_stddev;
  return detail::dropped_error(gadget().stddev().value(), gadget().base(), dropped_digits());
}

const Ring& TrapdoorParams::ring() const noexcept { return state_->ring; }
std::size_t TrapdoorParams::rank() const noexcept { return state_->rank; }
std::size_t TrapdoorParams::dropped_digits() const noexcept { return state_->dropped_digits; }
Construction TrapdoorParams::construction() const noexcept { return state_->construction; }
const DecidedWidths& TrapdoorParams::widths() const noexcept { return state_->widths; }
double TrapdoorParams::norm_bound() const { return std::sqrt(squared_norm_bound().to_double()); }

bool operator==(const TrapdoorParams& a, const TrapdoorParams& b) {
  return a.state_ == b.state_ ||
         (a.ring() == b.ring() && a.state_->gadget == b.state_->gadget && a.rank() == b.rank() &&
          a.dropped_digits() == b.dropped_digits() && a.construction() == b.construction() &&
          a.widths() == b.widths());
}

bool detail::is_falcon(const TrapdoorParams& params) {
  return is_ntru(params) && params.name().starts_with("falcon");
}

void detail::absorb_params(Shake256& hash, const TrapdoorParams& params) {
  const auto absorb_reals = [&](std::initializer_list<double> reals) {
    for (const double real : reals) hash.field(std::bit_cast<std::uint64_t>(real));
  };
  hash.field(params.ring().degree()).field(params.rank()).field(params.ring().moduli().size());
  hash.field(params.dropped_digits()).field(params.trapdoor_rows());
  hash.field(static_cast<std::uint64_t>(params.construction()) + (params.is_elliptic() ? 2 : 0));
  for (const Integer& modulus : params.ring().moduli()) hash.field(modulus.to_string());
  hash.field(is_ntru(params) ? "0" : params.gadget().base().to_string());
  hash.field(params.squared_norm_bound().to_string());
  absorb_reals({params.trapdoor_stddev().value(), params.trapdoor_cap(), params.stddev().value()});
  if (params.is_elliptic())
    absorb_reals({params.bottom_stddev().value(), params.tag_bound(), params.error_stddev()});
}

Rng detail::key_stream(std::string_view kind, const TrapdoorParams& params, Rng& rng) {
  auto hash = Shake256::for_purpose("key generation");
  hash.field(draw_secret(rng).bytes).field(kSamplerVersion).field(kind);
  absorb_params(hash, params);
  return rng_from_hash(hash);
}

}  // namespace postern
