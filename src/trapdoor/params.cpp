#include "postern/trapdoor/params.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "postern/support/error.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::DecidedWidths;
using detail::kEta;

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

// Newton's method, since libm's last bit differs between systems. In: x in (0, 2].
double cube_root(double x) {
  double root = 1;
  for (int step = 0; step < 40; ++step) root = (2 * root + x / (root * root)) / 3;
  return root;
}

// In each FFT slot a Gaussian matrix has its largest singular value near the sum of the roots of
// its sides. The last term pays for the worst of the n/2 slots.
double singular_value_cap(std::size_t degree, std::size_t rows, std::size_t cols, Stddev stddev) {
  const double x = std::sqrt(static_cast<double>(rows));
  const double y = std::sqrt(static_cast<double>(cols));
  const double slots = std::max(std::countr_zero(degree) - 2, 0) / 10.0;
  return stddev.value() * std::sqrt(static_cast<double>(degree)) *
         (x + y + cube_root(1 / x + 1 / y) * slots);
}

Stddev preimage_stddev(const Gadget& gadget, double cap) {
  const double alpha = gadget.stddev().value();
  const double slack = std::max(1.05, alpha / std::sqrt(alpha * alpha - kEta * kEta));
  const double stddev = slack * std::sqrt(alpha * alpha * (cap * cap + 1) + kEta * kEta);
  if (stddev > Stddev::kMax)
    throw ParameterError(
        concat("these parameters need preimages of width ", alpha * cap,
               ", past the limit of 2^256; choose a smaller base or trapdoor width"));
  return Stddev(stddev);
}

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
