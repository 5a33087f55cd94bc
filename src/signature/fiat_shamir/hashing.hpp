// The hashes that bind a signature to its set, key and message. docs/fiat-shamir.md defines them.
// A Hash is SHAKE256, with `absorb` and `squeeze`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace postern::detail {

// Starts with "postern/1/", the label, "/", the purpose and a zero byte.
template <class Hash>
Hash& begin_hash(Hash& hash, std::string_view label, std::string_view purpose) {
  std::array<char, 64> prefix;  // The longest label and purpose take 47 bytes.
  char* end = prefix.data();
  for (const std::string_view part : {std::string_view("postern/1/"), label, {"/"}, purpose})
    end = std::ranges::copy(part, end).out;
  *end++ = 0;
  return hash.absorb(std::as_bytes(std::span(prefix.data(), end)));
}

// Turns 32 fresh bytes into the key of one signature's masks. Whatever changes how their stream is
// used must change the stream: the set, which the seed covers, and the sampler's method and
// version, which are its `use`. All of it fits one block of the hash.
template <class Hash>
void key_masks(std::span<std::byte, 32> fresh, std::span<const std::byte, 32> seed,
               std::span<const std::byte, 64> message_digest, std::span<const std::byte, 2> use) {
  Hash().absorb(seed).absorb(fresh).absorb(message_digest).absorb(use).squeeze(fresh);
}

}  // namespace postern::detail
