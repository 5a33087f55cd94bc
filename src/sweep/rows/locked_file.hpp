#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace postern::detail {

// A descriptor to which text is added. Every failure is a SystemError that names the file.
class OpenFile {
 public:
  // `flags` are those of open(2).
  OpenFile(const std::string& path, int flags);
  // A copy of a standard stream.
  OpenFile(int descriptor, std::string name);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  // Returns once the bytes are on the disk, if it is a file on one.
  void write(std::string_view bytes) const;
  // NFS may report a failed write only here.
  void close();

 protected:
  [[noreturn]] void fail() const;
  int descriptor() const noexcept { return descriptor_; }
  const std::string& name() const noexcept { return name_; }

 private:
  std::string name_;
  int descriptor_;
};

// A regular file, which is made if it is missing, and which other sweeps wait for while it is
// open.
class LockedFile : public OpenFile {
 public:
  // Throws UsageError if it `must_be_new` and is not.
  explicit LockedFile(const std::string& path, bool must_be_new = false);

  std::size_t size() const;
  // From that offset to the end.
  std::string read_from(std::size_t offset) const;
  // Adds all of the bytes or none.
  void append(std::string_view bytes) const;
  void truncate(std::size_t size) const;
};

}  // namespace postern::detail
