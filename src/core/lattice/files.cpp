#include "postern/lattice/files.hpp"

#include "postern/lattice/detail/ring_tables.hpp"

namespace postern::detail {
namespace {

Dimensions dimensions_of(const Shape& shape) {
  require_entries(shape);
  return {shape.rows, shape.cols, shape.degree};
}

void write_size(FieldWriter& out, const Shape& shape) {
  out.number("rows", shape.rows);
  out.number("columns", shape.cols);
}

Shape read_size(FieldReader& in, std::size_t degree) {
  const std::size_t rows = in.number_in("rows", 1, kMaxStoredRows);
  return {rows, in.number_in("columns", 1, kMaxStoredRows), degree};
}

Grid to_grid(const LimbBuffer& values, const Shape& shape, std::size_t limbs) {
  Grid grid(shape, limbs);
  assign(grid.all(), values.span());
  return grid;
}

void require_reduced(ConstLimbSpan values, const Arithmetic& modulo, std::string_view name) {
  const Limbs& modulus = modulo.modulus_limbs();
  std::int64_t all_below = -1;
  for (std::size_t i = 0; i < values.size; ++i) {
    std::int64_t borrow = 0;  // Of the value less the modulus.
    for (std::size_t limb = 0; limb < values.limbs; ++limb)
      borrow = (values.limb(limb)[i] - modulus[limb] + borrow) >> 63;
    all_below &= borrow;
  }
  if (all_below == 0)
    throw_damaged(concat("field ", detail::quote(name), " holds a residue that is not under the ",
                         "modulus ", modulo.modulus()));
}

}  // namespace

std::size_t residue_bits(const Ring& ring) {
  std::size_t bits = 0;
  for (const Integer& modulus : ring.moduli()) bits += (modulus - 1).bit_length();
  return bits;
}

void write_integer(FieldWriter& out, std::string_view name, const Integer& natural) {
  out.natural(name, natural.to_string());
}

Integer read_integer(FieldReader& in, std::string_view name) {
  return Integer::parse(in.natural(name));
}

void write_ring(FieldWriter& out, const Ring& ring) {
  out.number("n", ring.degree());
  out.begin_list("moduli", ring.moduli().size());
  for (const Integer& modulus : ring.moduli()) write_integer(out, {}, modulus);
  out.end();
}

RingSpec read_ring_spec(FieldReader& in) {
  RingSpec spec{.degree = in.number("n")};
  spec.moduli.resize(in.begin_list("moduli", kMaxModuli));
  for (Integer& modulus : spec.moduli) modulus = read_integer(in, {});
  in.end();
  return spec;
}

void write_residues(FieldWriter& out, std::string_view name, const Matrix<>& matrix) {
  const RingTables& tables = tables_of(matrix.ring());
  const Dimensions dimensions = dimensions_of(grid_of(matrix).shape());
  if (out.is_json()) {
    const Grid whole = join_residues(matrix.ring(), grid_of(matrix));
    out.residues(name, dimensions, tables.whole().bits(), whole.all());
    return;
  }
  for (const Factor& factor : tables.factors())
    out.residues(name, dimensions, factor.arithmetic().bits(), factor.part(grid_of(matrix).all()));
}

Matrix<> read_residues(FieldReader& in, std::string_view name, const Ring& ring, std::size_t rows,
                       std::size_t cols) {
  const RingTables& tables = tables_of(ring);
  const Shape shape{rows, cols, ring.degree()};
  if (in.is_json()) {
    const Arithmetic& modulo = tables.whole();
    const Grid whole =
        to_grid(in.residues(name, dimensions_of(shape), modulo.bits()), shape, modulo.limbs());
    require_reduced(whole.all(), modulo, name);
    return {ring, reduce_integers(ring, {whole.all(), shape, ring.modulus()})};
  }
  std::vector<LimbBuffer> blocks;  // All are read before the matrix is allocated.
  for (const Factor& factor : tables.factors())
    blocks.push_back(in.residues(name, dimensions_of(shape), factor.arithmetic().bits()));
  Grid grid(shape, tables.limbs());
  for (std::size_t i = 0; const Factor& factor : tables.factors()) {
    const LimbBuffer block = std::move(blocks[i++]);  // Freed as the matrix fills.
    assign(factor.part(grid.all()), block.span());
    require_reduced(factor.part(grid.all()), factor.arithmetic(), name);
  }
  return {ring, std::move(grid)};
}

void write_shorts(FieldWriter& out, std::string_view name, const ShortMatrix& matrix) {
  out.shorts(name, dimensions_of(grid_of(matrix).shape()), grid_of(matrix).all());
}

ShortMatrix read_shorts(FieldReader& in, std::string_view name, const Shape& shape) {
  const LimbBuffer values = in.shorts(name, dimensions_of(shape));
  return ShortMatrix(to_grid(values, shape, values.limbs()));
}

Poly<> read_poly(FieldReader& in, const Ring& ring) {
  return Poly<>(read_residues(in, "coefficients", ring, 1, 1));
}

Matrix<> read_matrix(FieldReader& in, const Ring& ring) {
  const Shape shape = read_size(in, ring.degree());
  return read_residues(in, "coefficients", ring, shape.rows, shape.cols);
}

void Codec<Poly<>>::write(FieldWriter& out, const Poly<>& poly) {
  write_ring(out, poly.ring());
  write_residues(out, "coefficients", poly);
}

Poly<> Codec<Poly<>>::read(FieldReader& in, std::string_view /*scheme*/) {
  return read_poly(in, Ring(read_ring_spec(in)));
}

void Codec<Matrix<>>::write(FieldWriter& out, const Matrix<>& matrix) {
  write_ring(out, matrix.ring());
  write_size(out, grid_of(matrix).shape());
  write_residues(out, "coefficients", matrix);
}

Matrix<> Codec<Matrix<>>::read(FieldReader& in, std::string_view /*scheme*/) {
  return read_matrix(in, Ring(read_ring_spec(in)));  // Its tables wait until they are used.
}

void Codec<ShortMatrix>::write(FieldWriter& out, const ShortMatrix& matrix) {
  out.number("n", matrix.degree());
  write_size(out, grid_of(matrix).shape());
  write_shorts(out, "coefficients", matrix);
}

ShortMatrix Codec<ShortMatrix>::read(FieldReader& in, std::string_view /*scheme*/) {
  const std::size_t degree = in.number("n");
  require_degree(degree);
  return read_shorts(in, "coefficients", read_size(in, degree));
}

}  // namespace postern::detail
