// The one loop behind run_sweep and `postern sweep`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "postern/support/parallel.hpp"
#include "postern/sweep/detail/arguments.hpp"
#include "postern/sweep/detail/row_layout.hpp"
#include "postern/sweep/detail/timing.hpp"
#include "postern/sweep/sweep.hpp"

namespace postern::detail {

struct SweepPlan {
  std::vector<SchemeAxes> schemes;
  RowLayout layout;
  std::vector<std::string> measurements{};  // The columns that SweepRow::set takes.
  // It calls claim_threads before it times anything.
  std::function<void(SweepRow&)> measure;
};

// What stands behind a SweepRow.
struct RowState {
  const SweepPlan& plan;
  const SweepPoint& point;
  Effort effort;
  Rng rng;
  Record cells;
  std::function<void()> tell_progress;
};

// For a caller that takes the rows, and shows the progress itself.
struct SweepWatcher {
  SweepProgress progress;
  std::function<void(const Record& row)> take;
};

// The point's threads, for as long as the result lives. Throws SystemError if fewer can run.
[[nodiscard]] ThreadLimit claim_threads(const SweepPoint& point);

// The flags that run_plan reads, but for --seed and --force, which all commands share.
std::vector<Flag> sweep_flags();
// With a watcher, it writes rows only to --out.
void run_plan(const SweepPlan& plan, const Arguments& arguments,
              const SweepWatcher* watcher = nullptr);

}  // namespace postern::detail
