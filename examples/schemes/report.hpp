// What the example schemes share: the flag --full, and the lines that they print.
#pragma once

#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string_view>

inline constexpr double kFullSecurityBits = 100;  // The least rating that a full run accepts.

inline bool wants_full(int argc, char** argv) {
  const bool full = argc == 2 && std::string_view(argv[1]) == "--full";
  if (argc > 1 && !full) {
    std::cerr << "usage: " << argv[0] << " [--full]\n";
    std::exit(2);
  }
  return full;
}

// Returns step(), and prints the CPU time that it took, summed over the threads.
auto timed(std::string_view name, const auto& step) {
  const std::clock_t start = std::clock();
  auto result = step();
  std::cout << name << ": " << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC << " s\n";
  return result;
}

// Counts the claims that fail, for the exit status.
struct Checks {
  int failures = 0;

  void operator()(std::string_view claim, bool holds) {
    std::cout << (holds ? "ok: " : "FAILED: ") << claim << '\n';
    if (!holds) ++failures;
  }
  template <class Error>
  void throws(std::string_view claim, const auto& step) {
    try {
      step();
      (*this)(claim, false);
    } catch (const Error&) {
      (*this)(claim, true);
    }
  }
};
