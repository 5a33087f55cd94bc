#include "postern/sweep/detail/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <new>
#include <system_error>

#include "postern/support/detail/descriptor.hpp"
#include "postern/support/detail/links.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/support/hash.hpp"

namespace postern::detail {

void write_all(int descriptor, std::string_view text, std::string_view name) {
  if (write_whole(descriptor, bytes_of(text))) return;
  if (errno == EPIPE)
    throw ClosedPipe(concat("cannot write ", name, ": its reader has gone; check the pipeline"));
  const std::string cause = std::generic_category().message(errno);
  throw SystemError(concat("cannot write ", name, ": ", cause, "; choose another destination"));
}

void flush_standard_output() {
  std::cout.flush();
  std::fflush(stdout);
}

void print(std::string_view text) {
  flush_standard_output();
  write_all(STDOUT_FILENO, text, "standard output");
}

void report(std::string_view message) {
  std::fputs(concat("postern: ", printable(message), "\n").c_str(), stderr);
}

void report_failure() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    report("out of memory; free some, or choose smaller parameters");
  } catch (const std::exception& error) {
    report(error.what());
  }
}

std::optional<int> descriptor_behind(const std::string& path, int stream) {
  if (path == kStandardStream) return stream;
  return descriptor_named_by(follow_links(path));
}

}  // namespace postern::detail
