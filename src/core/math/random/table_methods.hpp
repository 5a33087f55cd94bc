// The table samplers that take variable time, as Oder, Pöppelmann and Güneysu compare them. A Table
// is a vector where they are built, and a span of constants on a device. Chances and heights are in
// units of 2^-128.
//
// Each method proposes magnitudes. With kFolded their chances already count 0 once and the others
// twice; without it, 0 is dropped when its sign is minus.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "postern/math/detail/gaussian_source.hpp"
#include "postern/support/detail/buffer.hpp"
#include "random/random_bits.hpp"

namespace postern::detail {

template <class... Tables>
std::size_t bytes_in(const Tables&... tables) noexcept {
  return (std::span(tables).size_bytes() + ...);
}

template <class Method>
class VariableTimeGaussian final : public GaussianSource {
 public:
  constexpr explicit VariableTimeGaussian(Method method) noexcept : method_(std::move(method)) {}

  void sample(Coefficients out, RandomSource& random) const override {
    RandomBits::Store store;
    RandomBits bits(random, store);
    while (!out.empty()) {
      const std::optional<std::uint32_t> size = method_.propose(bits);
      if (!size) continue;
      const std::uint32_t minus = bits.take(1);
      if (!Method::kFolded && *size == 0 && minus != 0) continue;
      out.front() = static_cast<Coefficient>(*size * (1 - 2 * minus));
      out = out.subspan(1);
    }
    wipe(store.data(), sizeof store);
  }
  std::size_t table_bytes() const noexcept override { return method_.table_bytes(); }

 private:
  Method method_;
};

template <template <class> class Table>
struct Cdt {
  static constexpr bool kFolded = true;

  [[gnu::always_inline]] std::optional<std::uint32_t> propose(RandomBits& bits) const {
    return static_cast<std::uint32_t>(std::ranges::upper_bound(sums, bits.fraction()) -
                                      sums.begin());
  }
  std::size_t table_bytes() const noexcept { return bytes_in(sums); }

  Table<WordPair> sums;
};

struct KnuthYaoLevel {
  std::uint32_t first_word, leaves;
};

// Each digit of a probability that is 1 is a leaf of a binary tree, at the depth of that digit.
template <template <class> class Table>
struct KnuthYao {
  static constexpr bool kFolded = true;

  [[gnu::always_inline]] std::optional<std::uint32_t> propose(RandomBits& bits) const {
    std::uint32_t node = 0;
    for (const KnuthYaoLevel& level : levels) {
      node = 2 * node + bits.take(1);
      if (node < level.leaves) return find_leaf(&leaves[level.first_word], node);
      node -= level.leaves;
    }
    return std::nullopt;
  }
  std::size_t table_bytes() const noexcept { return bytes_in(levels, leaves); }

  // The position of the set bit that has `rank` others before it. The counts of all bytes are
  // formed side by side, since the processors that this runs on may have no instruction for it.
  static std::uint32_t find_leaf(const std::uint32_t* words, std::uint32_t rank) {
    for (std::uint32_t x = 0;; x += 32) {
      std::uint32_t word = *words++;
      std::uint32_t counts = word - (word >> 1 & 0x55555555);
      counts = (counts & 0x33333333) + (counts >> 2 & 0x33333333);
      counts = (counts + (counts >> 4)) & 0x0f0f0f0f;
      if (const std::uint32_t total = counts * 0x01010101 >> 24; rank >= total) {
        rank -= total;
        continue;
      }
      for (; rank >= (counts & 0xff); counts >>= 8, word >>= 8, x += 8) rank -= counts & 0xff;
      for (; rank != 0; --rank) word &= word - 1;
      return x + std::countr_zero(word);
    }
  }

  Table<KnuthYaoLevel> levels;
  Table<std::uint32_t> leaves;  // A bit for each magnitude. Zeros past the last are not stored.
};

// Ducas, Durmus, Lepoint and Lyubashevsky's sampler has the width k / sqrt(2 ln 2), for a whole k.
// One more coin narrows that to exactly sigma.
template <template <class> class Table>
struct Bernoulli {
  static constexpr bool kFolded = false;

  [[gnu::always_inline]] std::optional<std::uint32_t> propose(RandomBits& bits) const {
    // x has the weight 2^(-x^2): each step up takes 2x - 2 zeros.
    std::uint32_t x = 0;
    while (bits.take(1) != 0)
      if (++x > narrowing.size() || bits.take(2 * x - 2) != 0) return std::nullopt;
    const std::uint32_t offset = bits.below(step);
    const std::uint32_t size = step * x + offset;
    if (size > tail_cut || (x > 0 && !bits.coin(narrowing[x - 1]))) return std::nullopt;
    // The high bits come first, since their coins are the likeliest to fail.
    for (std::uint32_t rest = offset * (size + step * x); rest != 0;) {
      const auto bit = std::bit_width(rest) - 1;
      if (!bits.coin(exp_of_bits[bit])) return std::nullopt;
      rest ^= std::uint32_t{1} << bit;
    }
    return size;
  }
  std::size_t table_bytes() const noexcept { return bytes_in(exp_of_bits, narrowing); }

  std::uint32_t tail_cut;
  std::uint32_t step;       // k
  Table<Coin> exp_of_bits;  // exp(-2^i / (2 sigma^2))
  Table<Coin> narrowing;    // For x = 1, 2, ...
};

template <template <class> class Table>
struct Ziggurat {
  static constexpr bool kFolded = false;

  [[gnu::always_inline]] std::optional<std::uint32_t> propose(RandomBits& bits) const {
    const std::uint32_t layer = bits.below(widths.size() - 1);
    const std::uint32_t x = bits.below(widths[layer]);
    if (x < widths[layer + 1]) [[likely]]
      return x;
    return is_under_curve(x, layer, bits.fraction()) ? std::optional(x) : std::nullopt;
  }
  std::size_t table_bytes() const noexcept { return bytes_in(exp_of_bits, edges, widths); }

  [[gnu::noinline]] bool is_under_curve(std::uint32_t x, std::uint32_t layer,
                                        WordPair uniform) const {
    WordPair weight = peak;
    for (std::uint32_t rest = x * x; rest != 0; rest &= rest - 1)
      weight = high_product(weight, exp_of_bits[std::countr_zero(rest)]);
    return edges[layer] + high_product(uniform, edges[layer + 1] - edges[layer]) < weight;
  }

  WordPair peak;                // The height at 0.
  Table<WordPair> exp_of_bits;  // exp(-2^i / (2 sigma^2))
  Table<WordPair> edges;        // The heights between the layers.
  Table<std::uint16_t> widths;
};

}  // namespace postern::detail
