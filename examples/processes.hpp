// Runs each party of an example in a process of its own.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <exception>
#include <functional>
#include <iostream>

// The process succeeds if `party` returns true.
inline pid_t start_process(const std::function<bool()>& party) {
  std::cout.flush();
  const pid_t child = fork();
  if (child != 0) return child;
  alarm(60);  // So that it never waits for ever on a partner that has failed.
  bool done = false;
  try {
    done = party();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  std::cout.flush();
  _exit(done ? 0 : 1);
}

inline bool succeeds(pid_t child) {
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}
