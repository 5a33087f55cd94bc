#include "postern/signature/message.hpp"

#include "postern/lattice/hashing.hpp"

namespace postern {

Message::Message(const Xof& prefix, const Fingerprint& key)
    : hash_(detail::Shake256::for_purpose("user message")), key_(key) {
  hash_.field(prefix.bytes(sizeof(detail::MessageDigest))).field(key);
}

detail::MessageDigest Message::digest(const Fingerprint& key) const {
  if (key != key_)
    throw ParameterError("this message was begun with another key; call begin_message on this one");
  detail::MessageDigest result;
  hash_.squeeze(result);
  return result;
}

detail::MessageDigest Message::built_in_digest(detail::Internal, const Fingerprint& key) const {
  if (!built_in_)
    throw ParameterError(
        "this message was begun by a scheme of your own; call begin_message on this key");
  return digest(key);
}

}  // namespace postern
