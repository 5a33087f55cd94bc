// Makes TrapdoorParams, PublicMatrix and Trapdoor storable.
#pragma once

#include <string>
#include <string_view>

#include "postern/lattice/files.hpp"
#include "postern/trapdoor/trapdoor.hpp"

namespace postern::detail {

// The scheme that a file gives. Readers hold it against the contents, so parameters keep the name
// that they were first stored with: a set that is named later is still stored as "gpv".
std::string stored_name(const TrapdoorParams& params);

inline constexpr std::string_view kTrapdoorSchemes = "gpv/ntru/falcon";  // How those names start.

// These throw ParameterError, before the work, for what could be made but not stored: a generated
// key pair, and a trapdoor of that many columns delegated by a parent of that width.
void require_storable_keys(const TrapdoorParams& params);
void require_storable_child(const TrapdoorParams& params, std::size_t cols, Stddev parent_width);

// For the keys of schemes, which hold what generate_trapdoor made.
void write_key_matrix(FieldWriter& out, const PublicMatrix& matrix);
PublicMatrix read_key_matrix(FieldReader& in, std::string_view scheme);
void write_key_trapdoor(FieldWriter& out, const Trapdoor& trapdoor);
Trapdoor read_key_trapdoor(FieldReader& in, std::string_view scheme);

template <>
struct Codec<TrapdoorParams> {
  static constexpr std::string_view kKind = "parameters";
  static constexpr std::string_view kFamily = kTrapdoorSchemes;
  static constexpr bool kSecret = false;
  static std::string scheme(const TrapdoorParams& params) { return stored_name(params); }
  static void write(FieldWriter& out, const TrapdoorParams& params);
  static TrapdoorParams read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<PublicMatrix> {
  static constexpr std::string_view kKind = "public-matrix";
  static constexpr bool kSecret = false;
  static std::string scheme(const PublicMatrix& matrix) { return stored_name(matrix.params()); }
  static void write(FieldWriter& out, const PublicMatrix& matrix);
  static PublicMatrix read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<Trapdoor> {
  static constexpr std::string_view kKind = "trapdoor";
  static constexpr bool kSecret = true;
  static std::string scheme(const Trapdoor& trapdoor) { return stored_name(trapdoor.params()); }
  static void write(FieldWriter& out, const Trapdoor& trapdoor);
  static Trapdoor read(FieldReader& in, std::string_view scheme);
};

}  // namespace postern::detail
