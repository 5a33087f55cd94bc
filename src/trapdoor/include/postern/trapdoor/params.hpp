#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "postern/lattice/ring.hpp"
#include "postern/trapdoor/gadget.hpp"

namespace postern {

inline constexpr std::size_t kMaxRank = 4096;

/// Trapdoor parameters, unchecked. Fill them in by field name; the first four are a RingSpec's.
struct TrapdoorSpec {
  std::size_t degree = 0;
  std::size_t modulus_bits = 0;
  std::size_t prime_count = 1;
  std::vector<Integer> moduli{};
  Integer base = 2;
  /// d, the rows of the public matrix.
  std::size_t rank = 1;
  /// t, the width of the trapdoor's coefficients.
  Stddev trapdoor_stddev = Stddev::smoothing();
  /// S, the cap on the trapdoor's largest singular value. By default about nine draws in ten pass.
  std::optional<double> trapdoor_cap{};
};

namespace detail {

// What files store, so that a better formula never changes the meaning of an old key.
struct DecidedWidths {
  double trapdoor_cap;
  Stddev stddev;
  Integer squared_norm_bound;

  friend bool operator==(const DecidedWidths&, const DecidedWidths&) = default;
};

// Lower case, with - for _.
std::string canonical_name(std::string_view name);

}  // namespace detail

/// Checked, constant parameters, which travel with every key. A cheap handle.
/// docs/parameters.md has the formulas.
class TrapdoorParams {
 public:
  explicit TrapdoorParams(const TrapdoorSpec& spec);
  /// One of names(). Letter case does not matter, and _ may stand for -.
  static TrapdoorParams named(std::string_view name);
  static std::vector<std::string> names();
  // Moving copies, so that no parameters are ever empty.
  TrapdoorParams(const TrapdoorParams&) = default;
  TrapdoorParams& operator=(const TrapdoorParams&) = default;
  ~TrapdoorParams() = default;

  /// The named set that these equal, or "gpv".
  std::string name() const;
  const Ring& ring() const noexcept { return gadget().ring(); }
  const Gadget& gadget() const noexcept;
  std::size_t rank() const noexcept;
  /// m = d (k + 2), the length of a preimage.
  std::size_t columns() const noexcept { return rank() * (gadget().digits() + 2); }
  Stddev trapdoor_stddev() const noexcept;
  double trapdoor_cap() const noexcept { return widths().trapdoor_cap; }
  /// s, the default and the least width of a preimage.
  Stddev stddev() const noexcept { return widths().stddev; }
  /// B = 1.1 s sqrt(n m), which nearly every preimage meets once n m is in the hundreds.
  double norm_bound() const;
  const Integer& squared_norm_bound() const noexcept { return widths().squared_norm_bound; }

  friend bool operator==(const TrapdoorParams& a, const TrapdoorParams& b);

  // Not public.
  TrapdoorParams(const TrapdoorSpec& spec, const std::optional<detail::DecidedWidths>& widths);
  const detail::DecidedWidths& widths() const noexcept;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace postern
