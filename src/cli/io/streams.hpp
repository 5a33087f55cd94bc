// Standard streams and files. Everywhere, the path "-" is standard input or output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "postern/support/storage.hpp"
#include "postern/sweep/detail/console.hpp"
#include "sweep_tools.hpp"

namespace postern::cli {

using detail::ClosedPipe;
using detail::descriptor_behind;
using detail::kStandardStream;
using detail::print;
using detail::report;
using detail::write_all;

/// Some file systems report a failed write only now.
void close_standard_output();

/// What messages call an input.
std::string input_name(std::string_view path);
/// Hands over the contents piece by piece, so that any length takes the same memory.
void read_pieces(const std::string& path, const std::function<void(std::string_view)>& take);
/// A file in one of Falcon's own formats is refused with the command that converts it.
StoredObject read_stored(const std::string& path);

/// Whether the path is "-", or leads there as /dev/stdout does.
bool is_standard_output(const std::string& path);
bool is_terminal_output(const std::string& path);

/// Throws UsageError if more than one of a command's inputs is standard input.
void require_one_standard_input(const Arguments& arguments);
/// Throws UsageError if `output` is the file `input` under any name, which no --force allows.
void require_other_file(const std::string& output, const std::string& input);
/// The same for each input that the command line names.
void require_other_file(const std::string& output, const Arguments& arguments);

/// The form that `flag` asks for: by default binary, or text if `path` is a terminal.
FileForm chosen_form(const Arguments& arguments, std::string_view flag, const std::string& path);

/// Standard input or a file, read without buffering.
class Input {
 public:
  explicit Input(const std::string& path);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// Returns how many bytes it gave, which is 0 only at the end.
  std::size_t read(std::span<std::byte> out);
  /// 0 unless it is a regular file.
  std::size_t size() const;
  /// Hands over the rest piece by piece.
  void read_pieces(const std::function<void(std::string_view)>& take);
  /// Goes back to where it began. False if it cannot, as in a pipe.
  bool rewind() const;

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  int descriptor_;
  std::int64_t start_;  // Standard input may begin in the middle of a file.
};

/// Standard output, or a file that appears whole at `commit` or not at all.
class Output {
 public:
  Output(const std::string& path, OutputOptions options);
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  void commit();

 private:
  std::optional<OutputFile> file_;
};

}  // namespace postern::cli
