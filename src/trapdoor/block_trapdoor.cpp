// What block trapdoors refuse, the key of their random streams, and their files.
#include "postern/trapdoor/block_trapdoor.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "postern/support/detail/lazy.hpp"
#include "postern/support/error.hpp"
#include "postern/trapdoor/extension.hpp"

namespace postern {
namespace {

using detail::Codec;
using detail::concat;
using detail::FieldReader;
using detail::FieldWriter;
using detail::Internal;
using detail::kInternal;

// Checks block i of a list that will have `count`.
template <class Block>
void require_fitting(const std::vector<Block>& blocks, std::size_t i, std::size_t count) {
  const TrapdoorParams& params = blocks.front().params();
  detail::require_one_width(params, "blocks");
  if (blocks[i].params() != params)
    throw ParameterError(concat("block ", i, " has other parameters than block 0; ",
                                "make all the blocks from one TrapdoorParams"));
  if (count > kMaxRank / params.rank())
    throw ParameterError(concat(count, " blocks of rank ", params.rank(), " pass the limit of ",
                                kMaxRank, " rows; give at most ", kMaxRank / params.rank()));
}

// Returns the rows of all the blocks together.
template <class Block>
std::size_t checked_rows(const std::vector<Block>& blocks) {
  if (blocks.empty()) throw ParameterError("there are no blocks; give at least one");
  for (std::size_t i = 0; i < blocks.size(); ++i) require_fitting(blocks, i, blocks.size());
  return blocks.size() * blocks.front().params().rank();
}

bool starts_with_gadget(const Matrix<>& b, const Matrix<>& g) {
  if (b.cols() < g.cols()) return false;
  const Matrix<> start = b.col_range(0, g.cols());
  return start == g || start == -g;
}

// Tags, delegation and import all keep the first columns of a matrix. In a toy ring those repeat by
// chance, so there the whole matrix stands for the trapdoor.
std::string origin_of(const PublicMatrix& a) {
  const std::size_t cols = std::min(a.params().trapdoor_rows(), a.cols());
  const std::size_t random_bits = a.rows() * (cols - std::min(cols, a.rows())) * a.ring().degree() *
                                  (a.ring().modulus().bit_length() - 1);
  return std::string(
      as_text(detail::residue_digests(a.col_range(0, random_bits < 64 ? a.cols() : cols))));
}

// If A_i = A_j, then x_i - x_j is a preimage under A_i alone whenever B_i - B_j is short.
void require_independent(const std::vector<PublicMatrix>& blocks) {
  std::map<std::string, std::size_t> first_with_origin;
  for (std::size_t i = 0; i < blocks.size(); ++i)
    if (const auto [first, is_new] = first_with_origin.emplace(origin_of(blocks[i]), i); !is_new)
      throw ParameterError(concat("blocks ", first->second, " and ", i, " start with the same ",
                                  "columns, so preimages could give their trapdoor away; ",
                                  "generate each block on its own"));
}

// Preimages of G are a trapdoor for every [A_i | B_i]. Anyone can make that if B_i has a gadget,
// and otherwise it is a delegation. Only what is plain is seen.
void require_hiding_columns(const BlockPublicMatrix& matrix) {
  const TrapdoorParams& params = matrix.blocks().front().params();
  const Matrix<> g = params.gadget().matrix(params.rank());
  for (std::size_t i = 0; i < matrix.blocks().size(); ++i) {
    const PublicMatrix& a = matrix.blocks()[i];
    const Matrix<> b = matrix.shared().row_range(i * a.rows(), a.rows());
    if (starts_with_gadget(b, g)) continue;
    try {
      detail::require_left(a, b, g);
    } catch (const ParameterError& error) {
      throw ParameterError(concat("in the shared columns beside block ", i, ", ", error.what(),
                                  ", or start with G or -G"));
    }
  }
}

std::vector<PublicMatrix> matrices_of(const std::vector<Trapdoor>& blocks) {
  std::vector<PublicMatrix> matrices;
  matrices.reserve(blocks.size());
  for (const Trapdoor& block : blocks) matrices.push_back(block.public_matrix());
  return matrices;
}

std::vector<PreimageSampler> samplers_of_one_width(const std::vector<Trapdoor>& blocks) {
  const Stddev widest = std::ranges::max(blocks, {}, [](const Trapdoor& block) {
                          return block.stddev().value();
                        }).stddev();
  std::vector<PreimageSampler> samplers;
  samplers.reserve(blocks.size());
  for (const Trapdoor& block : blocks)
    samplers.push_back(block.stddev() == widest ? block.sampler()
                                                : block.sampler({.stddev = widest}));
  return samplers;
}

template <class Block>
void write_parts(FieldWriter& out, const std::vector<Block>& blocks, const Matrix<>& shared) {
  out.begin_list("blocks", blocks.size());
  for (const Block& block : blocks) {
    out.begin_group({});
    Codec<Block>::write(out, block);
    out.end();
  }
  out.end();
  out.number("shared_columns", shared.cols());
  detail::write_residues(out, "shared", shared);
}

// The list grows only by blocks that the file really holds, and that fit the first.
template <class Block>
std::pair<std::vector<Block>, Matrix<>> read_parts(FieldReader& in, std::string_view scheme) {
  std::vector<Block> blocks;
  for (std::size_t left = in.begin_list("blocks", kMaxRank); left != 0; --left) {
    in.begin_group({});
    blocks.push_back(Codec<Block>::read(in, scheme));
    require_fitting(blocks, blocks.size() - 1, blocks.size() - 1 + left);
    in.end();
  }
  in.end();
  const std::size_t rows = checked_rows(blocks);
  const std::size_t cols = in.number_in("shared_columns", 1, detail::kMaxStoredRows);
  Matrix<> shared = detail::read_residues(in, "shared", blocks.front().params().ring(), rows, cols);
  return {std::move(blocks), std::move(shared)};
}

}  // namespace

struct BlockPublicMatrix::State {
  State(std::vector<PublicMatrix> blocks_in, Matrix<> shared_in)
      : blocks(std::move(blocks_in)), shared(std::move(shared_in)), cols(shared.cols()) {
    const std::size_t rows = checked_rows(blocks);
    detail::require_same_ring(blocks.front().ring(), shared.ring());
    if (shared.rows() != rows)
      throw ParameterError(concat("shared columns of ", shared.rows(), " rows do not suit ",
                                  blocks.size(), " blocks of rank ", blocks.front().rows(),
                                  "; give them ", rows));
    for (const PublicMatrix& block : blocks) cols += block.cols();
  }

  std::vector<PublicMatrix> blocks;
  Matrix<> shared;
  std::size_t cols;
  detail::Lazy<Fingerprint> fingerprint;
};

BlockPublicMatrix::BlockPublicMatrix(Internal, std::vector<PublicMatrix> blocks, Matrix<> shared)
    : state_(detail::Handle<State>::make(std::move(blocks), std::move(shared))) {}

const std::vector<PublicMatrix>& BlockPublicMatrix::blocks() const noexcept {
  return state_->blocks;
}
const Matrix<>& BlockPublicMatrix::shared() const noexcept { return state_->shared; }
std::size_t BlockPublicMatrix::cols() const noexcept { return state_->cols; }

const Fingerprint& BlockPublicMatrix::fingerprint() const {
  return state_->fingerprint.get([&] {
    auto hash = detail::Shake256::for_purpose("block digest");
    for (const PublicMatrix& block : blocks()) hash.field(block.fingerprint());
    Fingerprint digest;
    hash.field(detail::residue_digests(shared())).squeeze(digest);
    return digest;
  });
}

Matrix<> operator*(const BlockPublicMatrix& a, const ShortMatrix& x) {
  if (x.rows() != a.cols())
    throw ParameterError(concat("a block matrix of ", a.cols(), " columns cannot multiply ",
                                x.rows(), " rows; give it ", a.cols()));
  const std::size_t shared_cols = a.shared().cols();
  Matrix<> product = a.shared() * x.row_range(x.rows() - shared_cols, shared_cols);
  std::size_t row = 0;
  std::size_t col = 0;
  for (const PublicMatrix& block : a.blocks()) {
    product.add_block(row, 0, block * x.row_range(col, block.cols()));
    row += block.rows();
    col += block.cols();
  }
  return product;
}

struct BlockTrapdoor::State {
  State(std::vector<Trapdoor> blocks_in, Matrix<> shared)
      : blocks(std::move(blocks_in)), matrix(kInternal, matrices_of(blocks), std::move(shared)) {
    require_independent(matrix.blocks());
    require_hiding_columns(matrix);
    samplers = samplers_of_one_width(blocks);
  }

  std::vector<Trapdoor> blocks;
  BlockPublicMatrix matrix;
  std::vector<PreimageSampler> samplers;
};

BlockTrapdoor::BlockTrapdoor(std::vector<Trapdoor> blocks, Matrix<> shared)
    : state_(detail::Handle<State>::make(std::move(blocks), std::move(shared))) {}

const BlockPublicMatrix& BlockTrapdoor::public_matrix() const noexcept { return state_->matrix; }
const std::vector<Trapdoor>& BlockTrapdoor::blocks(Internal) const noexcept {
  return state_->blocks;
}
const std::vector<PreimageSampler>& BlockTrapdoor::samplers() const noexcept {
  return state_->samplers;
}

Rng BlockTrapdoor::checked_stream_for(const Matrix<>& target, Rng& rng) const {
  detail::require_same_ring(ring(), target.ring());
  if (target.rows() != public_matrix().rows())
    throw ParameterError(concat("a target of ", target.rows(), " rows does not suit ",
                                samplers().size(), " blocks of rank ",
                                samplers().front().params().rank(), "; give it ",
                                public_matrix().rows()));
  detail::SecretBytes<32> fresh;
  rng.fill(fresh.bytes);
  Rng stream = detail::rng_from_hash(detail::Shake256::for_purpose("block preimage")
                                         .field(fresh.bytes)
                                         .field(public_matrix().fingerprint())
                                         .field(detail::residue_digests(target)));
  for (const PreimageSampler& block : samplers())
    stream = detail::family_of(block).stream_for(stream, {});
  return stream;
}

void Codec<BlockPublicMatrix>::write(FieldWriter& out, const BlockPublicMatrix& matrix) {
  write_parts(out, matrix.blocks(), matrix.shared());
}

BlockPublicMatrix Codec<BlockPublicMatrix>::read(FieldReader& in, std::string_view scheme) {
  auto [blocks, shared] = read_parts<PublicMatrix>(in, scheme);
  return {kInternal, std::move(blocks), std::move(shared)};
}

void Codec<BlockTrapdoor>::write(FieldWriter& out, const BlockTrapdoor& trapdoor) {
  write_parts(out, trapdoor.blocks(kInternal), trapdoor.public_matrix().shared());
}

BlockTrapdoor Codec<BlockTrapdoor>::read(FieldReader& in, std::string_view scheme) {
  auto [blocks, shared] = read_parts<Trapdoor>(in, scheme);
  return {std::move(blocks), std::move(shared)};
}

}  // namespace postern
