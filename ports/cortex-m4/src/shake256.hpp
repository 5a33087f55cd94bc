#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace postern::m4 {

// FIPS 202. It is not wiped when it dies: see `on_clean_stack`.
class Shake256 {
 public:
  Shake256& absorb(std::span<const std::byte> data);
  // Ends the hash.
  void squeeze(std::span<std::byte> out);

  using State = std::array<std::uint32_t, 50>;

 private:
  void absorb_block();

  State state_{};
  alignas(4) std::array<std::byte, 136> block_{};
  std::size_t used_ = 0;
};

}  // namespace postern::m4
