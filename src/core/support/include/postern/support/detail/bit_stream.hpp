// Runs of bits as parts of a file.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "postern/support/bytes.hpp"
#include "postern/support/detail/bits.hpp"
#include "postern/support/detail/fields.hpp"

namespace postern::detail {

inline void append(ByteVector& out, std::span<const std::byte> data) {
  if (data.empty()) return;
  out.resize(out.size() + data.size());
  std::memcpy(out.data() + out.size() - data.size(), data.data(), data.size());
}

// Appends `total_bits` bits to `out`, in whole bytes. Those that are not put are zeros.
inline BitWriter append_bits(ByteVector& out, std::size_t total_bits) {
  const std::size_t start = out.size();
  const std::size_t end = start + (total_bits + 7) / 8;
  // The spare room keeps a checksum from moving the whole array.
  if (end > out.capacity()) out.reserve(std::max(end + 128, 2 * start));
  out.resize(end);
  return BitWriter(out.data() + start);
}

// The bytes after those that were read. Throws on an overrun, or padding that is not zero.
inline std::span<const std::byte> finish_reading(BitReader& reader) {
  if (reader.overran()) throw_damaged("an array runs past the end of the contents");
  if (!reader.skip_padding()) throw_damaged("an array is padded with bits that are not zero");
  return reader.rest();
}

}  // namespace postern::detail
