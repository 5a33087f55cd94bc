#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "formats/samples.hpp"

namespace postern::test {

// A file in memory: flushing it is free, and a crash leaves nothing behind.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view contents) { write_file(path(), contents); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { close(descriptor_); }

  std::filesystem::path path() const { return detail::concat("/proc/self/fd/", descriptor_); }

 private:
  int descriptor_ = memfd_create("postern", MFD_CLOEXEC);
};

}  // namespace postern::test
