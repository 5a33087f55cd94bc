#include "rows/locked_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "postern/support/detail/descriptor.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/arguments.hpp"
#include "postern/sweep/detail/console.hpp"

namespace postern::detail {
namespace {

bool is_regular(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

OpenFile::OpenFile(const std::string& path, int flags)
    : name_(quote(path)), descriptor_(open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666)) {
  if (descriptor_ < 0) fail();
}

OpenFile::OpenFile(int descriptor, std::string name)
    : name_(std::move(name)), descriptor_(dup(descriptor)) {
  if (descriptor_ < 0) fail();
}

OpenFile::~OpenFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OpenFile::write(std::string_view bytes) const {
  write_all(descriptor_, bytes, name_);
  if (!flush_to_disk(descriptor_)) fail();
}

void OpenFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail();
}

void OpenFile::fail() const {
  const int cause = errno;
  if (cause == EEXIST)
    throw UsageError(
        concat(name_, " already exists; add to it with --resume, or replace it with --force"));
  const char* remedy = "choose another --out";
  if (cause == ENOENT) remedy = "check that its folder exists";
  if (cause == EACCES) remedy = "check its permissions";
  if (cause == ENOSPC || cause == EDQUOT) remedy = "free some space, and go on with --resume";
  throw SystemError(
      concat("cannot write ", name_, ": ", std::generic_category().message(cause), "; ", remedy));
}

LockedFile::LockedFile(const std::string& path, bool must_be_new)
    : OpenFile(path, O_RDWR | O_APPEND | O_CREAT | (must_be_new ? O_EXCL : 0)) {
  if (!is_regular(descriptor()))
    throw SystemError(concat(name(), " is not a regular file; choose another --out"));
  // A sweep holds the lock for one row, so a long wait needs explaining. Where the file system has
  // no locks, the sweep goes on without one.
  constexpr int kSilentTries = 400;
  for (std::size_t tries = 0; flock(descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       ++tries) {
    if (tries == kSilentTries) report(concat("waiting for another program to unlock ", name()));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::size_t LockedFile::size() const {
  struct stat status{};
  if (fstat(descriptor(), &status) != 0) fail();
  return static_cast<std::size_t>(status.st_size);
}

std::string LockedFile::read_from(std::size_t offset) const {
  constexpr std::size_t kMaxBytes = std::size_t{1} << 30;
  const std::size_t end = size();
  if (end > kMaxBytes)
    throw FormatError(concat(name(), " is past the limit of 1 GiB; split it into smaller files"));
  std::string bytes(end - std::min(offset, end), '\0');
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = pread(descriptor(), bytes.data() + filled, bytes.size() - filled,
                                static_cast<off_t>(offset + filled));
    if (count < 0) fail();
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

void LockedFile::append(std::string_view bytes) const {
  if (bytes.empty()) return;
  const std::size_t before = size();
  try {
    write(bytes);
  } catch (const SystemError&) {
    truncate(before);
    throw;
  }
}

void LockedFile::truncate(std::size_t size) const {
  if (ftruncate(descriptor(), static_cast<off_t>(size)) != 0) fail();
}

}  // namespace postern::detail
