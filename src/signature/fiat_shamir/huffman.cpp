#include "fiat_shamir/huffman.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <queue>
#include <utility>

#include "postern/math/detail/wide_gaussian.hpp"

namespace postern::detail {
namespace {

// 2^28 times the mean of share(x) / whole, for x from the Gaussian.
template <class Share>
Word expectation(const std::vector<Word>& weights, std::int32_t whole, const Share& share) {
  DoubleWord part = weights[0] * share(0);
  DoubleWord total = weights[0] * whole;
  for (std::int32_t x = 1; x < std::ssize(weights); ++x) {
    part += weights[x] * (share(x) + share(-x));
    total += weights[x] * 2 * whole;
  }
  return static_cast<Word>((part << 28) / total);
}

// Huffman's construction. Of equal weights, the older node is merged first.
std::vector<std::uint8_t> code_lengths(const std::vector<Word>& weights) {
  using Node = std::pair<Word, std::size_t>;
  std::priority_queue<Node, std::vector<Node>, std::greater<>> roots;
  for (std::size_t leaf = 0; leaf < weights.size(); ++leaf) roots.emplace(weights[leaf], leaf);
  std::vector<std::size_t> parents(2 * weights.size() - 1);
  for (std::size_t node = weights.size(); node < parents.size(); ++node) {
    Word weight = 0;
    for (int child = 0; child < 2; ++child, roots.pop()) {
      weight += roots.top().first;
      parents[roots.top().second] = node;
    }
    roots.emplace(weight, node);
  }
  std::vector<std::uint8_t> depths(parents.size());
  for (std::size_t node = parents.size() - 1; node-- > 0;)
    depths[node] = static_cast<std::uint8_t>(depths[parents[node]] + 1);
  depths.resize(weights.size());
  return depths;
}

}  // namespace

HuffmanTables::HuffmanTables(const BlissSet& set, unsigned index_bits)
    : raw_bits_(set.raw_bits),
      least_high_(-set.entry_bound >> set.raw_bits),
      hints_(2 * set.hint_bound() + 1),
      first_match_(std::size_t{1} << index_bits) {
  std::vector<Word> gaussian;
  for (const Integer& weight : WideGaussian(Stddev(set.stddev)).weights())
    gaussian.push_back((weight >> (WideGaussian::kFractionBits - 32)).to_int64());

  // A hint is e / 2^d, rounded up or down at random.
  const std::int32_t step = 1 << set.dropped_bits;
  std::vector<Word> hint_chances;
  for (std::int32_t hint = -set.hint_bound(); hint <= set.hint_bound(); ++hint)
    hint_chances.push_back(expectation(gaussian, step, [&](std::int32_t e) {
      return std::max(0, step - std::abs(e - hint * step));
    }));

  constexpr Word kLeastWeight = Word{1} << 32;  // A chance of 2^-24, which keeps codewords short.
  std::vector<Word> weights;
  for (std::int32_t high = least_high_; high <= set.entry_bound >> raw_bits_; ++high) {
    const Word chance =
        expectation(gaussian, 1, [&](std::int32_t z1) { return z1 >> raw_bits_ == high; });
    for (const Word hint_chance : hint_chances)
      weights.push_back(std::max(chance * hint_chance, kLeastWeight));
  }

  // The canonical code: codewords count upward, by length and then by pair.
  const std::vector<std::uint8_t> lengths = code_lengths(weights);
  words_.resize(lengths.size());
  std::vector<std::uint16_t> by_length;
  Word next = 0;
  for (std::uint8_t length = 1; length <= PairCode::kMostBits; ++length, next *= 2) {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if (lengths[i] != length) continue;
      words_[i] =
          PairCode::codeword(static_cast<std::uint32_t>(reverse_bits(next++, length)), length);
      by_length.push_back(static_cast<std::uint16_t>(i));
    }
  }
  next_match_.resize(words_.size());
  for (std::size_t rank = by_length.size(); rank-- > 0;) {
    const std::uint16_t i = by_length[rank];
    for (Word start = words_[i] & low_mask(index_bits); start < first_match_.size();
         start += Word{1} << lengths[i])
      next_match_[i] = std::exchange(first_match_[start], i);
  }
}

}  // namespace postern::detail
