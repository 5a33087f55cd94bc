// Runs each party of an example in a process of its own.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string>
#include <system_error>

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

inline bool in_process(const std::function<bool()>& party) {
  return succeeds(start_process(party));
}

// While it lives, the process works in a new folder, which then goes with all its files.
class ScratchFolder {
 public:
  ScratchFolder() {
    if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category());
    std::filesystem::current_path(path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path(home_, ignored);
    std::filesystem::remove_all(path_, ignored);
  }

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
  std::string path_ = std::filesystem::temp_directory_path() / "postern-example-XXXXXX";
};
