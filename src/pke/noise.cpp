// Noise in integers alone. Every table is scanned whole.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "postern/lattice/hashing.hpp"
#include "postern/math/detail/word_table.hpp"
#include "postern/pke/seeded_noise.hpp"
#include "postern/support/error.hpp"
#include "queued_noise.hpp"

namespace postern {
namespace detail {
namespace {

// Entry i is floor(2^63 Pr[|y| <= i]) for the discrete Gaussian y of width w, for i < floor(9 w).
constexpr std::array<std::int64_t, 19> kNarrowestTable = {
    0x1736105da9a5bd97, 0x4113c745ba97ef38, 0x5fc94d9b9bb5ad46, 0x721b64806d459dd3,
    0x7aff255e0eb8a7e8, 0x7e81468adb7c148b, 0x7fa18f9678eb2388, 0x7fecd2a9b7ce4f38,
    0x7ffccdc03537407b, 0x7fff90484845a28c, 0x7ffff38625f905cd, 0x7ffffedc9bb2786f,
    0x7fffffea4cddf785, 0x7ffffffeae936680, 0x7fffffffef4ad0b7, 0x7fffffffff536e0a,
    0x7ffffffffffa5424, 0x7fffffffffffd925, 0x7fffffffffffff27};
constexpr std::array<std::int64_t, 28> kNarrowTable = {
    0x0ff52b4064a1f258, 0x2e5a25d4026fff6d, 0x489ae2682e3db9bb, 0x5d2bc20de6f95105,
    0x6bc8694a862fcdce, 0x7532d898e9d195d9, 0x7ab396c980f5facb, 0x7d9e4e8f6717ea70,
    0x7f054956150a592b, 0x7fa1ce99f8dbf691, 0x7fdfb3f00a8f3398, 0x7ff5e6f7c97d68d8,
    0x7ffd1f95b372bd35, 0x7fff40f7f7aedc63, 0x7fffd2e62d057ef0, 0x7ffff6503aaa2874,
    0x7ffffe1bab99a743, 0x7fffffaa0140ce52, 0x7ffffff21f8a3a77, 0x7ffffffdf72301f4,
    0x7fffffffba9fd472, 0x7ffffffff79b78ce, 0x7fffffffff13f6f9, 0x7fffffffffe87489,
    0x7ffffffffffdde23, 0x7fffffffffffd31f, 0x7ffffffffffffca6, 0x7fffffffffffffc5};
constexpr std::array<std::int64_t, 72> kWideTable = {
    0x0662114cf50d9423, 0x130cc518f3843dca, 0x1f6c5ae975e3a403, 0x2b529790d695242c,
    0x3696b611e6d87a41, 0x411701805ec45e5f, 0x4ab9ec78355e68a6, 0x536e99274d57ab7d,
    0x5b2cd28ada1d7959, 0x61f48412e6af56b4, 0x67ccc6f7f32b889e, 0x6cc2a3404714ebeb,
    0x70e7a555fb9c8d06, 0x745068472832cec8, 0x771330ee00159440, 0x7946b034a2f0efd4,
    0x7b00fb7811749d1b, 0x7c56c2b778e84e1d, 0x7d5ac5974cc46838, 0x7e1d82e160dee898,
    0x7ead1a640cd97b49, 0x7f1556ef074e4467, 0x7f5fd58438db4bf7, 0x7f943f58e88ce862,
    0x7fb88d9b683bd574, 0x7fd14fbdd5b6baa9, 0x7fe1eef6b740e2ca, 0x7feceb7e6db52065,
    0x7ff411a4620719ed, 0x7ff8a6144091ddd9, 0x7ffb89869e2732cb, 0x7ffd54a8a554536e,
    0x7ffe6d5233805eb9, 0x7fff163a06768d2d, 0x7fff7a4cc5ee3060, 0x7fffb4ac0e773e32,
    0x7fffd631431db849, 0x7fffe924a2cf8c1a, 0x7ffff3b0d50769a0, 0x7ffff9786ae53863,
    0x7ffffc969811d182, 0x7ffffe3e80996942, 0x7fffff1c25df5a75, 0x7fffff8e3dc6dbf8,
    0x7fffffc80f9f4e42, 0x7fffffe4e8897984, 0x7ffffff313e29fae, 0x7ffffff9edf4cc55,
    0x7ffffffd3104ebcf, 0x7ffffffeb867c5ff, 0x7fffffff6d001a32, 0x7fffffffbf0a1594,
    0x7fffffffe3bac06a, 0x7ffffffff3e2497e, 0x7ffffffffae2e8b4, 0x7ffffffffddfe7f9,
    0x7fffffffff214e38, 0x7fffffffffa63dfb, 0x7fffffffffdc5fe6, 0x7ffffffffff2136e,
    0x7ffffffffffaa412, 0x7ffffffffffdf80a, 0x7fffffffffff3df2, 0x7fffffffffffb8af,
    0x7fffffffffffe631, 0x7ffffffffffff6cd, 0x7ffffffffffffcc5, 0x7ffffffffffffee2,
    0x7fffffffffffff9e, 0x7fffffffffffffdf, 0x7ffffffffffffff5, 0x7ffffffffffffffc};
static_assert(kWideTable.size() <= kMostTableEntries);

// A code is draws + 1024 step. With draws, a value is y_0 + 4 y_1 + 16 y_2 + ... for that many y_i
// of width 8, plus one more y times step / 8 of the next power of 4. No weight is too large for the
// sum below it to smooth, so the whole is Gaussian (Peikert's convolution theorem).
// Without draws, step 0 is one y of width 3.2, step 1 one of 2.2, and steps 2 and 3 that many
// of 3.2.
constexpr std::size_t kStepUnit = 1024;
constexpr std::size_t kSteps = 8;
// Added to the codes of SeededNoise::near, which enter the hash, so that two widths are
// independent.
constexpr std::size_t kNear = kSteps * kStepUnit;
constexpr std::size_t kMostDraws = 498;  // They and any step stay under Stddev::kMax.
constexpr std::size_t kWordDraws = 24;   // The sum of these fits a word.

struct Recipe {
  struct Weight {
    std::int64_t factor;
    std::size_t shift;
  };

  explicit Recipe(std::size_t code) : draws(code % kStepUnit), step(code % kNear / kStepUnit) {}

  // After one draw, odd steps would have no whole weight. Step 3 is then two y of weight 1.
  bool exists() const {
    if (draws == 0) return step <= 3;
    return draws <= kMostDraws && (draws > 1 || step % 2 == 0 || step == 3);
  }

  std::span<const std::int64_t> table() const {
    if (draws != 0) return kWideTable;
    return step == 1 ? std::span<const std::int64_t>(kNarrowestTable) : kNarrowTable;
  }

  std::vector<Weight> top_weights() const {
    if (draws == 0) return std::vector<Weight>(std::max<std::size_t>(step, 1), {1, 0});
    if (step == 0) return {};
    const auto factor = static_cast<std::int64_t>(step);
    if (draws > 1) return {{factor, 2 * draws - 3}};
    return step == 3 ? std::vector<Weight>(2, {1, 0}) : std::vector<Weight>{{factor / 2, 0}};
  }

  std::vector<Weight> weights() const {
    std::vector<Weight> all;
    for (std::size_t draw = 0; draw < draws; ++draw) all.push_back({1, 2 * draw});
    std::ranges::copy(top_weights(), std::back_inserter(all));
    return all;
  }

  // The squares are summed in units of 16^draws, so that none overflows.
  double stddev() const {
    const int scale = 2 * static_cast<int>(draws);
    double squares = (1 - std::ldexp(1, -2 * scale)) / 15;
    for (const auto& [factor, shift] : top_weights())
      squares += std::ldexp(factor * factor, 2 * (static_cast<int>(shift) - scale));
    return std::ldexp((draws != 0 ? 8 : step == 1 ? 2.2 : 3.2) * std::sqrt(squares), scale);
  }

  std::size_t draws, step;
};

// out[i] = the sum of factors[j] times the draw from word i factors.size() + j.
void sum_draws(std::span<std::int64_t> out, const std::byte* words,
               std::span<const std::int64_t> table, std::span<const std::int64_t> factors) {
  if (factors.size() == 1 && factors.front() == 1) return draw_from_table(out, words, table);
  Buffer<std::int64_t> draws(out.size() * factors.size());
  draw_from_table(draws, words, table);
  std::ranges::fill(out, 0);
  for (const std::int64_t* next = draws.data(); const std::int64_t factor : factors) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < out.size(); ++i) out[i] += factor * next[i * factors.size()];
    ++next;
  }
}

// A row of weighted sums of draws from the table, over 2^shift, in the first `drawn` coefficients
// of each entry. In: they fit a word.
ShortMatrix queue_sums(const Shape& shape, std::size_t drawn, std::span<const std::int64_t> table,
                       std::span<const Recipe::Weight> weights, std::size_t shift,
                       std::function<Shake256(std::size_t col)> hash_of, StreamQueue& queue) {
  std::vector<std::int64_t> factors;
  for (const Recipe::Weight& weight : weights)
    factors.push_back(weight.factor << (weight.shift - shift));
  const Integer bound = std::ssize(table) * std::reduce(factors.begin(), factors.end());
  return fill_coefficients(shape, bound, [&](std::span<std::int64_t> all) {
    if (drawn < shape.degree) std::ranges::fill(all, 0);
    const auto take = [=, degree = shape.degree](const ShakeStreams::Chunk& chunk) {
      sum_draws(all.subspan(chunk.stream * degree + chunk.kept, chunk.count), chunk.bytes, table,
                factors);
      return chunk.count;
    };
    queue.push_back(
        {shape.cols, drawn, factors.size() * sizeof(std::int64_t), std::move(hash_of), take});
  });
}

// The hash of each column, for the word of a value that starts at that draw.
auto column_hashes(Bytes coins, std::size_t first, std::size_t code, std::size_t draw) {
  return [=, prefix = library_xof("noise", coins.span())](std::size_t col) {
    Shake256 hash = prefix.hash(kInternal);
    hash.field(first + col);
    if (code >= kNear) hash.field(code).field(draw);
    return hash;
  };
}

[[noreturn]] void refuse_width(Stddev least, std::size_t widest_code) {
  throw ParameterError(concat("seeded noise cannot reach the width ", least.value(), "; ask for ",
                              Recipe(widest_code).stddev(), " or less"));
}

// Where the CPU has no instruction for it, std::popcount looks its argument up in a table.
std::uint8_t count_bits(std::byte byte) {
  auto bits = std::to_integer<std::uint8_t>(byte);
  bits = static_cast<std::uint8_t>((bits & 0x55) + (bits >> 1 & 0x55));
  bits = static_cast<std::uint8_t>((bits & 0x33) + (bits >> 2 & 0x33));
  return static_cast<std::uint8_t>((bits & 0x0f) + (bits >> 4));
}

// Each nibble, the low one first, gives its two low bits less its two high bits.
ShortMatrix two_bits_less_two(std::size_t degree, Bytes seed, std::size_t index) {
  constexpr std::size_t kNibbles = 16;  // Of a word.
  constexpr std::uint64_t kOnes = 0x1111'1111'1111'1111;
  Buffer<std::uint64_t> words(ceil_div(degree, kNibbles));
  library_xof("binomial 2", seed.span(), index).fill(std::as_writable_bytes(std::span(words)));
  for (std::uint64_t& word : words) {  // Each nibble becomes its value plus 2.
    const std::uint64_t pairs = (word & 5 * kOnes) + (word >> 1 & 5 * kOnes);
    word = (pairs & 3 * kOnes) + 2 * kOnes - (pairs >> 2 & 3 * kOnes);
  }
  return fill_coefficients({1, 1, degree}, 2, [&](std::span<std::int64_t> out) {
    for (std::size_t first = 0; first < out.size(); first += kNibbles) {
      const std::uint64_t word = words[first / kNibbles];
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kNibbles; ++i)
        if (i < out.size()) out[first + i] = static_cast<std::int64_t>(word >> 4 * i & 15) - 2;
    }
  });
}

}  // namespace
}  // namespace detail

void detail::require_coins(Bytes coins) {
  if (coins.span().size() < kLeastCoinBytes)
    throw ParameterError(concat(coins.span().size(),
                                " bytes of coins can be guessed; give at least ", kLeastCoinBytes,
                                " secret, uniform bytes"));
}

SeededNoise::SeededNoise(detail::Internal, std::size_t code) : code_(code) {
  if (code > detail::kWordDraws && (code / detail::kNear != 1 || !detail::Recipe(code).exists()))
    throw ParameterError(
        detail::concat("no seeded noise has the code ", code, "; upgrade postern if it is new"));
}

SeededNoise SeededNoise::at_least(Stddev least) {
  for (std::size_t draws = 1; draws <= detail::kWordDraws; ++draws)
    if (detail::Recipe(draws).stddev() >= least.value()) return {detail::kInternal, draws};
  detail::refuse_width(least, detail::kWordDraws);
}

SeededNoise SeededNoise::near(Stddev least) {
  using detail::kStepUnit;
  const auto reaches = [&](std::size_t code) {
    const detail::Recipe recipe(code);
    return recipe.exists() && recipe.stddev() >= least.value();
  };
  if (reaches(kStepUnit)) return {detail::kInternal, detail::kNear + kStepUnit};
  for (std::size_t draws = 0; draws <= detail::kMostDraws; ++draws)
    for (std::size_t code = draws; code < detail::kNear; code += kStepUnit)
      if (reaches(code)) return {detail::kInternal, detail::kNear + code};
  detail::refuse_width(least, detail::kMostDraws + (detail::kSteps - 1) * kStepUnit);
}

Stddev SeededNoise::stddev() const { return Stddev(detail::Recipe(code_).stddev()); }

// A value past one word is made of several, each from a hash of its own.
ShortMatrix SeededNoise::sample(const Ring& ring, Bytes coins, std::size_t first,
                                std::size_t count) const {
  using Weight = detail::Recipe::Weight;
  detail::require_coins(coins);
  const detail::Recipe recipe(code_);
  const std::vector<Weight> weights = recipe.weights();
  const auto word_from = [&](std::size_t draw) {
    const auto some =
        std::span(weights).subspan(draw, std::min(detail::kWordDraws, weights.size() - draw));
    const std::size_t shift = std::ranges::min(some, {}, &Weight::shift).shift;
    detail::StreamQueue queue;
    ShortMatrix word =
        detail::queue_sums({1, count, ring.degree()}, ring.degree(), recipe.table(), some, shift,
                           detail::column_hashes(coins, first, code_, draw), queue);
    detail::read_streams(queue);
    if (shift != 0) word *= Integer(1) << shift;
    return word;
  };
  ShortMatrix noise = word_from(0);
  for (std::size_t draw = detail::kWordDraws; draw < weights.size(); draw += detail::kWordDraws)
    noise += word_from(draw);
  return noise;
}

ShortMatrix detail::queue_narrow_noise(const Ring& ring, Bytes coins, std::size_t first,
                                       std::size_t count, std::size_t drawn, StreamQueue& queue) {
  const Recipe narrow(0);
  return queue_sums({1, count, ring.degree()}, std::min(drawn, ring.degree()), narrow.table(),
                    narrow.weights(), 0, column_hashes(coins, first, 0, 0), queue);
}

ShortMatrix binomial_noise(const Ring& ring, Bytes seed, std::size_t index, std::size_t bits) {
  detail::require_coins(seed);
  const std::size_t degree = ring.degree();
  if (bits == 2) return detail::two_bits_less_two(degree, seed, index);
  if (bits != 8)
    throw ParameterError(
        detail::concat("there is no binomial noise of ", bits, " bits; choose 2 or 8"));
  const ByteVector bytes = detail::library_xof("binomial", seed.span(), index).bytes(2 * degree);
  return detail::fill_coefficients({1, 1, degree}, 8, [&](std::span<std::int64_t> out) {
    for (std::size_t i = 0; i < degree; ++i)
      out[i] = detail::count_bits(bytes[2 * i]) - detail::count_bits(bytes[2 * i + 1]);
  });
}

}  // namespace postern
