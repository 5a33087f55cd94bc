#include "chacha20.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace postern::m4 {
namespace {

constexpr std::size_t kCounter = 12;

[[gnu::always_inline]] inline void quarter_round(std::uint32_t& a, std::uint32_t& b,
                                                 std::uint32_t& c, std::uint32_t& d) {
  d = std::rotl(d ^ (a += b), 16);
  b = std::rotl(b ^ (c += d), 12);
  d = std::rotl(d ^ (a += b), 8);
  b = std::rotl(b ^ (c += d), 7);
}

}  // namespace

ChaCha20::ChaCha20(std::span<const std::byte, 32> key) : input_{} {
  std::memcpy(input_.data(), "expand 32-byte k", 16);
  std::memcpy(&input_[4], key.data(), key.size());
}

void ChaCha20::next_block() {
  Block x = input_;
#pragma GCC unroll 1
  for (int round = 0; round < 20; round += 2) {
    // Columns, and then diagonals.
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
      const std::size_t slant = i / 4;
      quarter_round(x[i % 4], x[4 + (i + slant) % 4], x[8 + (i + 2 * slant) % 4],
                    x[12 + (i + 3 * slant) % 4]);
    }
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < x.size(); ++i) output_[i] = x[i] + input_[i];
  ++input_[kCounter];
  used_ = 0;
}

void ChaCha20::fill(std::span<std::byte> out) {
  while (!out.empty()) {
    if (used_ == sizeof output_) next_block();
    const std::size_t count = std::min(out.size(), sizeof output_ - used_);
    std::memcpy(out.data(), &std::as_bytes(std::span(output_))[used_], count);
    used_ += count;
    out = out.subspan(count);
  }
}

}  // namespace postern::m4
