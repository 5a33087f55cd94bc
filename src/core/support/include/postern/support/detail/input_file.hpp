#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <system_error>

#include "postern/support/error.hpp"

namespace postern::detail {

// Read with no buffer, which would keep secret bytes unwiped. Every failure is a SystemError.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path)
      : path_(path), file_(std::fopen(path.c_str(), "rbe")) {
    if (!file_) fail();
    std::setvbuf(file_.get(), nullptr, _IONBF, 0);
  }

  // Fills all of `out` unless the file ends, and returns how much.
  std::size_t read(std::span<std::byte> out) const {
    const std::size_t count = std::fread(out.data(), 1, out.size(), file_.get());
    if (std::ferror(file_.get()) != 0) fail();
    return count;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  [[noreturn]] void fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw SystemError(concat("cannot read ", quote(path_.native()), ": ", cause,
                             "; check the path and its permissions"));
  }

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace postern::detail
