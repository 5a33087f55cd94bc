// Keccak on 32 bits, by the bit interleaving of Bertoni, Daemen, Peeters, Van Assche and Van Keer.
// Entry 2 w of a state holds the even bits of word w, and entry 2 w + 1 the odd ones.
//
// An operand can be rotated for free, and a result cannot. So rho's rotations are left pending: an
// entry is stored without the rotation of the word that arrived in its place, and its readers apply
// that.
#include "shake256.hpp"

#include <algorithm>
#include <bit>

#include "instructions.hpp"
#include "keccak_constants.hpp"

namespace postern::m4 {
namespace {

using Half = std::uint32_t;
using Halves = std::array<Half, 2>;

// The bits under `mask` change places with those `distance` above them.
constexpr Half exchange_bits(Half x, Half mask, int distance) {
  const Half difference = (x ^ x >> distance) & mask;
  return x ^ difference ^ difference << distance;
}

constexpr Halves interleave(Halves word) {
  for (Half& x : word) {
    x = exchange_bits(exchange_bits(x, 0x22222222, 1), 0x0c0c0c0c, 2);
    x = exchange_bits(exchange_bits(x, 0x00f000f0, 4), 0x0000ff00, 8);
  }
  return {(word[0] & 0xffff) | word[1] << 16, word[0] >> 16 | (word[1] & 0xffff0000)};
}

// Both undo themselves, so a word's way back is theirs in reverse.
constexpr Halves deinterleave(Halves halves) {
  Halves word = {(halves[0] & 0xffff) | halves[1] << 16,
                 halves[0] >> 16 | (halves[1] & 0xffff0000)};
  for (Half& x : word) {
    x = exchange_bits(exchange_bits(x, 0x0000ff00, 8), 0x00f000f0, 4);
    x = exchange_bits(exchange_bits(x, 0x0c0c0c0c, 2), 0x22222222, 1);
  }
  return word;
}

constexpr auto kRoundHalves = [] {
  std::array<Halves, detail::kRoundConstants.size()> halves{};
  std::ranges::transform(detail::kRoundConstants, halves.begin(), [](std::uint64_t word) {
    return interleave({static_cast<Half>(word), static_cast<Half>(word >> 32)});
  });
  return halves;
}();

// Rho and pi: the entry that arrives at another, and its rotation on the way. An odd rotation of a
// word exchanges its halves.
struct Arrival {
  int entry, rotation;
};
constexpr Arrival arrival_at(int entry) {
  const int x = entry / 2 % 5;
  const int y = entry / 10;
  const int half = entry % 2;
  const int word = (x + 3 * y) % 5 + 5 * x;
  const int bits = detail::rotation_of(word);
  return {2 * word + (half ^ bits % 2), (bits + 1 - half) / 2};
}
constexpr auto kPending = [] {
  std::array<std::uint8_t, 50> pending{};
  for (int entry = 0; entry < 50; ++entry)
    pending[entry] = static_cast<std::uint8_t>(arrival_at(entry).rotation);
  return pending;
}();

// Of one half of a column, with the rotation of its first entry pending.
template <int First, int... Y>
[[gnu::always_inline]] inline Half parity(const Half* from, std::integer_sequence<int, 0, Y...>) {
  Half sum = from[First];
  ((sum = xor_rotated<kPending[First + 10 * Y] - kPending[First]>(sum, from[First + 10 * Y])), ...);
  return sum;
}

// What theta adds to one half of a column.
template <int Entry>
[[gnu::always_inline]] inline Half effect(const std::array<Half, 10>& parities) {
  constexpr int kBefore = (Entry + 8) % 10;
  constexpr int kAfter = (Entry + 2) % 10 ^ 1;
  return xor_rotated<kPending[kAfter] + 1 - Entry % 2>(
      std::rotl(parities[kBefore], kPending[kBefore]), parities[kAfter]);
}

// Theta, rho, pi and chi, for one half of a row of the next state.
template <int First, int... X>
[[gnu::always_inline]] inline void make_row(const Half* from, Half* to,
                                            const std::array<Half, 10>& effects,
                                            std::integer_sequence<int, X...> /*columns*/) {
  constexpr std::array<int, 5> kFrom = {arrival_at(First + 2 * X).entry...};
  constexpr std::array<int, 5> kOwed = {kPending[First + 2 * X]...};
  const std::array<Half, 5> in = {
      xor_rotated<kPending[kFrom[X]]>(effects[kFrom[X] % 10], from[kFrom[X]])...};
  ((to[First + 2 * X] = xor_rotated<kOwed[(X + 2) % 5] - kOwed[X]>(
        in[X],
        clear_rotated<kOwed[(X + 1) % 5] - kOwed[(X + 2) % 5]>(in[(X + 2) % 5], in[(X + 1) % 5]))),
   ...);
  forget_memory();
}

template <int... I>
[[gnu::always_inline]] inline void make_round(const Half* from, Half* to,
                                              std::integer_sequence<int, I...> /*ten*/) {
  constexpr auto kFive = std::make_integer_sequence<int, 5>();
  const std::array<Half, 10> parities = {parity<I>(from, kFive)...};
  const std::array<Half, 10> effects = {effect<I>(parities)...};
  forget_memory();
  (make_row<I / 2 * 10 + I % 2>(from, to, effects, kFive), ...);
}

[[gnu::noinline]] void permute(Shake256::State& state) {
  Shake256::State between;
  Half* from = state.data();
  Half* to = between.data();
  for (const Halves& constant : kRoundHalves) {
    make_round(from, to, std::make_integer_sequence<int, 10>());
    to[0] ^= constant[0];
    to[1] ^= constant[1];
    std::swap(from, to);
  }
}

}  // namespace

void Shake256::absorb_block() {
  for (std::size_t entry = 0; entry < block_.size() / 4; entry += 2) {
    const Halves halves =
        interleave({load_word(&block_[4 * entry]), load_word(&block_[4 * entry + 4])});
    for (const std::size_t half : {0, 1})
      state_[entry + half] ^= std::rotr(halves[half], kPending[entry + half]);
  }
  permute(state_);
  used_ = 0;
}

Shake256& Shake256::absorb(std::span<const std::byte> data) {
  while (!data.empty()) {
    const std::size_t count = std::min(data.size(), block_.size() - used_);
    std::memcpy(&block_[used_], data.data(), count);
    data = data.subspan(count);
    used_ += count;
    if (used_ == block_.size()) absorb_block();
  }
  return *this;
}

void Shake256::squeeze(std::span<std::byte> out) {
  std::memset(&block_[used_], 0, block_.size() - used_);
  block_[used_] = std::byte{0x1f};
  block_.back() |= std::byte{0x80};
  absorb_block();
  for (;; permute(state_)) {
    const std::size_t count = std::min(out.size(), block_.size());
    for (std::size_t entry = 0; 4 * entry < count; entry += 2) {
      const Halves word = deinterleave({std::rotl(state_[entry], kPending[entry]),
                                        std::rotl(state_[entry + 1], kPending[entry + 1])});
      std::memcpy(&block_[4 * entry], word.data(), sizeof word);
    }
    std::memcpy(out.data(), block_.data(), count);
    out = out.subspan(count);
    if (out.empty()) return;
  }
}

}  // namespace postern::m4
