#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>
#include <vector>

namespace postern::detail {

// The least that stands behind a median.
struct Effort {
  static constexpr std::size_t kMaxRuns = 1'000'000;

  std::size_t runs = 3;
  double seconds = 0.1;
};

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// The median wall time of `work(prepare())`, without that of `prepare`.
double median_ms(const Effort& effort, const auto& prepare, const auto& work) {
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const auto begun = Clock::now();
  std::vector<double> times;
  while (times.size() < effort.runs ||
         (times.size() < Effort::kMaxRuns &&
          Milliseconds(Clock::now() - begun).count() < 1000 * effort.seconds)) {
    auto input = prepare();
    const auto start = Clock::now();
    work(std::move(input));
    times.push_back(Milliseconds(Clock::now() - start).count());
  }
  return median(std::move(times));
}

double median_ms(const Effort& effort, const auto& work) {
  return median_ms(effort, [] { return 0; }, [&](int /*nothing*/) { work(); });
}

}  // namespace postern::detail
