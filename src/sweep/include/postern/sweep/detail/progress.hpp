#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "postern/support/detail/text.hpp"

namespace postern::detail {

// Shown while it lives, if standard error is a terminal. A total of 0 is unknown.
class ProgressBar {
 public:
  ProgressBar(std::size_t done, std::size_t total, const std::string& label) {
    if (!shown_) return;
    constexpr std::size_t kWidth = 20;
    const std::size_t filled = total == 0 ? 0 : kWidth * std::min(done, total) / total;
    const std::string line =
        concat("[", std::string(filled, '#'), std::string(kWidth - filled, '.'), "] ", done,
               total == 0 ? "" : concat("/", total), " ", label);
    std::fputs(line.substr(0, 79).c_str(), stderr);  // A line that wraps cannot be erased.
  }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
  }

 private:
  bool shown_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace postern::detail
