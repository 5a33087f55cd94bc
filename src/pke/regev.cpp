#include "postern/pke/regev.hpp"

#include "postern/lattice/hashing.hpp"
#include "postern/support/error.hpp"
#include "postern/support/parallel.hpp"

namespace postern {
namespace {

constexpr std::size_t kMessageBits = 8 * kMessageBytes;

void require_room(const Ring& ring) {
  if (ring.degree() < kMessageBits)
    throw ParameterError(detail::concat("a ring of degree ", ring.degree(), " cannot carry ",
                                        kMessageBits, " bits; choose n >= ", kMessageBits));
}

// -1 where value + offset is negative, and 0 elsewhere.
detail::Buffer<std::int64_t> signs_after_adding(detail::ConstLimbSpan values,
                                                const Integer& offset) {
  detail::LimbBuffer sums(values.size, values.limbs);
  detail::assign(sums.span(), values);
  detail::add_constant(sums.span(), detail::to_limbs(offset, values.limbs));
  detail::Buffer<std::int64_t> signs(values.size);
  for (std::size_t i = 0; i < values.size; ++i)
    signs[i] = sums.span().limb(values.limbs - 1)[i] >> 63;
  return signs;
}

std::size_t columns_of(const Matrix<Form::ntt>& head, const RowBlocks& blocks) {
  return head.cols() + blocks.count * blocks.cols;
}

// Hands w F + noise to take(first column, piece), from any thread, and returns w u + noise.
template <class Take>
Poly<> make_row(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                const Poly<Form::ntt>& target, Bytes coins, const Take& take) {
  detail::require_coins(coins);
  const Ring& ring = head.ring();
  const auto w = to_ntt(hash_to_ring(ring, detail::library_xof("secret", coins.span())));
  const auto noisy_product = [&](const Matrix<Form::ntt>& part, SeededNoise noise,
                                 std::size_t first) {
    return to_coeff(w.matrix() * part) +
           Matrix<>(ring, noise.sample(ring, coins, first, part.cols()));
  };

  const std::size_t columns = columns_of(head, blocks);
  take(0, noisy_product(head, SeededNoise::narrow(), 0));
  const detail::Work work{15.0 * static_cast<double>(columns * ring.degree())};
  detail::parallel_for(blocks.count, work, [&](std::size_t index) {
    const Matrix<Form::ntt> block = blocks.make(index);
    detail::require_same_shape(detail::grid_of(block).shape(), {1, blocks.cols, ring.degree()});
    const std::size_t first = head.cols() + index * blocks.cols;
    take(first, noisy_product(block, blocks.noise, first));
  });
  return Poly<>(noisy_product(target, SeededNoise::narrow(), columns));
}

}  // namespace

void detail::require_coins(Bytes coins) {
  if (coins.span().size() < kMessageBytes)
    throw ParameterError(concat(coins.span().size(),
                                " bytes of coins can be guessed; give at least ", kMessageBytes,
                                " secret, uniform bytes"));
}

Poly<> add_message(const Poly<>& mask, Bytes message) {
  const Ring& ring = mask.ring();
  require_room(ring);
  if (message.span().size() != kMessageBytes)
    throw ParameterError(detail::concat("a message of ", message.span().size(),
                                        " bytes does not fit; give ", kMessageBytes));
  auto bits = detail::Grid::zeroed({1, 1, ring.degree()}, 1);
  for (std::size_t i = 0; i < kMessageBits; ++i)
    bits.all().data[i] = std::to_integer<int>(message.span()[i / 8] >> i % 8) & 1;
  const Matrix<> lifted(ring, ShortMatrix(std::move(bits), 1));  // The bound is not measured.
  detail::Grid sum = detail::grid_of((mask.matrix() + ring.modulus() / 2 * lifted));
  detail::set_zero(sum.all().subspan(kMessageBits, ring.degree() - kMessageBits));
  return Poly<>(Matrix<>(ring, std::move(sum)));
}

ByteVector decode_message(const Poly<>& noisy) {
  require_room(noisy.ring());
  const ShortMatrix centred = noisy.centred();
  const auto values = detail::grid_of(centred).all().subspan(0, kMessageBits);
  const Integer quarter = noisy.ring().modulus() / 4;
  const auto far_below = signs_after_adding(values, quarter);
  const auto not_far_above = signs_after_adding(values, -quarter - 1);
  ByteVector message(kMessageBytes);
  for (std::size_t i = 0; i < kMessageBits; ++i)
    message[i / 8] |= static_cast<std::byte>((far_below[i] | ~not_far_above[i]) & 1) << i % 8;
  return message;
}

CpaCiphertext dual_regev_encrypt(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                                 const Poly<Form::ntt>& target, Bytes message, Bytes coins) {
  Matrix<> row(head.ring(), 1, columns_of(head, blocks));
  const Poly<> mask =
      make_row(head, blocks, target, coins,
               [&](std::size_t first, const Matrix<>& piece) { row.set_block(0, first, piece); });
  return {std::move(row), add_message(mask, message)};
}

unsigned detail::dual_regev_reproduces(const Matrix<Form::ntt>& head, const RowBlocks& blocks,
                                       const Poly<Form::ntt>& target, Bytes message, Bytes coins,
                                       const CpaCiphertext& claimed) {
  require_same_shape(grid_of(claimed.row).shape(),
                     {1, columns_of(head, blocks), head.ring().degree()});
  auto differs = Buffer<unsigned>::zeroed(claimed.row.cols());  // Threads write apart.
  const Poly<> mask =
      make_row(head, blocks, target, coins, [&](std::size_t first, const Matrix<>& piece) {
        differs[first] =
            static_cast<unsigned>(piece != claimed.row.block(0, first, 1, piece.cols()));
      });
  auto any = static_cast<unsigned>(add_message(mask, message) != claimed.carrier);
  for (const unsigned bit : differs) any |= bit;
  return any ^ 1;
}

}  // namespace postern
