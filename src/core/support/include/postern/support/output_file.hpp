#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <initializer_list>

#include "postern/support/bytes.hpp"

namespace postern {

/// How an OutputFile is opened.
struct OutputOptions {
  bool replace = false;  ///< Whether an existing file may be replaced.
  bool secret = false;   ///< Mode 0600, in place of 0666 less the umask.
};

/// A file that appears whole, at `commit`, or not at all. Every failure is a SystemError.
/// A device, a pipe or an open descriptor, such as /dev/null or /dev/stdout, is written directly.
class OutputFile {
 public:
  /// Fails at once if the file exists and may not be replaced, or if its folder is not writable.
  explicit OutputFile(const std::filesystem::path& path, OutputOptions options = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Appends, without buffering.
  void write(Bytes bytes);
  /// Flushes the contents to the disk and gives them their name.
  void commit();
  /// Commits all the files, or none and leaves those that they would replace as they were. Only
  /// SIGKILL or a power cut can stop it part of the way through the list. Of several commits to
  /// the same names at once, one leaves all its files.
  static void commit_together(std::initializer_list<std::reference_wrapper<OutputFile>> files);

 private:
  [[noreturn]] void fail(int error_number);
  void require_open() const;
  void create();
  void start_writeback() noexcept;
  void flush();
  std::filesystem::path keep_replaced();
  void publish();
  void discard() noexcept;

  std::filesystem::path shown_;      // As the caller wrote it.
  std::filesystem::path target_;     // Absolute, with links followed. Empty if written directly.
  std::filesystem::path temporary_;  // Empty while the contents have no name.
  OutputOptions options_;
  int descriptor_ = -1;
  std::size_t written_ = 0;
  std::size_t sent_ = 0;  // Of those, the bytes that the disk has been asked to take.
};

}  // namespace postern
