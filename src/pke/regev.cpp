// What surrounds dual Regev: its checks, and the comparison that must not branch.
#include "postern/pke/regev.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "postern/support/error.hpp"

namespace postern {
namespace {
constexpr std::size_t kMessageBits = 8 * kMessageBytes;
}  // namespace

double measured_noise(const Poly<>& phase, Bytes message) {
  const Matrix<> noise = phase - add_message(Poly<>(phase.ring()), message);
  return detail::low_coefficients(noise, kMessageBits, phase.ring()).centred().norm() /
         std::sqrt(kMessageBits);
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
