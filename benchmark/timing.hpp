// For the benchmarks that compare two things within one run.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

namespace bench {

struct Operation {
  std::function<void()> run;
  std::function<void()> prepare = [] {};  // Before each run, and not timed.
};

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

inline double milliseconds(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// The median milliseconds of each operation. They take turns, so that all meet the same noise.
inline std::vector<double> race(const std::vector<Operation>& operations, int rounds = 3) {
  // The first run of a turn meets cold caches and fresh pages, so a turn has several where it can.
  constexpr double kTurnMilliseconds = 150;
  constexpr int kLeastRuns = 4;
  constexpr double kLongestTurn = 2500;
  std::vector<std::vector<double>> times(operations.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < operations.size(); ++i) {
      double spent = 0;
      for (int run = 0; spent < kTurnMilliseconds || (run < kLeastRuns && spent < kLongestTurn);
           ++run) {
        spent += milliseconds(operations[i].prepare);
        spent += times[i].emplace_back(milliseconds(operations[i].run));
      }
    }
  }
  std::vector<double> medians(times.size());
  std::ranges::transform(times, medians.begin(), median);
  return medians;
}

}  // namespace bench
