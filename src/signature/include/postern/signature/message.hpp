#pragma once

#include <concepts>
#include <cstddef>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "postern/support/error.hpp"
#include "postern/support/hash.hpp"

namespace postern {

/// A view of text, or of a contiguous range of bytes, for the length of a call.
class Bytes {
 public:
  template <std::convertible_to<std::string_view> Text>
  Bytes(const Text& text)
      : bytes_(detail::bytes_of(text)) {}  // NOLINT(google-explicit-constructor)
  template <std::ranges::contiguous_range Range>
    requires(!std::convertible_to<Range, std::string_view> &&
             sizeof(std::ranges::range_value_t<Range>) == 1)
  Bytes(const Range& range)  // NOLINT(google-explicit-constructor)
      : bytes_(std::as_bytes(std::span(range))) {}

  std::span<const std::byte> span() const noexcept { return bytes_; }

 private:
  std::span<const std::byte> bytes_;
};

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
