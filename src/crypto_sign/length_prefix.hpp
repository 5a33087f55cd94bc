// The little-endian length before a part whose length varies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace postern::detail {

inline constexpr std::size_t kPrefixBytes = 2;
inline constexpr unsigned long long kMostLength = PTRDIFF_MAX;  // Of any array.

inline void write_length(std::byte* prefix, std::size_t length) noexcept {
  prefix[0] = static_cast<std::byte>(length);
  prefix[1] = static_cast<std::byte>(length >> 8);
}

// The part that `bytes` starts with, unless it runs past them.
inline std::optional<std::span<const std::byte>> part_after_length(
    std::span<const std::byte> bytes) noexcept {
  if (bytes.size() < kPrefixBytes) return std::nullopt;
  const auto length =
      std::to_integer<std::size_t>(bytes[0]) | std::to_integer<std::size_t>(bytes[1]) << 8;
  if (length > bytes.size() - kPrefixBytes) return std::nullopt;
  return bytes.subspan(kPrefixBytes, length);
}

}  // namespace postern::detail
