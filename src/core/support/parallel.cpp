#include "postern/support/parallel.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "postern/support/error.hpp"
#include "postern/support/fork.hpp"

namespace postern {
namespace {

thread_local std::size_t thread_limit = 0;  // 0 leaves the choice to OpenMP.

}  // namespace

std::size_t thread_count() noexcept {
#ifdef _OPENMP
  // A forked child has lost libgomp's worker threads, and would wait for them for ever.
  if (omp_in_parallel() == 0 && detail::fork_depth() == 0)
    return thread_limit != 0 ? thread_limit : static_cast<std::size_t>(omp_get_max_threads());
#endif
  return 1;
}

ThreadLimit::ThreadLimit(std::size_t threads) : previous_(thread_limit) {
  if (threads == 0 || threads > kMaxThreads)
    throw ParameterError(
        detail::concat("cannot use ", threads, " threads; choose 1 to ", kMaxThreads));
  thread_limit = threads;
}

ThreadLimit::~ThreadLimit() { thread_limit = previous_; }

namespace detail {

std::size_t threads_for(Work work) noexcept {
  // Below this, waking the threads and moving data between their caches costs more than it saves.
  constexpr double kLeastNanoseconds = 60'000;
  return work.nanoseconds < kLeastNanoseconds ? 1 : thread_count();
}

void run_on_threads(std::size_t count, [[maybe_unused]] std::size_t threads, const void* body,
                    void (*call)(const void*, std::size_t)) {
  std::atomic<std::size_t> first_failed{count};
  std::exception_ptr failure;
  std::mutex failure_lock;
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(static_cast<int>(threads))
#endif
  for (std::size_t index = 0; index < count; ++index) {
    if (index > first_failed.load(std::memory_order_relaxed)) continue;
    try {
      call(body, index);
    } catch (...) {
      const std::scoped_lock guard(failure_lock);
      if (index < first_failed) {
        first_failed = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace detail
}  // namespace postern
