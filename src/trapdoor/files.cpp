#include "postern/trapdoor/files.hpp"

#include "postern/trapdoor/linear_map.hpp"

namespace postern::detail {
namespace {

Matrix<> uniform_block(const PublicMatrix& matrix) {
  return {matrix.ring(),
          matrix.first_columns(kInternal, matrix.params().trapdoor_rows())->rest().left()};
}

constexpr std::size_t kMaxStoredColumns = std::size_t{1} << 32;

void require_digest(FieldReader& in, const PublicMatrix& matrix, std::string_view contents) {
  Digest digest;
  in.bytes("public_digest", digest);
  if (digest != matrix.digest(kInternal))
    throw_damaged(concat("its ", contents, " does not match the digest of its public key"));
}

void write_whole_matrix(FieldWriter& out, const PublicMatrix& matrix) {
  Codec<TrapdoorParams>::write(out, matrix.params());
  out.number("columns", matrix.cols());
  write_residues(out, "matrix", matrix.matrix());
}

PublicMatrix read_whole_matrix(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  const std::size_t columns = in.number_in("columns", 1, kMaxStoredColumns);
  return {kInternal, params, read_residues(in, "matrix", params.ring(), params.rank(), columns)};
}

}  // namespace

void Codec<TrapdoorParams>::write(FieldWriter& out, const TrapdoorParams& params) {
  out.begin_group("parameters");
  write_ring(out, params.ring());
  write_integer(out, "base", params.gadget().base());
  out.number("rank", params.rank());
  out.number("dropped_digits", params.dropped_digits());
  out.number("statistical", params.construction() == Construction::statistical ? 1 : 0);
  out.number("trapdoor_rows", params.trapdoor_rows());
  out.real("trapdoor_stddev", params.trapdoor_stddev().value());
  out.real("trapdoor_cap", params.trapdoor_cap());
  out.real("stddev", params.stddev().value());
  write_integer(out, "squared_norm_bound", params.squared_norm_bound());
  out.end();
}

TrapdoorParams Codec<TrapdoorParams>::read(FieldReader& in, std::string_view /*scheme*/) {
  in.begin_group("parameters");
  RingSpec ring = read_ring_spec(in);
  // Braces evaluate in order.
  const TrapdoorSpec spec{.degree = ring.degree,
                          .moduli = std::move(ring.moduli),
                          .base = read_integer(in, "base"),
                          .rank = in.number("rank"),
                          .dropped_digits = in.number("dropped_digits"),
                          .construction = in.number_in("statistical", 0, 1) == 1
                                              ? Construction::statistical
                                              : Construction::computational};
  const DecidedWidths widths{.trapdoor_rows = in.number("trapdoor_rows"),
                             .trapdoor_stddev = Stddev(in.real("trapdoor_stddev")),
                             .trapdoor_cap = in.real("trapdoor_cap"),
                             .stddev = Stddev(in.real("stddev")),
                             .squared_norm_bound = read_integer(in, "squared_norm_bound")};
  in.end();
  return {kInternal, spec, widths};
}

// JSON has no checksum, and tools that round to doubles change large residues silently. There the
// digest stands in for one, and whoever writes a matrix by hand leaves it out.
void write_seeded_matrix(FieldWriter& out, const PublicMatrix& matrix) {
  Codec<TrapdoorParams>::write(out, matrix.params());
  out.bytes("seed", matrix.seed(kInternal).value());
  if (out.is_json()) {
    out.bytes("public_digest", matrix.digest(kInternal));
    write_residues(out, "uniform", uniform_block(matrix));
  }
  write_residues(out, "block", matrix.block(kInternal));
}

PublicMatrix read_seeded_matrix(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  const std::size_t rank = params.rank();
  Seed seed;
  in.bytes("seed", seed);
  const Matrix<> block = read_residues(in, "block", params.ring(), rank, params.trapdoor_cols());
  PublicMatrix matrix(kInternal, params, seed, block);
  if (in.has_optional("public_digest")) require_digest(in, matrix, "matrix");
  if (in.has_optional("uniform") &&
      read_residues(in, "uniform", params.ring(), rank, params.trapdoor_rows() - rank) !=
          uniform_block(matrix))
    throw_damaged("field 'uniform' is not what its seed expands to");
  return matrix;
}

void write_seeded_trapdoor(FieldWriter& out, const Trapdoor& trapdoor) {
  Codec<TrapdoorParams>::write(out, trapdoor.params());
  out.bytes("seed", trapdoor.public_matrix().seed(kInternal).value());
  write_shorts(out, "trapdoor", trapdoor.reveal());
  out.bytes("public_digest", trapdoor.public_matrix().digest(kInternal));
}

Trapdoor read_seeded_trapdoor(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  Seed seed;
  in.bytes("seed", seed);
  const Shape shape{params.trapdoor_rows(), params.trapdoor_cols(), params.ring().degree()};
  Trapdoor trapdoor = rebuild_trapdoor(params, seed, read_shorts(in, "trapdoor", shape));
  require_digest(in, trapdoor.public_matrix(), "trapdoor");
  return trapdoor;
}

void Codec<PublicMatrix>::write(FieldWriter& out, const PublicMatrix& matrix) {
  out.number("seeded", matrix.seed(kInternal) ? 1 : 0);
  matrix.seed(kInternal) ? write_seeded_matrix(out, matrix) : write_whole_matrix(out, matrix);
}

PublicMatrix Codec<PublicMatrix>::read(FieldReader& in, std::string_view scheme) {
  return in.number_in("seeded", 0, 1) == 1 ? read_seeded_matrix(in, scheme)
                                           : read_whole_matrix(in, scheme);
}

void Codec<Trapdoor>::write(FieldWriter& out, const Trapdoor& trapdoor) {
  const PublicMatrix& matrix = trapdoor.public_matrix();
  out.number("seeded", matrix.seed(kInternal) ? 1 : 0);
  if (matrix.seed(kInternal)) return write_seeded_trapdoor(out, trapdoor);
  write_whole_matrix(out, matrix);
  write_residues(out, "tag", trapdoor.tag());
  out.real("cap", trapdoor.cap());
  out.real("preimage_stddev", trapdoor.stddev().value());
  out.number("rows", trapdoor.reveal().rows());
  write_shorts(out, "trapdoor", trapdoor.reveal());
}

Trapdoor Codec<Trapdoor>::read(FieldReader& in, std::string_view scheme) {
  if (in.number_in("seeded", 0, 1) == 1) return read_seeded_trapdoor(in, scheme);
  const PublicMatrix matrix = read_whole_matrix(in, scheme);
  const Matrix<> tag = read_residues(in, "tag", matrix.ring(), matrix.rows(), matrix.rows());
  const double cap = in.real("cap");
  const Stddev stddev(in.real("preimage_stddev"));
  const Shape shape{in.number_in("rows", 1, matrix.cols()), matrix.params().trapdoor_cols(),
                    matrix.ring().degree()};
  return rebuild_trapdoor(matrix, read_shorts(in, "trapdoor", shape), cap, stddev, tag);
}

}  // namespace postern::detail
