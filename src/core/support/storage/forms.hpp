#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "postern/support/storage.hpp"

// The three forms of docs/formats.md. A FormatError from here lacks its subject, as in
// "is truncated: ...", and StoredObject supplies it.

namespace postern::detail {

using WriteFields = std::function<void(FieldWriter&)>;
using ReadFields = std::function<void(FieldReader&)>;

// The fields of a stored object, not yet interpreted.
class Contents {
 public:
  virtual ~Contents() = default;
  virtual void read(const ReadFields& read_fields) const = 0;
};

[[noreturn]] void throw_truncated(std::string_view cause);
void require_known_version(std::uint64_t version);
// Writers refuse, with a ParameterError, what readers would.
void require_storable(std::string_view name, ConstLimbSpan shorts);
void require_storable(std::string_view name, std::string_view text);

bool starts_like_binary(std::span<const std::byte> bytes) noexcept;
ByteVector write_binary(const FileInfo& info, const WriteFields& write_fields);
std::shared_ptr<const Contents> open_binary(ByteVector bytes, FileInfo& info);

bool has_begin_line(std::string_view text);
std::size_t text_form_bytes(std::string_view kind, std::size_t binary_bytes);
// In: the text takes under kMaxStoredBytes.
ByteVector binary_to_text(std::string_view kind, std::span<const std::byte> binary);
ByteVector text_to_binary(std::string_view text);

bool starts_like_json(std::string_view text);
ByteVector write_json(const FileInfo& info, const WriteFields& write_fields);
std::shared_ptr<const Contents> open_json(std::string_view text, FileInfo& info);

}  // namespace postern::detail
