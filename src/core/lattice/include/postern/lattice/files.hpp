// Makes Poly<>, Matrix<> and ShortMatrix storable. The NTT form is not, since its order may change.
#pragma once

#include <string>
#include <string_view>

#include "postern/lattice/poly.hpp"
#include "postern/support/storage.hpp"

namespace postern::detail {

inline constexpr std::size_t kMaxStoredRows = std::size_t{1} << 32;  // And columns.

// Of one coefficient, as files store it.
std::size_t residue_bits(const Ring& ring);

// The parts that the files of higher layers are made of. Matrices leave their shape to the caller.
void write_integer(FieldWriter& out, std::string_view name, const Integer& natural);
Integer read_integer(FieldReader& in, std::string_view name);
void write_ring(FieldWriter& out, const Ring& ring);
RingSpec read_ring_spec(FieldReader& in);
void write_residues(FieldWriter& out, std::string_view name, const Matrix<>& matrix);
Matrix<> read_residues(FieldReader& in, std::string_view name, const Ring& ring, std::size_t rows,
                       std::size_t cols);
void write_shorts(FieldWriter& out, std::string_view name, const ShortMatrix& matrix);
ShortMatrix read_shorts(FieldReader& in, std::string_view name, const Shape& shape);

// What follows the ring in these two kinds.
Poly<> read_poly(FieldReader& in, const Ring& ring);
Matrix<> read_matrix(FieldReader& in, const Ring& ring);

// Matrices belong to no scheme.
struct LatticeCodec {
  static constexpr bool kSecret = false;
  static std::string scheme(const auto& /*object*/) { return "lattice"; }
};

template <>
struct Codec<Poly<>> : LatticeCodec {
  static constexpr std::string_view kKind = "polynomial";
  static void write(FieldWriter& out, const Poly<>& poly);
  static Poly<> read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<Matrix<>> : LatticeCodec {
  static constexpr std::string_view kKind = "matrix";
  static void write(FieldWriter& out, const Matrix<>& matrix);
  static Matrix<> read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<ShortMatrix> : LatticeCodec {
  static constexpr std::string_view kKind = "short-matrix";
  static constexpr bool kSecret = true;  // In many schemes a preimage is somebody's key.
  static void write(FieldWriter& out, const ShortMatrix& matrix);
  static ShortMatrix read(FieldReader& in, std::string_view scheme);
};

}  // namespace postern::detail

/// @cond Internal
namespace postern {
template <detail::InForm<Form::ntt> T>
void save(const std::filesystem::path&, const T&,  // An NTT form is not stored: call to_coeff.
          SaveOptions = {}) = delete;
template <detail::InForm<Form::ntt> T>
void to_bytes(const T&, FileForm = {}) = delete;  // An NTT form is not stored: call to_coeff.
}  // namespace postern
/// @endcond
