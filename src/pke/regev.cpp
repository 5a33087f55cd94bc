// What surrounds dual Regev: its checks, the order of its hashing, and the comparison that must not
// branch.
#include "postern/pke/regev.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "postern/lattice/detail/queued_hashing.hpp"
#include "postern/support/detail/shake_lanes.hpp"
#include "postern/support/error.hpp"
#include "queued_noise.hpp"

namespace postern {
namespace {
constexpr std::size_t kMessageBits = 8 * kMessageBytes;
}  // namespace

double measured_noise(const Poly<>& phase, Bytes message, MessageCode code) {
  const Poly<> noise = phase - add_message(Poly<>(phase.ring()), message, code);
  return detail::only_places(noise, code).centred().norm() /
         std::sqrt(detail::places_of(code).count);
}

// Each of 256 coefficients has two tails, which start at q/4.
double log2_failure(const Integer& modulus, double noise) {
  if (modulus < 2 || !(noise >= 0))
    throw ParameterError(detail::concat("noise of width ", noise, " modulo ", modulus,
                                        " has no failure rate; give a width, and q >= 2"));
  const double margin = std::exp2(modulus.log2() - 2 - std::log2(1.1 * noise));
  return std::clamp(std::log2(2 * kMessageBits) - margin * margin / (2 * std::numbers::ln2),
                    -1024.0, 0.0);
}

namespace detail {

void require_message(const Ring& ring, std::size_t cols, std::size_t bytes) {
  if (cols != message_cols(ring))
    throw ParameterError(concat(cols, " columns of degree ", ring.degree(), " cannot carry just ",
                                kMessageBits, " bits; give ", message_cols(ring),
                                ", which is 1 for n >= ", kMessageBits));
  if (bytes != kMessageBytes)
    throw ParameterError(
        concat("a message of ", bytes, " bytes does not fit; give ", kMessageBytes));
}

Ring message_ring(const Ring& ring) {
  return Ring({.degree = kMessageBits, .moduli = ring.moduli()});
}

Poly<> as_carrier(Matrix<> row) {
  require_message(row.ring(), row.cols(), kMessageBytes);
  return row.cols() == 1 ? Poly<>(std::move(row)) : end_to_end(row, message_ring(row.ring()));
}

// They are hashed side by side, since w alone would leave most lanes idle.
RegevDraws draw_for_regev(const Matrix<Form::ntt>& head, std::size_t last, std::size_t target_cols,
                          Bytes coins) {
  require_coins(coins);
  const Ring& ring = head.ring();
  StreamQueue queue;
  Matrix<> w = queue_hash_to_ring(ring, 1, head.rows(), library_xof("secret", coins.span()), queue);
  ShortMatrix e_head = queue_narrow_noise(ring, coins, 0, head.cols(), ring.degree(), queue);
  // No other coefficient of c' is sent.
  ShortMatrix e_prime = queue_narrow_noise(ring, coins, last, target_cols, kMessageBits, queue);
  read_streams(queue);
  return {to_ntt(std::move(w)), std::move(e_head), std::move(e_prime)};
}

void for_each_block(
    const Matrix<Form::ntt>& head, const RowBlocks& blocks, Bytes coins,
    const std::function<void(const Matrix<Form::ntt>&, const ShortMatrix&, std::size_t)>& body) {
  if (blocks.count == 0) return;
  const Ring& ring = head.ring();
  const std::size_t cols = blocks.cols;
  const Work work{15.0 * static_cast<double>(blocks.count * cols * ring.degree())};
  // A column's noise takes a lane, so narrow blocks draw theirs together, in runs that fill them.
  const std::size_t lanes = Shake256Lanes::width();
  const std::size_t run = std::min(cols < 3 * lanes ? lanes / std::gcd(lanes, cols) : 1,
                                   ceil_div(blocks.count, threads_for(work)));
  parallel_pieces(blocks.count, run, work, [&](std::size_t first, std::size_t count) {
    const std::size_t col = head.cols() + first * cols;
    const ShortMatrix noise = blocks.noise.sample(ring, coins, col, count * cols);
    for (std::size_t i = 0; i < count; ++i) {
      const Matrix<Form::ntt> block = blocks.make(first + i);
      require_same_shape(shape_of(block), {head.rows(), cols, ring.degree()});
      count == 1 ? body(block, noise, col)
                 : body(block, noise.col_range(i * cols, cols), col + i * cols);
    }
  });
}

unsigned dual_regev_reproduces(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                               const Matrix<Form::ntt>& target, Bytes message, Bytes coins,
                               const CpaCiphertext& claimed) {
  require_same_shape(shape_of(claimed.row),
                     {1, head.cols() + blocks.count * blocks.cols, head.ring().degree()});
  auto differs = Buffer<unsigned>::zeroed(claimed.row.cols());  // Threads write apart.
  const Poly<> carrier = encrypt_by_pieces(
      head, blocks, target, message, coins, [&](std::size_t first, const Matrix<>& piece) {
        differs[first] = static_cast<unsigned>(piece != claimed.row.col_range(first, piece.cols()));
      });
  auto any = static_cast<unsigned>(carrier != claimed.carrier);
  for (const unsigned bit : differs) any |= bit;
  return any ^ 1;
}

}  // namespace detail
}  // namespace postern
