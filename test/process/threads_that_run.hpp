#pragma once

#include <atomic>
#include <cstddef>
#include <thread>

#include "postern/support/parallel.hpp"

namespace postern::test {

// Runs a loop that ends only if thread_count() threads run at once, and returns that count.
inline std::size_t threads_that_run() {
  const std::size_t promised = thread_count();
  std::atomic<std::size_t> arrived = 0;
  detail::parallel_for(promised, detail::Work{1e9}, [&](std::size_t) {
    for (++arrived; arrived < promised;) std::this_thread::yield();
  });
  return promised;
}

}  // namespace postern::test
