// How each type is stored as a field of a program's own struct. A StoredField<T> has:
//   kHoldsKey   whether it makes the struct's files secret, whatever the struct says
//   kDepth      the groups and lists that it nests, apart from the library's own
//   layout()    its type as text. Files keep a digest of this, so it never changes
//   write(out, name, value) and read(from, name)
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "postern/lattice/files.hpp"
#include "postern/lattice/prepared_matrix.hpp"
#include "postern/math/stddev.hpp"

namespace postern::detail {

// One pass over a struct's fields. Matrices of one ring come to share its tables.
class StructReader {
 public:
  explicit StructReader(FieldReader& reader) : in(reader) { in.allow_deferring = false; }

  Ring ring(std::string_view name);
  Poly<> poly(std::string_view name);
  Matrix<> matrix(std::string_view name);
  Integer integer(std::string_view name, const Integer& least, const Integer& most);
  std::string text(std::string_view name);
  std::string scheme();  // Of one of the library's objects.

  FieldReader& in;

 private:
  Ring shared_ring();
  std::vector<Ring> recent_;
};

// These throw ParameterError for what could not be read back.
void write_field(FieldWriter& out, std::string_view name, const Integer& value);
void write_field(FieldWriter& out, std::string_view name, double value);
void write_field(FieldWriter& out, std::string_view name, const std::string& value);

template <class T>
struct StoredField {
  static_assert(sizeof(T) == 0,
                "a stored struct cannot hold this type; docs/formats.md lists those that it can");
};

struct PlainField {
  static constexpr bool kHoldsKey = false;
  static constexpr std::size_t kDepth = 0;
};

// All integer types have one form, so a file moves between machines on which their sizes differ.
template <>
struct StoredField<Integer> : PlainField {
  static std::string layout() { return "integer"; }
  static void write(FieldWriter& out, std::string_view name, const Integer& value) {
    write_field(out, name, value);
  }
  static Integer read(StructReader& from, std::string_view name) {
    const Integer most = (Integer(1) << kMaxStoredIntegerBits) - 1;
    return from.integer(name, -most, most);
  }
};

template <std::integral T>
  requires std::convertible_to<T, Integer>
struct StoredField<T> : StoredField<Integer> {
  static T read(StructReader& from, std::string_view name) {
    using Limits = std::numeric_limits<T>;
    return narrowed<T>(from.integer(name, Limits::min(), Limits::max()));
  }
};

template <>
struct StoredField<double> : PlainField {
  static std::string layout() { return "real"; }
  static void write(FieldWriter& out, std::string_view name, double value) {
    write_field(out, name, value);
  }
  static double read(StructReader& from, std::string_view name) { return from.in.real(name); }
};

template <>
struct StoredField<Stddev> : StoredField<double> {
  static void write(FieldWriter& out, std::string_view name, Stddev value) {
    out.real(name, value.value());
  }
  static Stddev read(StructReader& from, std::string_view name) {
    return Stddev(from.in.real(name));
  }
};

template <>
struct StoredField<std::string> : PlainField {
  static std::string layout() { return "text"; }
  static void write(FieldWriter& out, std::string_view name, const std::string& value) {
    write_field(out, name, value);
  }
  static std::string read(StructReader& from, std::string_view name) { return from.text(name); }
};

template <class Allocator>
struct StoredField<std::vector<std::byte, Allocator>> : PlainField {
  static std::string layout() { return "bytes"; }
  static void write(FieldWriter& out, std::string_view name, std::span<const std::byte> value) {
    out.counted_bytes(name, value);
  }
  static std::vector<std::byte, Allocator> read(StructReader& from, std::string_view name) {
    const ByteVector bytes = from.in.counted_bytes(name);
    return {bytes.begin(), bytes.end()};
  }
};

template <std::size_t Size>
  requires(Size > 0)
struct StoredField<std::array<std::byte, Size>> : PlainField {
  static std::string layout() { return concat(Size, " bytes"); }
  static void write(FieldWriter& out, std::string_view name, std::span<const std::byte> value) {
    out.bytes(name, value);
  }
  static std::array<std::byte, Size> read(StructReader& from, std::string_view name) {
    std::array<std::byte, Size> bytes{};
    from.in.bytes(name, bytes);
    return bytes;
  }
};

template <class Item>
struct ListField {
  static constexpr bool kHoldsKey = StoredField<Item>::kHoldsKey;
  static constexpr std::size_t kDepth = 1 + StoredField<Item>::kDepth;
};

template <class Item, class Allocator>
struct StoredField<std::vector<Item, Allocator>> : ListField<Item> {
  using List = std::vector<Item, Allocator>;

  static std::string layout() { return concat("list of ", StoredField<Item>::layout()); }
  static void write(FieldWriter& out, std::string_view name, const List& items) {
    out.begin_list(name, items.size());
    for (const auto& item : items) StoredField<Item>::write(out, {}, item);
    out.end();
  }
  // The length is only a claim, so memory grows no faster than items arrive.
  static List read(StructReader& from, std::string_view name) {
    List items;
    for (std::size_t left = from.in.begin_list(name, SIZE_MAX); left != 0; --left)
      items.push_back(StoredField<Item>::read(from, {}));
    from.in.end();
    return items;
  }
};

template <class Item>
struct StoredField<std::optional<Item>> : ListField<Item> {
  static std::string layout() { return concat("optional ", StoredField<Item>::layout()); }
  static void write(FieldWriter& out, std::string_view name, const std::optional<Item>& item) {
    out.begin_list(name, item ? 1 : 0);
    if (item) StoredField<Item>::write(out, {}, *item);
    out.end();
  }
  static std::optional<Item> read(StructReader& from, std::string_view name) {
    std::optional<Item> item;
    if (from.in.begin_list(name, 1) == 1) item.emplace(StoredField<Item>::read(from, {}));
    from.in.end();
    return item;
  }
};

template <>
struct StoredField<Ring> : PlainField {
  static std::string layout() { return "ring"; }
  static void write(FieldWriter& out, std::string_view name, const Ring& ring) {
    out.begin_group(name);
    write_ring(out, ring);
    out.end();
  }
  static Ring read(StructReader& from, std::string_view name) { return from.ring(name); }
};

// A signature is a ShortMatrix too, so one of those makes no struct secret.
template <class T>
struct MatrixField : PlainField {
  static std::string layout() { return std::string(Codec<T>::kKind); }
  static void write(FieldWriter& out, std::string_view name, const T& matrix) {
    out.begin_group(name);
    Codec<T>::write(out, matrix);
    out.end();
  }
};

template <>
struct StoredField<Poly<>> : MatrixField<Poly<>> {
  static Poly<> read(StructReader& from, std::string_view name) { return from.poly(name); }
};

template <>
struct StoredField<Matrix<>> : MatrixField<Matrix<>> {
  static Matrix<> read(StructReader& from, std::string_view name) { return from.matrix(name); }
};

template <>
struct StoredField<PreparedMatrix> : MatrixField<Matrix<>> {
  static PreparedMatrix read(StructReader& from, std::string_view name) {
    return PreparedMatrix(from.matrix(name));
  }
};

template <>
struct StoredField<ShortMatrix> : MatrixField<ShortMatrix> {
  static ShortMatrix read(StructReader& from, std::string_view name) {
    from.in.begin_group(name);
    ShortMatrix matrix = Codec<ShortMatrix>::read(from.in, {});
    from.in.end();
    return matrix;
  }
};

// Any other object of the library's, with the scheme that its own file would give.
template <class T>
  requires(!requires { T::postern_info(); }) && Storable<T>
struct StoredField<T> : PlainField {
  static constexpr bool kHoldsKey = Codec<T>::kSecret;

  static std::string layout() { return std::string(Codec<T>::kKind); }
  static void write(FieldWriter& out, std::string_view name, const T& object) {
    out.begin_group(name);
    out.text("scheme", Codec<T>::scheme(object));
    Codec<T>::write(out, object);
    out.end();
  }
  static T read(StructReader& from, std::string_view name) {
    from.in.begin_group(name);
    const std::string scheme = from.scheme();
    T object = Codec<T>::read(from.in, scheme);
    require_scheme(scheme, Codec<T>::scheme(object));
    from.in.end();
    return object;
  }
};

}  // namespace postern::detail
