#pragma once

#include <algorithm>
#include <cstddef>

namespace postern {

inline constexpr std::size_t kMaxThreads = 1024;

/// The threads that a large call gets here and now: OMP_NUM_THREADS, within OMP_THREAD_LIMIT and
/// what the system can start. It is 1 in a parallel region, in a forked child, and without OpenMP.
std::size_t thread_count() noexcept;

/// Sets the thread count for calls from the calling thread, until it goes out of scope.
/// Results never depend on the count.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  std::size_t previous_;
};

namespace detail {

// A rough guess at the time of a whole loop, which decides whether threads would pay.
struct Work {
  double nanoseconds;
};

// For whole operations of unknown size, such as signatures, which take 20 microseconds or more.
constexpr Work batch_work(std::size_t count) noexcept {
  return {20'000 * static_cast<double>(count)};
}

std::size_t threads_for(Work work) noexcept;

void run_on_threads(std::size_t count, std::size_t threads, const void* body,
                    void (*call)(const void* body, std::size_t index));

// Calls body(0), ..., body(count - 1) in any order. If some throw, the exception of the lowest
// index is rethrown, as in a serial loop, and later items may not have run.
template <class Body>
void parallel_for(std::size_t count, Work work, const Body& body) {
  const std::size_t threads = count > 1 ? threads_for(work) : 1;
  if (threads == 1) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  run_on_threads(count, threads, &body, [](const void* erased, std::size_t index) {
    (*static_cast<const Body*>(erased))(index);
  });
}

constexpr std::size_t ceil_div(std::size_t a, std::size_t b) noexcept { return (a + b - 1) / b; }

// Calls body(first, count) on consecutive pieces of [0, size), of `piece` items but for the last.
template <class Body>
void parallel_pieces(std::size_t size, std::size_t piece, Work work, const Body& body) {
  parallel_for(ceil_div(size, piece), work, [&](std::size_t index) {
    body(index * piece, std::min(piece, size - index * piece));
  });
}

}  // namespace detail
}  // namespace postern
