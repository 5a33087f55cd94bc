// The rounds are written once, for T a plain word or a vector of them.
#include "keccak_kernels.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "keccak_constants.hpp"
#include "postern/kernel/dispatch.hpp"
#include "postern/support/detail/buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "keccak_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace postern::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Word = std::uint64_t;
using WordTag = hn::ScalableTag<Word>;
using Words = hn::Vec<WordTag>;
template <class T>
constexpr std::size_t kLanesIn = std::is_same_v<T, Word> ? 1 : hn::MaxLanes(WordTag());

// A CPU on the portable path has no and-not. Holding six words complemented between the rounds
// lets most of chi's negations cancel.
constexpr Word kComplemented =
    HWY_TARGET == HWY_SCALAR ? 1 << 1 | 1 << 2 | 1 << 8 | 1 << 12 | 1 << 17 | 1 << 20 : 0;
constexpr bool is_complemented(int word) { return (kComplemented >> word & 1) != 0; }
constexpr bool parity_is_complemented(int x) {
  return std::popcount(kComplemented >> (x % 5) & 0x108421) % 2 != 0;
}
template <bool Complement, class T>
HWY_INLINE T complement_if(T word) {
  if constexpr (Complement) return ~word;
  return word;
}

template <class T>
HWY_INLINE T load(const Word* state, int word) {
  if constexpr (std::is_same_v<T, Word>) {
    return state[word];
  } else {
    return hn::LoadU(WordTag(), state + word * hn::Lanes(WordTag()));
  }
}
HWY_INLINE void store(Word* state, int word, Word value) { state[word] = value; }
HWY_INLINE Word and_not(Word negated, Word kept) { return ~negated & kept; }
HWY_INLINE Word xor_word(Word value, Word constant) { return value ^ constant; }
template <int Bits>
HWY_INLINE Word rotate(Word value) {
  return std::rotl(value, Bits);
}

#if HWY_TARGET != HWY_SCALAR
HWY_INLINE void store(Word* state, int word, Words value) {
  hn::StoreU(value, WordTag(), state + word * hn::Lanes(WordTag()));
}
HWY_INLINE Words and_not(Words negated, Words kept) { return hn::AndNot(negated, kept); }
HWY_INLINE Words xor_word(Words value, Word constant) {
  return value ^ hn::Set(WordTag(), constant);
}
// Only AVX-512 rotates in one step. On AVX2 shifts are scarcer than sums and byte shuffles.
template <int Bits>
HWY_INLINE Words rotate(Words value) {
  if constexpr (Bits == 0) {
    return value;
  } else if constexpr (HWY_TARGET == HWY_AVX2 && Bits == 1) {
    return (value + value) | hn::ShiftRight<63>(value);
  } else if constexpr (HWY_TARGET == HWY_AVX2 && Bits % 8 == 0) {
    constexpr Word kOrder = std::rotl(Word{0x0706050403020100}, Bits);
    alignas(16) static constexpr std::array<Word, 2> kOrders = {kOrder,
                                                                kOrder + 0x0808080808080808};
    return hn::TableLookupBytes(value, hn::LoadDup128(WordTag(), kOrders.data()));
  } else {
    return hn::RotateRight<64 - Bits>(value);
  }
}
#endif

// Declare one with braces: on NEON, GCC cannot inline a vector's constructor into std::array's own.
template <class T>
using Row = std::array<T, 5>;

// Theta, rho and pi: the word that arrives at (X, Y). Theta adds effects[x] to all of column x.
template <int X, int Y, class T>
HWY_INLINE T arriving(const Word* from, const Row<T>& effects) {
  constexpr int kColumn = (X + 3 * Y) % 5;
  constexpr int kWord = kColumn + 5 * X;
  constexpr bool kEffectIsComplemented =
      parity_is_complemented(kColumn + 4) != parity_is_complemented(kColumn + 1);
  return complement_if < is_complemented(kWord) !=
         kEffectIsComplemented >
             (rotate<rotation_of(kWord)>(load<T>(from, kWord) ^ effects[kColumn]));
}

// Chi and iota, for one row of the next state. The parities of its columns are summed on the way.
template <int Y, class T, int... X>
HWY_INLINE void make_row(const Word* from, Word* to, const Row<T>& effects, Row<T>& parities,
                         Word constant, std::integer_sequence<int, X...> /*columns*/) {
  const Row<T> in{arriving<X, Y>(from, effects)...};
  Row<T> out{complement_if<is_complemented(X + 5 * Y)>(
      in[X] ^ and_not(in[(X + 1) % 5], in[(X + 2) % 5]))...};
  if constexpr (Y == 0) out[0] = xor_word(out[0], constant);
  (store(to, X + 5 * Y, out[X]), ...);
  ((parities[X] = Y == 0 ? out[X] : parities[X] ^ out[X]), ...);
}

template <class T, int... I>
HWY_INLINE void make_round(const Word* HWY_RESTRICT from, Word* HWY_RESTRICT to, Row<T>& parities,
                           Word constant, std::integer_sequence<int, I...> five) {
  const Row<T> effects{parities[(I + 4) % 5] ^ rotate<1>(parities[(I + 1) % 5])...};
  (make_row<I>(from, to, effects, parities, constant, five), ...);
}

HWY_INLINE void toggle_complements(Word* state) {
#pragma GCC unroll 25
  for (int word = 0; word < 25; ++word)
    if (is_complemented(word)) state[word] = ~state[word];
}

template <class T, int... X>
HWY_INLINE void permute(Word* state, std::integer_sequence<int, X...> five) {
  HWY_ALIGN std::array<Word, kKeccakWords * kLanesIn<T>> between;
  toggle_complements(state);
  Row<T> parities{load<T>(state, X) ^ load<T>(state, X + 5) ^ load<T>(state, X + 10) ^
                  load<T>(state, X + 15) ^ load<T>(state, X + 20)...};
  for (std::size_t round = 0; round < kRoundConstants.size(); round += 2) {
    make_round(state, between.data(), parities, kRoundConstants[round], five);
    make_round(between.data(), state, parities, kRoundConstants[round + 1], five);
  }
  toggle_complements(state);
}

template <class T>
HWY_NOINLINE void permute_states(Word* states) {
  permute<T>(states, std::make_integer_sequence<int, 5>());
}

template <class T>
void squeeze_states(Word* states, std::span<std::byte* const> out, std::size_t blocks) {
  for (std::size_t block = 0; block < blocks; ++block) {
    permute_states<T>(states);
    for (std::size_t lane = 0; lane < out.size(); ++lane) {
      if (out[lane] == nullptr) continue;
      std::byte* to = out[lane] + block * kRateWords * sizeof(Word);
      const Word* from = states + lane;
#pragma GCC unroll 17
      for (std::size_t word = 0; word < kRateWords; ++word)
        std::memcpy(to + word * sizeof(Word), from + word * kLanesIn<T>, sizeof(Word));
    }
  }
}

// Its frame lies where that of permute_states did, with room for spills and for squeeze_states.
template <class T>
void wipe_frame() {
  std::array<std::byte, 2 * kKeccakWords * sizeof(T) + 256> frame;
  wipe(frame.data(), frame.size());
}

template <class T>
constexpr Keccak kKeccak = {kLanesIn<T>, permute_states<T>, squeeze_states<T>, wipe_frame<T>};

}  // namespace

Keccak keccak_kernel([[maybe_unused]] std::size_t states) {
#if HWY_TARGET != HWY_SCALAR
  if (states > 1) return kKeccak<Words>;
#endif
  return kKeccak<Word>;
}

}  // namespace postern::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace postern::detail {

Keccak keccak_for(std::size_t states) { return POSTERN_KERNEL(keccak_kernel).best()(states); }

}  // namespace postern::detail
#endif
