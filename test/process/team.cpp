// test_team LEAST MOST [MEBIBYTES]: in that much address space, thread_count() is in that range,
// and so many threads do run.
#include <sys/resource.h>

#include <cstdio>
#include <string>

#include "threads_that_run.hpp"

int main(int argc, char** argv) {
  if (argc > 3) {
    const rlim_t bytes = std::stoul(argv[3]) << 20;
    if (const rlimit limit{bytes, bytes}; setrlimit(RLIMIT_AS, &limit) != 0) return 2;
  }
  const std::size_t threads = postern::test::threads_that_run();
  std::printf("%zu threads\n", threads);
  const bool steady = postern::test::threads_that_run() == threads;
  return steady && std::stoul(argv[1]) <= threads && threads <= std::stoul(argv[2]) ? 0 : 1;
}
