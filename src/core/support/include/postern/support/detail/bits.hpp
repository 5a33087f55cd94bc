// Numbers as runs of bits, in memory that the caller owns. Bits fill each byte from its least
// significant end, and numbers start with their lowest bit.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

namespace postern::detail {

constexpr std::uint64_t low_mask(std::size_t bits) noexcept {  // bits < 64
  return (std::uint64_t{1} << bits) - 1;
}

class BitWriter {
 public:
  // Writes at `room`, which must hold all that is put.
  explicit BitWriter(std::byte* room) noexcept : next_(room) {}
  BitWriter(const BitWriter&) = delete;
  BitWriter& operator=(const BitWriter&) = delete;
  ~BitWriter() {
    for (std::size_t bit = 0; bit < held_; bit += 8)
      *next_++ = static_cast<std::byte>(word_ >> bit);
  }

  // Needs value < 2^count and count < 64.
  void put(std::uint64_t value, std::size_t count) noexcept {
    word_ |= value << held_;
    held_ += count;
    if (held_ < 64) return;
    const std::uint64_t full = word_;
    std::memcpy(next_, &full, sizeof full);
    next_ += sizeof full;
    held_ -= 64;
    word_ = value >> (count - held_);
  }

  // The same without a branch, for counts that cannot be predicted. Needs 8 bytes of room to spare.
  void put_irregular(std::uint64_t value, std::size_t count) noexcept {
    const std::uint64_t word = word_ | value << held_;
    const std::uint64_t full = (held_ + count) / 64;
    std::memcpy(next_, &word, sizeof word);
    next_ += full * sizeof word;
    word_ = (word & (full - 1)) | (value >> 1 >> (63 - held_));
    held_ = (held_ + count) % 64;
  }

  // Puts value(0) to value(63), with shifts that are known when compiling. Needs all that was put
  // before to fill whole words.
  template <std::size_t Count, class Value>
  void put_64(const Value& value) noexcept {
    BitWriter run(std::exchange(next_, next_ + 8 * Count));
#pragma GCC unroll 64
    for (std::size_t i = 0; i < 64; ++i) run.put(value(i), Count);
  }

  // Just past the last byte that has any bits so far.
  const std::byte* end() const noexcept { return next_ + (held_ + 7) / 8; }

  // That many zeros, then a one.
  void put_unary(std::uint64_t zeros) noexcept {
    for (; zeros >= 32; zeros -= 32) put(0, 32);
    put(std::uint64_t{1} << zeros, static_cast<unsigned>(zeros) + 1);
  }

 private:
  std::byte* next_;
  std::uint64_t word_ = 0;
  std::size_t held_ = 0;
};

// Reads zeros past the end, so that loops need no checks: `overran` reports it.
class BitReader {
 public:
  static constexpr std::size_t kPeekBits = 56;  // What one load yields at any bit offset.

  explicit BitReader(std::span<const std::byte> data) noexcept : data_(data) {}

  std::size_t bits_left() const noexcept {
    return 8 * data_.size() - std::min(position_, 8 * data_.size());
  }

  // Needs count < 64.
  std::uint64_t get(std::size_t count) noexcept {
    std::uint64_t value = peek();
    if (count > kPeekBits) value = (value & low_mask(kPeekBits)) | (peek(kPeekBits) << kPeekBits);
    position_ += count;
    return value & low_mask(count);
  }

  std::uint64_t get_unary() noexcept {
    const std::size_t start = position_;
    while (peek() == 0 && bits_left() > 0) position_ += kPeekBits;
    position_ += static_cast<std::size_t>(std::countr_zero(peek())) + 1;
    return position_ - start - 1;
  }

  // At least kPeekBits of what comes next.
  std::uint64_t ahead() const noexcept { return peek(); }
  void skip(std::size_t count) noexcept { position_ += count; }

  bool overran() const noexcept { return position_ > 8 * data_.size(); }
  // Moves to the end of the byte. False if a bit on the way is set.
  bool skip_padding() noexcept { return get(-position_ % 8) == 0; }
  // In: no overrun, and the padding has been skipped.
  std::span<const std::byte> rest() const noexcept { return data_.subspan(position_ / 8); }

 private:
  std::uint64_t peek(std::size_t ahead = 0) const noexcept {
    const std::size_t byte = (position_ + ahead) / 8;
    std::uint64_t word = 0;
    if (byte + sizeof word <= data_.size()) [[likely]] {
      std::memcpy(&word, data_.data() + byte, sizeof word);
    } else {
      for (std::size_t i = byte; i < data_.size(); ++i)
        word |= std::to_integer<std::uint64_t>(data_[i]) << (8 * (i - byte));
    }
    return word >> (position_ % 8);
  }

  std::span<const std::byte> data_;
  std::size_t position_ = 0;
};

}  // namespace postern::detail
