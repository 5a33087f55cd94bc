#include "postern/support/storage.hpp"

#include <istream>
#include <system_error>

#include "postern/support/detail/bit_stream.hpp"
#include "postern/support/detail/input_file.hpp"
#include "postern/support/detail/text.hpp"
#include "storage/forms.hpp"
#include "storage/packing.hpp"

namespace postern {
namespace detail {
namespace {

// The form must show within this many bytes, so that a film or /dev/zero is refused at once.
constexpr std::size_t kHeadBytes = 1 << 20;

// The subject is the rest of the sentence that `naming` begins.
ByteVector to_utf8(ByteVector bytes) { return decode_text(std::move(bytes), "is damaged: it"); }

FileForm detect_form(std::span<const std::byte> bytes) {
  if (bytes.empty()) throw_truncated("it is empty");
  if (starts_like_binary(bytes)) return FileForm::binary;
  if (as_text(bytes).starts_with("\x89PSTENC"))
    throw FormatError("is the wrong kind of file: it holds encrypted data; decrypt it first");
  if (as_text(bytes).starts_with("\x89PSTKEY"))
    throw FormatError(
        "is the wrong kind of file: it is a store of issued keys; extract a key instead");
  const auto head = bytes.first(std::min(bytes.size(), kHeadBytes));
  const ByteVector text = to_utf8({head.begin(), head.end()});
  if (starts_like_json(as_text(text))) return FileForm::json;
  if (has_begin_line(as_text(text))) return FileForm::text;
  throw FormatError(
      "is not a postern file in binary, text or JSON form, or its start is damaged; check that it "
      "is the right file, and save text as UTF-8");
}

void require_within_limit(std::uint64_t bytes) {
  if (bytes >= kMaxStoredBytes)
    throw FormatError(concat("reaches the limit of ", kMaxStoredBytes >> 30,
                             " GiB for a stored object; check that it is the right file"));
}

detail::Buffer<std::int64_t> words_of(const detail::LimbBuffer& values, std::string_view name) {
  if (values.limbs() != 1)
    throw_damaged(concat("field ", detail::quote(name), " holds too large a value"));
  detail::Buffer<std::int64_t> words(values.size());
  std::copy_n(values.span().data, words.size(), words.data());
  return words;
}

// Such as "a gpv signature" or "an encryption-key".
std::string with_article(std::string_view scheme, std::string_view kind) {
  const std::string name = concat(scheme, scheme.empty() ? "" : " ", kind);
  return concat(name.find_first_of("aeio") == 0 ? "an " : "a ", name);
}

// `fill` returns how many bytes it gave, which is fewer than asked only at the end. `expected` is
// the length, if it is known.
ByteVector read_all(const std::function<std::size_t(std::span<std::byte>)>& fill,
                    std::size_t expected = 0) {
  require_within_limit(expected);
  ByteVector bytes;
  for (std::size_t wanted = 1 << 14;;) {
    const std::size_t done = bytes.size();
    bytes.resize(wanted);
    bytes.resize(done + fill(std::span(bytes).subspan(done)));
    if (bytes.size() < wanted) return bytes;
    if (wanted == kHeadBytes) detect_form(bytes);
    require_within_limit(wanted);
    wanted = wanted >= kHeadBytes && expected >= wanted
                 ? expected + 1
                 : std::min<std::size_t>(2 * wanted, kMaxStoredBytes);
  }
}

}  // namespace

void throw_damaged(std::string_view cause) {
  throw FormatError(concat("is damaged: ", cause, "; restore it from a good copy"));
}

void require_label(std::string_view role, std::string_view label) {
  if (!is_label(label))
    throw_damaged(concat("its ", role, " ", detail::quote(label), " is not a name of up to ",
                         kMaxLabelBytes, " lower-case letters, digits and hyphens"));
}

void require_scheme(std::string_view labelled, std::string_view of_contents) {
  if (labelled != of_contents)
    throw_damaged(concat("it is labelled ", labelled, " but its contents are ", of_contents));
}

void throw_truncated(std::string_view cause) {
  throw FormatError(concat("is truncated: ", cause, "; copy the whole of it again"));
}

void require_known_version(std::uint64_t version) {
  if (version == 0) throw_damaged("its format version is 0");
  if (version > kFormatVersion)
    throw FormatError(concat("has the newer format version ", version,
                             ", and this release reads version ", kFormatVersion,
                             "; upgrade postern"));
}

void require_storable(std::string_view name, ConstLimbSpan shorts) {
  if (shorts.limbs * kLimbBits >= kMaxStoredEntryBits && widest_bits(shorts) > kMaxStoredEntryBits)
    throw ParameterError(concat("cannot store ", name, " of ", widest_bits(shorts),
                                " bits; keep them to ", kMaxStoredEntryBits, " bits"));
}

void require_storable(std::string_view name, std::string_view text) {
  if (text.size() > kMaxStoredTextBytes)
    throw ParameterError(concat("cannot store ", text.size(), " bytes of ", name, "; keep it to ",
                                kMaxStoredTextBytes, " bytes"));
}

void FieldWriter::counted_bytes(std::string_view name, std::span<const std::byte> value) {
  if (!is_json()) number(name, value.size());
  bytes(name, value);
}

void FieldWriter::integer(std::string_view name, std::string_view decimal) {
  if (is_json()) return natural(name, decimal);
  const std::size_t negative = decimal.starts_with('-') ? 1 : 0;
  number(name, negative);
  natural(name, decimal.substr(negative));
}

Buffer<std::int64_t> FieldReader::word_residues(std::string_view name, std::size_t count,
                                                std::size_t bits) {
  return words_of(residues(name, {count}, bits), name);
}

Buffer<std::int64_t> FieldReader::word_shorts(std::string_view name, std::size_t count) {
  return words_of(shorts(name, {count}), name);
}

std::uint64_t FieldReader::number_in(std::string_view name, std::uint64_t least,
                                     std::uint64_t most) {
  const std::uint64_t value = number(name);
  if (value < least || value > most)
    throw_damaged(concat("field ", detail::quote(name), " gives ", value, ", outside the range ",
                         least, " to ", most));
  return value;
}

ByteVector encode(std::string_view kind, std::string_view scheme, FileForm form,
                  const WriteFields& write_fields) {
  const FileInfo info{.kind = std::string(kind), .scheme = std::string(scheme)};
  ByteVector bytes = (form == FileForm::json ? write_json : write_binary)(info, write_fields);
  const std::size_t size =
      form == FileForm::text ? text_form_bytes(kind, bytes.size()) : bytes.size();
  if (size >= kMaxStoredBytes)
    throw ParameterError(concat("this ", kind, " takes ", size, " bytes as ", to_string(form),
                                ", past the limit of ", kMaxStoredBytes >> 30,
                                " GiB; use the binary form, or store it in parts"));
  if (form == FileForm::text) return binary_to_text(kind, bytes);
  return bytes;
}

}  // namespace detail

std::string_view to_string(FileForm form) noexcept {
  if (form == FileForm::binary) return "binary";
  return form == FileForm::text ? "text" : "json";
}

StoredObject::StoredObject(ByteVector bytes, std::string name) : name_(std::move(name)) {
  detail::naming(name_, [&] {
    info_.bytes = bytes.size();
    info_.form = detail::detect_form(bytes);
    if (info_.form != FileForm::binary) bytes = detail::to_utf8(std::move(bytes));
    if (info_.form == FileForm::text) bytes = detail::text_to_binary(as_text(bytes));
    contents_ = info_.form == FileForm::json ? detail::open_json(as_text(bytes), info_)
                                             : detail::open_binary(std::move(bytes), info_);
    detail::require_label("kind", info_.kind);
    detail::require_label("scheme", info_.scheme);
  });
}

StoredObject StoredObject::from_file(const std::filesystem::path& path) {
  std::string name = detail::quote(path.native());
  const detail::InputFile file(path);
  ByteVector bytes = detail::naming(name, [&] {
    std::error_code not_regular;
    const auto size = std::filesystem::file_size(path, not_regular);
    const auto fill = [&](std::span<std::byte> out) { return file.read(out); };
    return detail::read_all(fill, not_regular ? 0 : size);
  });
  return {std::move(bytes), std::move(name)};
}

StoredObject StoredObject::from_stream(std::istream& stream, std::string name) {
  ByteVector bytes = detail::naming(name, [&] {
    return detail::read_all([&](std::span<std::byte> out) {
      stream.read(reinterpret_cast<char*>(out.data()), static_cast<std::streamsize>(out.size()));
      if (stream.bad())
        throw SystemError(detail::concat("cannot read ", name, "; check its source"));
      return static_cast<std::size_t>(stream.gcount());
    });
  });
  return {std::move(bytes), std::move(name)};
}

StoredObject StoredObject::from_bytes(Bytes bytes, std::string name) {
  const auto all = bytes.span();
  detail::naming(name, [&] { detail::require_within_limit(all.size()); });
  return {ByteVector(all.begin(), all.end()), std::move(name)};
}

bool StoredObject::announces(std::string_view kind, std::string_view family) const noexcept {
  const std::size_t slash = family.find('/');
  return (info_.kind == kind && info_.scheme.starts_with(family.substr(0, slash))) ||
         (slash != std::string_view::npos && announces(kind, family.substr(slash + 1)));
}

void StoredObject::decode(
    std::string_view kind, std::string_view family,
    const std::function<std::string(detail::FieldReader&)>& read_fields) const {
  if (!announces(kind, family))
    throw FormatError(detail::concat(name_, " is the wrong kind of file: it holds ",
                                     detail::with_article(info_.scheme, info_.kind), "; give ",
                                     detail::with_article(family, kind), " instead"));
  detail::naming(name_, [&] {
    contents_->read([&](detail::FieldReader& reader) {
      detail::require_scheme(info_.scheme, read_fields(reader));
    });
  });
}

}  // namespace postern
