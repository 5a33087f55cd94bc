#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "postern/lattice/files.hpp"
#include "postern/lattice/poly.hpp"
#include "postern/support/bytes.hpp"
#include "postern/support/detail/internal.hpp"
#include "postern/support/detail/object_digest.hpp"
#include "postern/support/hash.hpp"

namespace postern {

/// SHAKE256 of a purpose and a list of fields: bytes, text, or integers as eight little-endian
/// bytes. A field's type is not hashed, so an integer equals its eight bytes as text: under one
/// purpose, keep to one type at each position. No purpose gives an input that postern uses itself.
///
/// A field may also be a matrix, a key, or anything else that can be saved. It enters as a digest
/// of its kind and its values, which later releases keep. A Poly, a PreparedMatrix and a
/// PublicMatrix enter as the Matrix that they equal.
///
/// Where the number of fields is known only at run time, give a function that takes the Xof and
/// adds them. It stands for the fields that it adds, in any call that takes fields.
class Xof {
 public:
  template <class... Fields>
  explicit Xof(std::string_view purpose, const Fields&... fields)
      : Xof(detail::Shake256::for_purpose("user")) {
    add(purpose, fields...);
  }

  /// Appends more fields.
  template <class... Fields>
  Xof& add(const Fields&... fields) {
    (add_field(fields), ...);
    return *this;
  }

  /// The start of the output. Every call reads from the first byte.
  void fill(std::span<std::byte> out) const { hash_.squeeze(out); }
  ByteVector bytes(std::size_t count) const;

  /// @cond Internal
  explicit Xof(detail::Shake256 hash) : hash_(std::move(hash)) {}
  const detail::Shake256& hash(detail::Internal) const noexcept { return hash_; }
  /// @endcond

 private:
  void add_field(Bytes bytes) { hash_.field(bytes.span()); }
  template <std::integral T>
    requires(sizeof(T) <= sizeof(std::uint64_t))
  void add_field(T number) {
    hash_.field(static_cast<std::uint64_t>(number));
  }
  void add_field(const std::invocable<Xof&> auto& add_fields) { add_fields(*this); }
  void add_field(const Matrix<>& matrix) { hash_.field(detail::object_digest(matrix).bytes); }
  template <Storable T>
    requires(!detail::InForm<T, Form::coeff> && !std::convertible_to<const T&, Bytes>)
  void add_field(const T& object) {
    hash_.field(detail::object_digest(object).bytes);
  }
  void add_field(const std::same_as<Integer> auto&) = delete;  // Hash its to_string() instead.
  void add_field(const Matrix<Form::ntt>&) = delete;  // An NTT form is not hashed: call to_coeff.

  detail::Shake256 hash_;
};

/// Uniform entries, within 2^-128 for each coefficient. An entry depends on its position, not on
/// the shape. The time depends on the ring and the shape alone, so the fields may be secret.
Matrix<> hash_to_ring(const Ring& ring, std::size_t rows, std::size_t cols, const Xof& xof);
inline Poly<> hash_to_ring(const Ring& ring, const Xof& xof) {
  return Poly<>(hash_to_ring(ring, 1, 1, xof));
}

namespace detail {

// The library's own uses. Their purposes stand where a caller's Xof has "user".
template <class... Fields>
Xof library_xof(std::string_view purpose, const Fields&... fields) {
  Xof xof(Shake256::for_purpose(purpose));
  xof.add(fields...);
  return xof;
}

// SHA-256 of each 256 KiB of the limbs, as little-endian words, so that threads can share it.
// Stored keys and signatures rest on it, so it must outlive any change in how limbs are held.
ByteVector limb_digests(const Grid& grid);
inline ByteVector residue_digests(const Matrix<>& matrix) { return limb_digests(grid_of(matrix)); }

}  // namespace detail
}  // namespace postern
