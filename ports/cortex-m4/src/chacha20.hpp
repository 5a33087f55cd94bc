#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "postern/math/detail/random_source.hpp"

namespace postern::m4 {

// The key stream of Bernstein's ChaCha20, with the nonce 0, for up to 2^32 blocks. It is not wiped
// when it dies: see `on_clean_stack`.
class ChaCha20 final : public detail::RandomSource {
 public:
  explicit ChaCha20(std::span<const std::byte, 32> key);
  void fill(std::span<std::byte> out) override;

 private:
  using Block = std::array<std::uint32_t, 16>;
  void next_block();

  Block input_, output_;
  std::size_t used_ = sizeof output_;
};

}  // namespace postern::m4
