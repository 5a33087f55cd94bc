#include "postern/sweep/detail/plan.hpp"

#include <algorithm>
#include <new>
#include <optional>
#include <set>

#include "machine.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/console.hpp"
#include "postern/sweep/detail/progress.hpp"
#include "rows/row_file.hpp"
#include "shard.hpp"

namespace postern::detail {
namespace {

Effort chosen_effort(const Arguments& arguments) {
  Effort effort;
  effort.runs = arguments.count("--repeats", effort.runs, 1, Effort::kMaxRuns);
  effort.seconds = arguments.real("--min-time", effort.seconds);
  if (effort.seconds < 0)
    throw UsageError(concat("--min-time ", effort.seconds, " is negative; choose 0 or more"));
  return effort;
}

std::vector<SweepPoint> shard_points(const SweepPlan& plan, const Arguments& arguments,
                                     const Shard& shard) {
  std::vector<SweepPoint> points;
  std::set<PointKey> seen;
  for (const SchemeAxes& scheme : plan.schemes)
    for (SweepPoint& point : points_of(scheme, arguments)) {
      if (!seen.insert(plan.layout.key_of(point.label)).second) continue;
      require_points(seen.size());
      // Dealt in turn, since neighbours cost about the same.
      if ((seen.size() - 1) % shard.count == shard.index) points.push_back(std::move(point));
    }
  return points;
}

// A seeded stream follows the point alone: not its shard, its threads or the points before it.
Rng point_rng(const SweepPlan& plan, const SweepPoint& point, Arguments arguments) {
  arguments.bind_seed(plan.layout.key_of(point.label).parameters);
  return arguments.rng();
}

Record measured_row(RowState state) {
  const auto impossible = [&](const std::string& reason) {
    return state.cells.set("reason", reason).set("status", std::string(kImpossible));
  };
  try {
    SweepRow row(state);
    state.plan.measure(row);
    return state.cells.set("status", std::string(kMeasured));
  } catch (const ParameterError& error) {
    return impossible(error.what());
  } catch (const SystemError& error) {
    return impossible(error.what());
  } catch (const std::bad_alloc&) {
    return impossible("out of memory; choose smaller dimensions");
  }
}

void report_start(const RowFile& rows, const std::vector<SweepPoint>& points, const Shard& shard) {
  if (shard.automatic)
    report(concat("shard ", shard.index, "/", shard.count, " writes to ", rows.name()));
  const auto listed = [&](const SweepPoint& point) { return rows.lists(point); };
  if (const auto count = std::ranges::count_if(points, listed); count > 0)
    report(concat(count, " of ", points.size(), " points are already in ", rows.name()));
}

}  // namespace

ThreadLimit claim_threads(const SweepPoint& point) {
  const std::size_t threads = point.arguments.count("--threads", 1, 1, kMaxThreads);
  if (const ThreadLimit trial(threads); thread_count() < threads)
    throw SystemError(concat("only ", thread_count(), " of ", threads, " threads can run here; ",
                             "choose fewer, or raise OMP_THREAD_LIMIT"));
  return ThreadLimit(threads);
}

std::vector<Flag> sweep_flags() {
  return {{"--threads", "N", "Threads to use (default: OMP_NUM_THREADS, or all)"},
          {"--format", "NAME", "table (default), csv (default with --out) or jsonl"},
          {"--out", "FILE", "Where each row goes as it finishes"},
          {"--resume", "", "Keep the rows of --out, and measure the missing points"},
          {"--shard", "I/N", "Part I of N, from 0; auto asks MPI or Slurm"},
          {"--repeats", "N", "Least runs behind each median (default: 3)"},
          {"--min-time", "SECONDS", "Least time behind each median (default: 0.1)"}};
}

void run_plan(const SweepPlan& plan, const Arguments& arguments, const SweepWatcher* watcher) {
  const Effort effort = chosen_effort(arguments);
  const Shard shard = chosen_shard(arguments);
  const std::vector<SweepPoint> points = shard_points(plan, arguments, shard);
  const Record machine = describe_machine();
  std::optional<RowFile> rows;
  if (watcher == nullptr || arguments.has("--out") || arguments.has("--resume"))
    rows.emplace(plan.layout, arguments, shard, machine);
  if (watcher == nullptr) report_start(*rows, points, shard);

  std::size_t done = 0;
  const auto tell_progress = [&] {
    if (watcher != nullptr && watcher->progress) watcher->progress(done, points.size());
  };
  for (; done < points.size(); ++done) {
    const SweepPoint& point = points[done];
    if (rows && !rows->needs(point)) continue;
    tell_progress();
    std::optional<ProgressBar> bar;
    if (watcher == nullptr) bar.emplace(done, points.size(), point.label);
    Record row = measured_row(
        {plan, point, effort, point_rng(plan, point, arguments), point.cells, tell_progress});
    bar.reset();
    row.set("point", point.label).set_all(machine);
    if (rows) rows->add(point, row);
    if (watcher != nullptr) watcher->take(row);
  }
  if (rows) rows->close();
  tell_progress();
}

}  // namespace postern::detail
