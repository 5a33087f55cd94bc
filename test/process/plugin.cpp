#include "threads_that_run.hpp"

extern "C" [[gnu::visibility("default")]] std::size_t run_threads() {
  return postern::test::threads_that_run();
}
