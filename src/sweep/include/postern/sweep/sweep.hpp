// The grid, rows, resuming and shards of `postern sweep`, around a function of your own.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "postern/math/integer.hpp"
#include "postern/math/rng.hpp"
#include "postern/support/detail/internal.hpp"
#include "postern/support/error.hpp"

namespace postern {
namespace detail {
struct RowState;

// Keeps the optimiser from dropping timed work whose result nothing reads.
inline void keep_result(const auto& result) { __asm__ volatile("" : : "r"(&result) : "memory"); }
}  // namespace detail

/// A parameter and its list of values, as in `{"length", "4,8,16"}`. The flag `--length`, with
/// hyphens for underscores, replaces the list.
struct SweepAxis {
  /// A letter, and then letters, digits and underscores. The same goes for a column.
  std::string name;
  /// Integers, ranges such as `24..30`, `24..60:4` and `2..512:x4`, reals or text, between commas.
  std::string values;
};

/// One point of a sweep, and what is measured there. One thread uses it at a time.
/// A name that the sweep does not declare is an Error, which ends the sweep.
class SweepRow {
 public:
  /// The value of an axis. An integer that is negative or too large makes the point impossible.
  std::size_t count(std::string_view axis) const;
  double real(std::string_view axis) const;
  /// A number comes in the spelling that its row has: `2^4` as `16`.
  std::string text(std::string_view axis) const;

  void set(std::string_view column, const Integer& value);
  void set(std::string_view column, std::string_view text);
  template <class T>
    requires(std::numeric_limits<T>::is_integer && !std::is_class_v<T>)
  void set(std::string_view column, T value) {
    if constexpr (sizeof(T) <= sizeof(std::uint64_t)) {
      set(column, Integer(value));
    } else {
      const Integer high = value < T{0} ? Integer(static_cast<std::int64_t>(value >> 64))
                                        : Integer(static_cast<std::uint64_t>(value >> 64));
      set(column, (high << 64) + static_cast<std::uint64_t>(value));
    }
  }
  void set(std::string_view column, std::floating_point auto value) {
    set_real(column, static_cast<double>(value));
  }

  /// Sets the column to the median wall time of `work()` in milliseconds, under --repeats and
  /// --min-time, and returns the result of the first run. What rng() gives afterwards does not
  /// depend on the number of runs.
  auto time(std::string_view column, const auto& work) {
    using Result = std::remove_cvref_t<decltype(work())>;
    if constexpr (std::is_void_v<Result>) {
      set_time(column, std::cref(work), std::cref(work));
    } else {
      std::optional<Result> first;
      set_time(column, [&] { first.emplace(work()); }, [&] { detail::keep_result(work()); });
      return Result(std::move(*first));
    }
  }

  /// From the system, or from --seed and the point's axes, so that each point has its own stream.
  Rng& rng();

  /// @cond Internal
  explicit SweepRow(detail::RowState& state) : state_(&state) {}
  detail::RowState& state(detail::Internal) noexcept { return *state_; }
  /// @endcond

 private:
  void set_real(std::string_view column, double value);
  void set_time(std::string_view column, const std::function<void()>& first_run,
                const std::function<void()>& later_run);

  detail::RowState* state_;
};

/// An experiment. docs/sweeps.md describes its rows and its flags.
struct Sweep {
  std::string name;  ///< What the column `scheme` holds.
  std::vector<SweepAxis> axes;
  std::vector<std::string> columns;  ///< Those that `measure` may set.
  /// Called once for each point. A ParameterError, a SystemError or std::bad_alloc marks the point
  /// as impossible, and any other exception ends the sweep.
  std::function<void(SweepRow&)> measure;
};

/// Runs the sweep under a command line, and returns the exit status: 0, or 2 after one line on
/// standard error. It takes the axes' flags, and --threads, --format, --out, --resume, --force,
/// --shard, --repeats, --min-time, --seed and --help.
int run_sweep(const Sweep& sweep, int argc, const char* const* argv);
/// The same for the words after the program's name.
int run_sweep(const Sweep& sweep, std::vector<std::string> words);

/// Nothing, if the column was not set, or its value.
using SweepCell = std::variant<std::monostate, Integer, double, std::string>;

/// The rows that one call measured. Each has a cell for each column.
struct SweepTable {
  std::vector<std::string> columns;
  std::vector<std::vector<SweepCell>> rows{};
};

/// Hears how many points are finished: before each point and each timed run, and at the end.
using SweepProgress = std::function<void(std::size_t done, std::size_t total)>;

/// run_sweep for a program that goes on with the rows. It writes them only to --out, and throws
/// where run_sweep would return 2. `progress` may end it by throwing, as `measure` may.
SweepTable measure_sweep(const Sweep& sweep, const std::vector<std::string>& words = {},
                         const SweepProgress& progress = {});

}  // namespace postern
