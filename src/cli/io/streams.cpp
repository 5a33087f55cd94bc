#include "io/streams.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <iostream>
#include <system_error>

#include "io/raw.hpp"
#include "io/text.hpp"
#include "postern/support/detail/descriptor.hpp"

namespace postern::cli {
namespace {

// The flags and operands that name a file to read, in whichever command has them.
constexpr std::array kInputs = {"--key", "--signature", "--targets", "FILE"};

std::string last_error() { return std::generic_category().message(errno); }

// The device and inode of a regular file. Reading and writing one pipe or terminal loses nothing.
std::optional<std::pair<dev_t, ino_t>> file_identity(const std::string& path, int stream) {
  const std::optional<int> descriptor = descriptor_behind(path, stream);
  struct stat status{};
  if ((descriptor ? fstat(*descriptor, &status) : stat(path.c_str(), &status)) != 0 ||
      !S_ISREG(status.st_mode))
    return {};
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

void close_standard_output() {
  if (close(STDOUT_FILENO) == 0) return;
  const std::string cause = last_error();
  throw SystemError(
      concat("cannot write standard output: ", cause, "; choose another destination"));
}

std::string input_name(std::string_view path) {
  return path == kStandardStream ? "standard input" : quote(path);
}

Input::Input(const std::string& path)
    : path_(path),
      descriptor_(path == kStandardStream ? STDIN_FILENO
                                          : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail();
  start_ = lseek(descriptor_, 0, SEEK_CUR);
}

Input::~Input() {
  if (path_ != kStandardStream) close(descriptor_);
}

std::size_t Input::read(std::span<std::byte> out) {
  while (true) {
    const ssize_t count = ::read(descriptor_, out.data(), out.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (!detail::wait_to_retry(descriptor_, POLLIN)) fail();
  }
}

std::size_t Input::size() const {
  struct stat status{};
  const bool regular = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  return regular ? static_cast<std::size_t>(status.st_size) : 0;
}

void Input::fail() const {
  const std::string cause = last_error();
  throw SystemError(concat("cannot read ", input_name(path_), ": ", cause,
                           "; check the path and its permissions"));
}

// Devices such as /dev/zero seek too, but have no size and may never end.
bool Input::rewind() const { return size() > 0 && lseek(descriptor_, start_, SEEK_SET) >= 0; }

void Input::read_pieces(const std::function<void(std::string_view)>& take) {
  std::string piece(std::size_t{1} << 16, '\0');
  while (const std::size_t count = read(std::as_writable_bytes(std::span(piece))))
    take({piece.data(), count});
}

void read_pieces(const std::string& path, const std::function<void(std::string_view)>& take) {
  Input(path).read_pieces(take);
}

StoredObject read_stored(const std::string& path) {
  if (path == kStandardStream) return StoredObject::from_stream(std::cin, input_name(path));
  try {
    return StoredObject::from_file(path);
  } catch (const FormatError&) {
    refuse_if_raw(path);
    throw;
  }
}

bool is_standard_output(const std::string& path) {
  return descriptor_behind(path, STDOUT_FILENO) == STDOUT_FILENO;
}

bool is_terminal_output(const std::string& path) {
  return is_standard_output(path) && isatty(STDOUT_FILENO) != 0;
}

void require_one_standard_input(const Arguments& arguments) {
  std::vector<std::string> readers;
  for (const char* flag : kInputs)
    if (descriptor_behind(arguments.text(flag), STDIN_FILENO) == STDIN_FILENO)
      readers.emplace_back(flag);
  if (readers.size() > 1)
    throw UsageError(
        concat(join(readers, " and "), " cannot share standard input; give '-' for one only"));
}

void require_other_file(const std::string& output, const std::string& input) {
  const auto written = file_identity(output, STDOUT_FILENO);
  if (written && written == file_identity(input, STDIN_FILENO))
    throw UsageError(concat(
        "writing ", output == kStandardStream ? "standard output" : quote(output),
        " would destroy ",
        input == kStandardStream ? "the file on standard input" : "the input " + quote(input),
        "; send the output to another file"));
}

void require_other_file(const std::string& output, const Arguments& arguments) {
  for (const char* flag : kInputs) require_other_file(output, arguments.text(flag));
}

FileForm chosen_form(const Arguments& arguments, std::string_view flag, const std::string& path) {
  const bool terminal = is_terminal_output(path);
  if (terminal && !arguments.has(flag)) return FileForm::text;
  const auto form = arguments.choice<FileForm>(
      flag, {{"binary", FileForm::binary}, {"text", FileForm::text}, {"json", FileForm::json}});
  if (terminal && form == FileForm::binary)
    throw UsageError(concat(flag, " binary would garble the terminal; give --out FILE"));
  return form;
}

Output::Output(const std::string& path, OutputOptions options) {
  if (!is_standard_output(path)) file_.emplace(path, options);
}

void Output::write(std::span<const std::byte> bytes) {
  if (file_) return file_->write(bytes);
  print(as_text(bytes));
}

void Output::commit() {
  if (file_) file_->commit();
}

}  // namespace postern::cli
