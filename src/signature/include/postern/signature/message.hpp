#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <utility>

#include "postern/support/bytes.hpp"
#include "postern/support/detail/internal.hpp"
#include "postern/support/error.hpp"
#include "postern/support/hash.hpp"

namespace postern {
namespace detail {
using MessageDigest = std::array<std::byte, 64>;
// Gives a hash bytes that lie elsewhere.
using MessageSource = std::function<void(Shake256& hash)>;
// A hash that starts with the salt cannot begin before the signature does.
enum class MessageHashing : bool { on_arrival, after_salt };
}  // namespace detail

class Xof;

/// A message of any length, hashed as it arrives. A key's begin_message() makes one, which serves
/// that key and its partner alone. Falcon hashes its salt first, so a message of a Falcon key keeps
/// its bytes, up to 256 MiB. Longer ones go to sign() and verify() whole, which copy nothing.
class Message {
 public:
  /// For the begin_message() of a scheme of your own. `prefix` holds your purpose and the context.
  /// No built-in key takes such a message, whatever `key` is.
  Message(const Xof& prefix, const Fingerprint& key);

  /// Throws ParameterError, and takes none of the bytes, if a Falcon key's limit would be passed.
  Message& update(Bytes bytes);

  /// The hash of the prefix, the key and the bytes so far, for a scheme of your own to sign.
  /// Throws ParameterError if the message was begun with another key.
  std::array<std::byte, 64> digest(const Fingerprint& key) const;

  /// @cond Internal
  Message(detail::Internal, detail::Shake256 prefix, const Fingerprint& key,
          detail::MessageHashing hashing = detail::MessageHashing::on_arrival)
      : hash_(std::move(prefix)), key_(key), built_in_(true), hashing_(hashing) {}
  // The last bytes, which are not copied. After the salt, the source runs each time that the
  // message is hashed: once to verify, and to sign once more than there are attempts.
  Message& end_with(detail::Internal, detail::MessageSource source);
  Message& end_with(detail::Internal, Bytes bytes);  // In: they outlive the message.
  detail::MessageHashing hashing(detail::Internal) const noexcept { return hashing_; }
  // Throws ParameterError unless that built-in key began the message.
  void require_key(detail::Internal, const Fingerprint& key) const;
  // Gives the hash the bytes that wait for a salt, if there are any.
  void replay(detail::Internal, detail::Shake256& hash) const;
  /// @endcond

 private:
  detail::Shake256 hash_;
  Fingerprint key_;
  bool built_in_ = false;  // A fingerprint is public, so it does not show who chose the prefix.
  detail::MessageHashing hashing_ = detail::MessageHashing::on_arrival;
  ByteVector kept_;
  detail::MessageSource ending_;
};

namespace detail {
// Throws ParameterError unless that built-in key began the message.
inline MessageDigest digest_of(const Message& message, const Fingerprint& key) {
  message.require_key(kInternal, key);
  return message.digest(key);
}
}  // namespace detail

}  // namespace postern
