// A host uses OpenMP and forks, and only then does each side load postern.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>

#include "plugin.hpp"

int main(int /*argc*/, char** argv) {
  std::atomic<int> arrived = 0;
#pragma omp parallel
  ++arrived;
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // A hang fails the test.
    _exit(postern::test::use_plugin(argv[1]) == 1 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return arrived == 3 && status == 0 && postern::test::use_plugin(argv[1]) == 3 ? 0 : 1;
}
