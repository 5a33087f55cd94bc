#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "postern/support/bytes.hpp"
#include "postern/support/error.hpp"
#include "postern/support/hash.hpp"

namespace postern {

/// A message of any length, hashed as it arrives. A key's begin_message() makes one, which serves
/// that key and its partner alone.
class Message {
 public:
  Message& update(Bytes bytes) {
    hash_.absorb(bytes.span());
    return *this;
  }

  // Not public.
  using Digest = std::array<std::byte, 64>;
  Message(detail::Shake256 prefix, const detail::Digest& key)
      : hash_(std::move(prefix)), key_(key) {}
  Digest digest_for(const detail::Digest& key) const {
    if (key != key_)
      throw ParameterError(
          "this message was begun with another key; call begin_message on this one");
    Digest digest;
    hash_.squeeze(digest);
    return digest;
  }

 private:
  detail::Shake256 hash_;
  detail::Digest key_;
};

}  // namespace postern
