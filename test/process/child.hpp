#pragma once

#include <sys/wait.h>
#include <unistd.h>

namespace postern::test {

// Whether `check` returns true in a forked child, and does not hang there.
template <class Check>
bool holds_in_child(const Check& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit([&]() noexcept { return check(); }() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace postern::test
