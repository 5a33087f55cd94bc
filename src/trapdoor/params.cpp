#include "postern/trapdoor/params.hpp"

#include <array>
#include <cmath>

#include "postern/support/error.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::DecidedWidths;

struct NamedSet {
  std::string_view name;
  std::size_t degree;
  std::int64_t modulus, base;
  double trapdoor_stddev, trapdoor_cap;
};

constexpr std::array kNamedSets = {
    NamedSet{"gpv-128", 1024, 16760833, 64, 2.8, 380.3},
    NamedSet{"gpv-256", 2048, 14036993, 64, 1.0, 198.4},
};

void require_cap(double cap) {
  if (std::isnan(cap) || cap <= 0 || cap > Stddev::kMax)
    throw ParameterError(concat("trapdoor cap ", cap, " is out of range; choose a positive one ",
                                "under 2^256, or leave it to the default"));
}

DecidedWidths decide(const TrapdoorSpec& spec, const Gadget& gadget) {
  const double cap = spec.trapdoor_cap.value_or(singular_value_cap(
      spec.degree, 2 * spec.rank, spec.rank * gadget.digits(), spec.trapdoor_stddev));
  require_cap(cap);
  const Stddev stddev = preimage_stddev(gadget, cap);
  const auto length = static_cast<double>(spec.degree * spec.rank * (gadget.digits() + 2));
  return {cap, stddev, Integer::from_double(1.1 * 1.1 * stddev.value() * stddev.value() * length)};
}

const DecidedWidths& checked(const DecidedWidths& widths, const Gadget& gadget) {
  require_cap(widths.trapdoor_cap);
  const double alpha = gadget.stddev().value();
  if (widths.stddev.value() <= alpha * std::sqrt(widths.trapdoor_cap * widths.trapdoor_cap + 1))
    throw ParameterError(concat("preimage width ", widths.stddev.value(),
                                " cannot hide a trapdoor with the cap ", widths.trapdoor_cap));
  if (widths.squared_norm_bound < 1 || widths.squared_norm_bound.bit_length() > 600)
    throw ParameterError("the squared norm bound is not between 1 and 2^600");
  return widths;
}

Gadget checked_gadget(const TrapdoorSpec& spec) {
  if (spec.rank == 0 || spec.rank > kMaxRank)
    throw ParameterError(concat("rank ", spec.rank, " is not possible; choose 1 to ", kMaxRank));
  return {Ring({spec.degree, spec.modulus_bits, spec.prime_count, spec.moduli}), spec.base};
}

}  // namespace

std::string detail::canonical_name(std::string_view name) {
  std::string result(name);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '_') letter = '-';
  }
  return result;
}

struct TrapdoorParams::State {
  Gadget gadget;
  std::size_t rank;
  Stddev trapdoor_stddev;
  DecidedWidths widths;

  friend bool operator==(const State&, const State&) = default;
};

TrapdoorParams::TrapdoorParams(const TrapdoorSpec& spec) : TrapdoorParams(spec, std::nullopt) {}

TrapdoorParams::TrapdoorParams(const TrapdoorSpec& spec,
                               const std::optional<DecidedWidths>& widths) {
  const Gadget gadget = checked_gadget(spec);
  state_ = std::make_shared<const State>(
      State{gadget, spec.rank, spec.trapdoor_stddev,
            widths ? checked(*widths, gadget) : decide(spec, gadget)});
}

TrapdoorParams TrapdoorParams::named(std::string_view name) {
  std::string known;
  for (const NamedSet& set : kNamedSets) {
    if (set.name == detail::canonical_name(name))
      return TrapdoorParams({.degree = set.degree,
                             .moduli = {set.modulus},
                             .base = set.base,
                             .trapdoor_stddev = Stddev(set.trapdoor_stddev),
                             .trapdoor_cap = set.trapdoor_cap});
    known += concat(known.empty() ? "" : ", ", set.name);
  }
  throw ParameterError(
      concat("there is no parameter set ", detail::quoted(name), "; choose one of ", known));
}

std::vector<std::string> TrapdoorParams::names() {
  std::vector<std::string> result;
  result.reserve(kNamedSets.size());
  for (const NamedSet& set : kNamedSets) result.emplace_back(set.name);
  return result;
}

std::string TrapdoorParams::name() const {
  for (const NamedSet& set : kNamedSets)
    if (ring().modulus() == set.modulus && *this == named(set.name)) return std::string(set.name);
  return "gpv";
}

const Gadget& TrapdoorParams::gadget() const noexcept { return state_->gadget; }
std::size_t TrapdoorParams::rank() const noexcept { return state_->rank; }
Stddev TrapdoorParams::trapdoor_stddev() const noexcept { return state_->trapdoor_stddev; }
const DecidedWidths& TrapdoorParams::widths() const noexcept { return state_->widths; }
double TrapdoorParams::norm_bound() const { return std::sqrt(squared_norm_bound().to_double()); }

bool operator==(const TrapdoorParams& a, const TrapdoorParams& b) {
  return a.state_ == b.state_ || *a.state_ == *b.state_;
}

}  // namespace postern
