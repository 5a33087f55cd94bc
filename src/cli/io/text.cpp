#include "io/text.hpp"

#include <filesystem>

#include "io/streams.hpp"
#include "postern/support/detail/bit_stream.hpp"

namespace postern::cli {

std::string read_text(const std::string& path) {
  constexpr std::size_t kMaxBytes = std::size_t{1} << 30;
  const std::string name = input_name(path);
  const auto require_size = [&](std::uintmax_t bytes) {
    if (bytes > kMaxBytes)
      throw FormatError(concat(name, " is past the limit of 1 GiB; split it into smaller files"));
  };
  const auto refuse_as_binary = [&] {
    throw FormatError(concat(name, " is not text, or is UTF-16 without a byte-order mark; ",
                             "save it as plain text in UTF-8"));
  };
  ByteVector bytes;
  std::error_code not_regular;
  if (const auto size = std::filesystem::file_size(path, not_regular); !not_regular) {
    require_size(size);
    bytes.reserve(size);
  }
  read_pieces(path, [&](std::string_view piece) {
    // UTF-16 has at most two zeros in a row. This spares reading all of a film or of /dev/zero.
    if (bytes.empty() && piece.find(std::string(3, '\0')) != piece.npos) refuse_as_binary();
    require_size(bytes.size() + piece.size());
    detail::append(bytes, detail::bytes_of(piece));
  });
  bytes = detail::decode_text(std::move(bytes), name);
  if (as_text(bytes).find('\0') != std::string_view::npos) refuse_as_binary();
  return std::string(as_text(bytes));
}

}  // namespace postern::cli
