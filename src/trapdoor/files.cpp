#include "postern/trapdoor/files.hpp"

#include "postern/lattice/ring_multiplier.hpp"

namespace postern::detail {
namespace {

Matrix<> uniform_block(const PublicMatrix& matrix) {
  return {matrix.ring(), matrix.uniform().left()};
}

std::size_t gadget_columns(const TrapdoorParams& params) {
  return params.columns() - 2 * params.rank();
}

void require_digest(FieldReader& in, const PublicMatrix& matrix, std::string_view contents) {
  Digest digest;
  in.bytes("public_digest", digest);
  if (digest != matrix.digest())
    throw_damaged(concat("its ", contents, " does not match the digest of its public key"));
}

}  // namespace

void Codec<TrapdoorParams>::write(FieldWriter& out, const TrapdoorParams& params) {
  out.begin_group("parameters");
  write_ring(out, params.ring());
  write_integer(out, "base", params.gadget().base());
  out.number("rank", params.rank());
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
                          .trapdoor_stddev = Stddev(in.real("trapdoor_stddev"))};
  const DecidedWidths widths{.trapdoor_cap = in.real("trapdoor_cap"),
                             .stddev = Stddev(in.real("stddev")),
                             .squared_norm_bound = read_integer(in, "squared_norm_bound")};
  in.end();
  return {spec, widths};
}

// JSON has no checksum, and tools that round to doubles change large residues silently. There the
// digest stands in for one, and whoever writes a matrix by hand leaves it out.
void Codec<PublicMatrix>::write(FieldWriter& out, const PublicMatrix& matrix) {
  Codec<TrapdoorParams>::write(out, matrix.params());
  out.bytes("seed", matrix.seed());
  if (out.is_json()) {
    out.bytes("public_digest", matrix.digest());
    write_residues(out, "uniform", uniform_block(matrix));
  }
  write_residues(out, "block", matrix.block());
}

PublicMatrix Codec<PublicMatrix>::read(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  const std::size_t rank = params.rank();
  Seed seed;
  in.bytes("seed", seed);
  PublicMatrix matrix(params, seed,
                      read_residues(in, "block", params.ring(), rank, gadget_columns(params)));
  if (in.has_optional("public_digest")) require_digest(in, matrix, "matrix");
  if (in.has_optional("uniform") &&
      read_residues(in, "uniform", params.ring(), rank, rank) != uniform_block(matrix))
    throw_damaged("field 'uniform' is not what its seed expands to");
  return matrix;
}

void Codec<Trapdoor>::write(FieldWriter& out, const Trapdoor& trapdoor) {
  Codec<TrapdoorParams>::write(out, trapdoor.params());
  out.bytes("seed", trapdoor.public_matrix().seed());
  write_shorts(out, "trapdoor", trapdoor.reveal());
  out.bytes("public_digest", trapdoor.public_matrix().digest());
}

Trapdoor Codec<Trapdoor>::read(FieldReader& in, std::string_view scheme) {
  const TrapdoorParams params = Codec<TrapdoorParams>::read(in, scheme);
  Seed seed;
  in.bytes("seed", seed);
  const Shape shape{2 * params.rank(), gadget_columns(params), params.ring().degree()};
  Trapdoor trapdoor = rebuild_trapdoor(params, seed, read_shorts(in, "trapdoor", shape));
  require_digest(in, trapdoor.public_matrix(), "trapdoor");
  return trapdoor;
}

}  // namespace postern::detail
