// A program with OpenMP regions of its own, which must share one runtime with postern.
#include <omp.h>

#include <array>
#include <postern/postern.hpp>

int main() {
  std::array<std::size_t, 2> inner_counts{};
#pragma omp parallel num_threads(2)
  inner_counts.at(omp_get_thread_num()) = postern::thread_count();

  omp_set_num_threads(3);
  const bool shared = inner_counts[0] == 1 && inner_counts[1] == 1 && postern::thread_count() == 3;
  return shared ? 0 : 1;
}
