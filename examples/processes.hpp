// Runs each party of an example in a process of its own.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

// The process succeeds if `party` returns true.
inline pid_t start_process(const std::function<bool()>& party) {
  std::cout.flush();
  const pid_t child = fork();
  if (child != 0) return child;
  alarm(300);  // So that it never waits for ever on a partner that has failed.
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

// Runs the parties one after another in a new folder, whose files are all that they share.
inline bool take_turns(const std::vector<std::function<bool()>>& parties) {
  const std::filesystem::path home = std::filesystem::current_path();
  std::string folder = std::filesystem::temp_directory_path() / "postern-example-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return false;
  std::filesystem::current_path(folder);
  bool done = true;
  for (const auto& party : parties) done = done && succeeds(start_process(party));
  std::filesystem::current_path(home);
  std::filesystem::remove_all(folder);
  return done;
}
