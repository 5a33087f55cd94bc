#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "postern/math/detail/random_source.hpp"
#include "postern/math/detail/word_pair.hpp"

namespace postern::detail {

// The binary digits of a chance, the first one lowest.
using Coin = std::array<std::uint32_t, 4>;

// A source's bytes, a few bits at a time. Variable time.
class RandomBits {
 public:
  // It lies apart, so that the source never sees this object, which can then stay in registers.
  using Store = std::array<std::uint32_t, 64>;

  RandomBits(RandomSource& source, Store& store) noexcept : source_(source), store_(store) {}

  // In: count < 32.
  [[gnu::always_inline]] std::uint32_t take(unsigned count) {
    std::uint32_t bits = pool_;
    if (count <= held_) [[likely]] {
      pool_ >>= count;
    } else {
      if (next_ == 0) source_.fill(std::as_writable_bytes(std::span(store_)));
      const std::uint32_t word = store_[next_];
      next_ = (next_ + 1) % store_.size();
      bits |= word << held_;
      pool_ = word >> (count - held_);
      held_ += 32;
    }
    held_ -= count;
    return bits & ~(~std::uint32_t{0} << count);
  }

  [[gnu::always_inline]] std::uint32_t below(std::size_t bound) {
    const auto count = static_cast<unsigned>(std::bit_width(bound - 1));
    for (;;)
      if (const std::uint32_t value = take(count); value < bound) return value;
  }

  // In units of 2^-128.
  [[gnu::always_inline]] WordPair fraction() {
    WordPair value{};
#pragma GCC unroll 1
    for (int word = 0; word < 4; ++word) {
      const std::uint32_t low = take(16);
      value = {value.high << 32 | value.low >> 32, value.low << 32 | take(16) << 16 | low};
    }
    return value;
  }

  // It stops at the first digit that differs from its random bit: the second, on average.
  [[gnu::always_inline]] bool coin(const Coin& chance) {
    if (const unsigned agreeing = std::countr_zero(pool_ ^ chance[0]); agreeing < held_)
        [[likely]] {
      pool_ >>= agreeing + 1;
      held_ -= agreeing + 1;
      return (chance[0] >> agreeing & 1) != 0;
    }
    for (unsigned digit = 0; digit < 128; ++digit)
      if (const std::uint32_t bit = take(1); bit != (chance[digit / 32] >> digit % 32 & 1))
        return bit == 0;
    return false;
  }

 private:
  RandomSource& source_;
  Store& store_;
  std::size_t next_ = 0;
  std::uint32_t pool_ = 0;
  unsigned held_ = 0;  // Under 32.
};

}  // namespace postern::detail
