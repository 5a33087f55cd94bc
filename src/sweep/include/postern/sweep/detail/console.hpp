// The standard streams.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "postern/support/error.hpp"

namespace postern::detail {

// The path that stands for standard input or output.
inline constexpr std::string_view kStandardStream = "-";

// The reader of a pipe has gone.
class ClosedPipe : public SystemError {
 public:
  using SystemError::SystemError;
};

// Errors call the file `name`.
void write_all(int descriptor, std::string_view text, std::string_view name);
// Sends on what std::cout and stdout hold, which must come out before a write to the descriptor.
void flush_standard_output();
// To standard output, at once.
void print(std::string_view text);
// One line on standard error.
void report(std::string_view message);
// Reports the exception that is being handled. In: it is a std::exception.
void report_failure();

// The open descriptor to which a path such as /dev/fd/3 leads, or `stream` for "-".
std::optional<int> descriptor_behind(const std::string& path, int stream);

}  // namespace postern::detail
