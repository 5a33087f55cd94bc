#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "postern/support/bytes.hpp"
#include "postern/support/detail/internal.hpp"
#include "postern/support/error.hpp"
#include "postern/support/hash.hpp"

namespace postern {
namespace detail {
using MessageDigest = std::array<std::byte, 64>;
}  // namespace detail

class Xof;

/// A message of any length, hashed as it arrives. A key's begin_message() makes one, which serves
/// that key and its partner alone.
class Message {
 public:
  /// For the begin_message() of a scheme of your own. `prefix` holds your purpose and the context.
  /// No built-in key takes such a message, whatever `key` is.
  Message(const Xof& prefix, const Fingerprint& key);

  Message& update(Bytes bytes) {
    hash_.absorb(bytes.span());
    return *this;
  }

  /// The hash of the prefix, the key and the bytes so far, for a scheme of your own to sign.
  /// Throws ParameterError if the message was begun with another key.
  std::array<std::byte, 64> digest(const Fingerprint& key) const;

  /// @cond Internal
  Message(detail::Internal, detail::Shake256 prefix, const Fingerprint& key)
      : hash_(std::move(prefix)), key_(key), built_in_(true) {}
  detail::MessageDigest built_in_digest(detail::Internal, const Fingerprint& key) const;
  /// @endcond

 private:
  detail::Shake256 hash_;
  Fingerprint key_;
  bool built_in_ = false;  // A fingerprint is public, so it does not show who chose the prefix.
};

namespace detail {
// Throws ParameterError unless that built-in key began the message.
inline MessageDigest digest_of(const Message& message, const Fingerprint& key) {
  return message.built_in_digest(kInternal, key);
}
}  // namespace detail

}  // namespace postern
