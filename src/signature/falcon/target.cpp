#include <array>
#include <cstdint>

#include "postern/signature/detail/falcon.hpp"
#include "postern/support/detail/shake_lanes.hpp"

namespace postern::detail {

// Big-endian words of 16 bits. Those under 5 q are reduced, and the others are dropped.
Matrix<> falcon_target(const Ring& ring, const Shake256& salted_message) {
  constexpr std::uint32_t kModulus = 12289;
  Shake256Lanes output(salted_message, 1);
  const auto fill = [&](std::span<std::int64_t> values) {
    std::array<std::uint8_t, Shake256Lanes::kBlockBytes> block;
    for (std::size_t count = 0; count < values.size();) {
      output.squeeze(std::as_writable_bytes(std::span(block)));
      for (std::size_t i = 0; i < block.size() && count < values.size(); i += 2) {
        const std::uint32_t word = 256U * block[i] + block[i + 1];
        values[count] = word % kModulus;
        count += word < 5 * kModulus ? 1 : 0;
      }
    }
  };
  return {ring, fill_coefficients({1, 1, ring.degree()}, kModulus - 1, fill)};
}

}  // namespace postern::detail
