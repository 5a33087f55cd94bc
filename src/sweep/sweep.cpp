// Turns a user's Sweep and its command line into a plan.
#include "postern/sweep/sweep.hpp"

#include <algorithm>
#include <exception>
#include <iterator>

#include "command_line.hpp"
#include "names.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/console.hpp"
#include "postern/sweep/detail/plan.hpp"

namespace postern {
namespace detail {
namespace {

std::vector<Flag> common_flags() {
  std::vector<Flag> flags = sweep_flags();
  flags.push_back({"--force", "", "Empty --out first, if it exists"});
  flags.push_back({"--seed", "TEXT", "Reproducible randomness, for experiments only"});
  flags.push_back({"--help", "", "Print this help"});
  return flags;
}

std::vector<Flag> all_flags(const Sweep& sweep) {
  std::vector<Flag> flags;
  flags.reserve(sweep.axes.size());
  for (const SweepAxis& axis : sweep.axes)
    flags.push_back({flag_of_column(axis.name), "LIST",
                     axis.values.empty() ? "Required" : concat("Default: ", axis.values)});
  std::ranges::move(common_flags(), std::back_inserter(flags));
  return flags;
}

std::string help_of(const Sweep& sweep) {
  return concat("Sweep ", sweep.name, " over a grid, with one row for each point.\n\nOptions:\n",
                flag_help(all_flags(sweep)),
                "\nThe axes and --threads take lists, as in 24,27. Integers also take ranges:\n"
                "24..30 counts up, 24..60:4 adds 4, 2..512:x4 multiplies.\n\nColumns: ",
                join(sweep.columns, ", "), "\n");
}

ListedAxis listed(const SweepAxis& axis, const Arguments& arguments) {
  const std::string flag = flag_of_column(axis.name);
  const std::string list = arguments.text(flag, axis.values);
  if (trim(list).empty())
    throw UsageError(concat("the axis ", axis.name, " has no values; give ", flag, " a list"));
  return {list_values(list, [&](std::string_view item) { return any_values(flag, item); })};
}

SweepPlan plan_of(const Sweep& sweep, const Arguments& arguments) {
  SchemeAxes scheme{sweep.name};
  std::vector<std::string> axis_names;
  for (const SweepAxis& axis : sweep.axes) {
    scheme.axes.push_back(listed(axis, arguments));
    axis_names.push_back(axis.name);
  }
  return {.schemes = {scheme},
          .layout = layout_of({scheme}, axis_names, sweep.columns),
          .measurements = sweep.columns,
          .measure = [&sweep](SweepRow& row) {
            const ThreadLimit threads = claim_threads(row.state(kInternal).point);
            sweep.measure(row);
          }};
}

Arguments checked_arguments(const Sweep& sweep, const std::vector<std::string>& words) {
  require_usable_names(sweep, common_flags());
  if (!sweep.measure)
    throw UsageError(concat("the sweep ", quote(sweep.name), " has no function; set its measure"));
  Arguments arguments = read_flags(all_flags(sweep), words);
  if (!arguments.has("--help")) arguments.bind_seed("sweep");
  return arguments;
}

void run_with_words(const Sweep& sweep, const std::vector<std::string>& words) {
  const Arguments arguments = checked_arguments(sweep, words);
  if (arguments.has("--help")) return print(help_of(sweep));
  run_plan(plan_of(sweep, arguments), arguments);
}

SweepCell cell_of(const Record::Field& field) {
  if (const auto* integer = std::get_if<Integer>(&field.number)) return *integer;
  if (const auto* real = std::get_if<double>(&field.number)) return *real;
  return field.text.empty() ? SweepCell() : field.text;
}

}  // namespace
}  // namespace detail

SweepTable measure_sweep(const Sweep& sweep, const std::vector<std::string>& words,
                         const SweepProgress& progress) {
  const detail::Arguments arguments = detail::checked_arguments(sweep, words);
  arguments.refuse("--help", "is for run_sweep; leave it out");
  const detail::SweepPlan plan = detail::plan_of(sweep, arguments);
  SweepTable table{plan.layout.names()};
  const auto take = [&](const detail::Record& row) {
    std::vector<SweepCell>& cells = table.rows.emplace_back();
    for (const std::string& column : table.columns)
      cells.push_back(detail::cell_of(row.field(column)));
  };
  const detail::SweepWatcher watcher{progress, take};
  detail::run_plan(plan, arguments, &watcher);
  return table;
}

int run_sweep(const Sweep& sweep, std::vector<std::string> words) {
  try {
    detail::run_with_words(sweep, words);
  } catch (const detail::ClosedPipe&) {
    return 0;  // A reader such as `head` has all that it wants.
  } catch (const std::exception&) {
    detail::report_failure();
    return 2;
  } catch (...) {
    if (!std::current_exception()) throw;  // A cancelled thread must go on unwinding.
    detail::report(
        "the sweep's measure threw something that is no std::exception; catch it there, or throw a "
        "ParameterError to mark the point impossible");
    return 2;
  }
  return 0;
}

int run_sweep(const Sweep& sweep, int argc, const char* const* argv) {
  return run_sweep(sweep, std::vector<std::string>(argv + std::min(argc, 1), argv + argc));
}

}  // namespace postern
