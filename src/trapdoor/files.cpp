#include "postern/trapdoor/files.hpp"

#include <algorithm>
#include <cmath>

#include "postern/lattice/blocks.hpp"
#include "postern/support/storage.hpp"
#include "postern/trapdoor/detail/ntru.hpp"

namespace postern::detail {
namespace {

Matrix<> uniform_block(const PublicMatrix& matrix) {
  return matrix.col_range(matrix.rows(), matrix.params().trapdoor_rows() - matrix.rows());
}

// Loading factors T T*, at a cost that grows with the cube of the rows. So a trapdoor may be tall
// only as far as its file is long. 64 rows a column suit a statistical key of any base up to 2^64,
// and each row has `bits_beside` more bits in the columns of a matrix that is written out.
void require_few_rows(const Shape& trapdoor, std::size_t bits_beside = 0) {
  constexpr std::size_t kFreeWords = std::size_t{1} << 24;  // Of T T*.
  const std::size_t most = trapdoor.degree == 1 ? 32'768 : 1'024;
  const auto free = static_cast<std::size_t>(std::sqrt(kFreeWords / trapdoor.degree));
  const std::size_t limit = std::min(most, std::max(free, 64 * trapdoor.cols + 8 * bits_beside));
  if (trapdoor.rows > limit)
    throw ParameterError(concat("a trapdoor of ", trapdoor, " passes the limit of ", limit,
                                " rows for storing it; choose a smaller rank or ",
                                limit == most ? "modulus, or a larger base" : "base"));
}

std::size_t column_bits(const TrapdoorParams& params) {
  return params.rank() * (params.ring().modulus() - 1).bit_length();
}

// A Gaussian coefficient takes about two bits more than its width has.
double packed_bytes(const Shape& shape, Stddev stddev) {
  return static_cast<double>(shape.size()) * (std::max(std::log2(stddev.value()), 0.0) + 2.2) / 8;
}

double residue_bytes(const TrapdoorParams& params, std::size_t cols) {
  return static_cast<double>(column_bits(params) * cols * params.ring().degree()) / 8;
}

void require_file_limit(double bytes, std::string_view object) {
  if (bytes >= static_cast<double>(kMaxStoredBytes))
    throw ParameterError(concat(object, " would take ", bytes / (1 << 30),
                                " GiB, past the limit of ", kMaxStoredBytes >> 30,
                                " GiB for a stored object; choose a smaller ring or rank"));
}

// The seed expands to a column for each row of the trapdoor, so public keys have its limit too.
void write_seed(FieldWriter& out, const PublicMatrix& matrix) {
  require_few_rows(trapdoor_shape(matrix.params()));
  out.bytes("seed", matrix.seed(kInternal).value());
}

Seed read_seed(FieldReader& in, const TrapdoorParams& params) {
  require_few_rows(trapdoor_shape(params));
  Seed seed;
  in.bytes("seed", seed);
  return seed;
}

Trapdoor read_seed_and_t(FieldReader& in, const TrapdoorParams& params) {
  const Seed seed = read_seed(in, params);
  return rebuild_trapdoor(params, seed, read_shorts(in, "trapdoor", trapdoor_shape(params)));
}

Trapdoor read_ntru_secret(FieldReader& in, const TrapdoorParams& params) {
  const Shape shape{1, 1, params.ring().degree()};
  ShortMatrix f = read_shorts(in, "f", shape);
  ShortMatrix g = read_shorts(in, "g", shape);
  return rebuild_ntru_trapdoor(params, std::move(f), std::move(g), read_shorts(in, "big_f", shape));
}

void require_digest(FieldReader& in, const PublicMatrix& matrix, std::string_view contents) {
  Digest digest;
  in.bytes("public_digest", digest);
  if (digest != matrix.fingerprint())
    throw_damaged(concat("its ", contents, " does not match the digest of its public key"));
}

// JSON has no checksum, and tools that round to doubles change large residues silently. There the
// digest stands in for one, and whoever writes a matrix by hand leaves it out.
void write_optional_digest(FieldWriter& out, const PublicMatrix& matrix) {
  if (out.is_json()) out.bytes("public_digest", matrix.fingerprint());
}

PublicMatrix checked_if_it_has_digest(FieldReader& in, const PublicMatrix& matrix) {
  if (in.has_optional("public_digest")) require_digest(in, matrix, "matrix");
  return matrix;
}

void write_whole_matrix(FieldWriter& out, const PublicMatrix& matrix) {
  Codec<TrapdoorParams>::write(out, matrix.params());
  out.number("columns", matrix.cols());
  write_optional_digest(out, matrix);
  write_residues(out, "matrix", matrix.matrix());
}

PublicMatrix read_whole_matrix(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  if (is_ntru(params)) throw_damaged("field 'seeded' is 0, which no NTRU key has");
  const std::size_t columns = in.number_in("columns", 1, kMaxStoredRows);
  return checked_if_it_has_digest(
      in, {kInternal, params, read_residues(in, "matrix", params.ring(), params.rank(), columns)});
}

}  // namespace

void require_storable_keys(const TrapdoorParams& params) {
  if (is_ntru(params)) return;
  require_few_rows(trapdoor_shape(params));
  require_file_limit(residue_bytes(params, params.trapdoor_cols()), "the public key");
  require_file_limit(packed_bytes(trapdoor_shape(params), params.trapdoor_stddev()),
                     "the secret key");
}

void require_storable_child(const TrapdoorParams& params, std::size_t cols, Stddev parent_width) {
  const Shape shape{cols, params.trapdoor_cols(), params.ring().degree()};
  require_few_rows(shape, column_bits(params));
  require_file_limit(packed_bytes(shape, parent_width) + residue_bytes(params, cols),
                     "the delegated trapdoor");
}

void write_key_matrix(FieldWriter& out, const PublicMatrix& matrix) {
  const TrapdoorParams& params = matrix.params();
  Codec<TrapdoorParams>::write(out, params);
  if (!is_ntru(params)) write_seed(out, matrix);
  write_optional_digest(out, matrix);
  if (is_ntru(params)) return write_residues(out, "h", matrix.without(Identity{}));
  if (out.is_json()) write_residues(out, "uniform", uniform_block(matrix));
  write_residues(out, "block",
                 matrix.block(0, params.trapdoor_rows(), params.rank(), params.trapdoor_cols()));
}

PublicMatrix read_key_matrix(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  if (is_ntru(params))
    return checked_if_it_has_digest(
        in, ntru_matrix(params, read_residues(in, "h", params.ring(), 1, 1)));
  const Seed seed = read_seed(in, params);
  const std::size_t rank = params.rank();
  const Matrix<> block = read_residues(in, "block", params.ring(), rank, params.trapdoor_cols());
  PublicMatrix matrix = checked_if_it_has_digest(
      in, {kInternal, params, seed, beside(expand_seed(params, seed), block)});
  if (in.has_optional("uniform") &&
      read_residues(in, "uniform", params.ring(), rank, params.trapdoor_rows() - rank) !=
          uniform_block(matrix))
    throw_damaged("field 'uniform' is not what its seed expands to");
  return matrix;
}

void write_key_trapdoor(FieldWriter& out, const Trapdoor& trapdoor) {
  Codec<TrapdoorParams>::write(out, trapdoor.params());
  if (is_ntru(trapdoor.params())) {
    const auto [f, g, big_f] = ntru_secret_of(trapdoor);
    write_shorts(out, "f", f);
    write_shorts(out, "g", g);
    write_shorts(out, "big_f", big_f);
  } else {
    write_seed(out, trapdoor.public_matrix());
    write_shorts(out, "trapdoor", trapdoor.reveal());
  }
  out.bytes("public_digest", trapdoor.public_matrix().fingerprint());
}

Trapdoor read_key_trapdoor(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  Trapdoor trapdoor = is_ntru(params) ? read_ntru_secret(in, params) : read_seed_and_t(in, params);
  require_digest(in, trapdoor.public_matrix(), "trapdoor");
  return trapdoor;
}

void Codec<PublicMatrix>::write(FieldWriter& out, const PublicMatrix& matrix) {
  out.number("seeded", is_key_matrix(matrix) ? 1 : 0);
  is_key_matrix(matrix) ? write_key_matrix(out, matrix) : write_whole_matrix(out, matrix);
}

PublicMatrix Codec<PublicMatrix>::read(FieldReader& in, std::string_view scheme) {
  return in.number_in("seeded", 0, 1) == 1 ? read_key_matrix(in, scheme)
                                           : read_whole_matrix(in, scheme);
}

void Codec<Trapdoor>::write(FieldWriter& out, const Trapdoor& trapdoor) {
  const PublicMatrix& matrix = trapdoor.public_matrix();
  out.number("seeded", is_key_matrix(matrix) ? 1 : 0);
  if (is_key_matrix(matrix)) return write_key_trapdoor(out, trapdoor);
  const ShortMatrix& t_or_w = secret_of(trapdoor).w.top.matrix();
  require_few_rows(shape_of(t_or_w), column_bits(matrix.params()));
  write_whole_matrix(out, matrix);
  write_residues(out, "tag", trapdoor.tag());
  out.real("cap", trapdoor.cap());
  out.real("preimage_stddev", trapdoor.stddev().value());
  out.number("rows", t_or_w.rows());
  write_shorts(out, "trapdoor", t_or_w);
}

Trapdoor Codec<Trapdoor>::read(FieldReader& in, std::string_view scheme) {
  if (in.number_in("seeded", 0, 1) == 1) return read_key_trapdoor(in, scheme);
  const PublicMatrix matrix = read_whole_matrix(in, scheme);
  const Matrix<> tag = read_residues(in, "tag", matrix.ring(), matrix.rows(), matrix.rows());
  const double cap = in.real("cap");
  const Stddev stddev = trapdoor_width(in.real("preimage_stddev"));
  const Shape shape{in.number_in("rows", 1, matrix.cols()), matrix.params().trapdoor_cols(),
                    matrix.ring().degree()};
  require_few_rows(shape, column_bits(matrix.params()));
  return rebuild_trapdoor(matrix, read_shorts(in, "trapdoor", shape), cap, stddev, tag);
}

}  // namespace postern::detail
