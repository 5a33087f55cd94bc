#pragma once

#include <string>
#include <string_view>

namespace postern::detail {

// The encoding that a file's byte-order mark names. Without a mark, bytes pass as they are, which
// suits UTF-8 and a spreadsheet's code page alike, since labels are ASCII.
class Encoding {
 public:
  Encoding() = default;
  // From the start of a file. Throws FormatError if that is not text.
  Encoding(std::string_view bytes, std::string_view name);

  std::string_view mark() const noexcept { return mark_; }
  // Of bytes after the mark. Leaves out half a letter at the end.
  std::string decode(std::string_view bytes, std::string_view name) const;
  std::string encode(std::string_view text) const;

 private:
  bool is_utf16() const noexcept { return mark_.size() == 2; }

  std::string_view mark_;
};

}  // namespace postern::detail
