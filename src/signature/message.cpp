#include "postern/signature/message.hpp"

#include <bit>

#include "postern/lattice/hashing.hpp"
#include "postern/support/detail/bit_stream.hpp"

namespace postern {
namespace {

constexpr std::size_t kMostKeptBytes = std::size_t{256} << 20;

void require_same_key(const Fingerprint& key, const Fingerprint& beginner) {
  if (key != beginner)
    throw ParameterError("this message was begun with another key; call begin_message on this one");
}

}  // namespace

Message::Message(const Xof& prefix, const Fingerprint& key)
    : hash_(detail::Shake256::for_purpose("user message")), key_(key) {
  hash_.field(prefix.bytes(sizeof(detail::MessageDigest))).field(key);
}

Message& Message::update(Bytes bytes) {
  if (hashing_ == detail::MessageHashing::on_arrival) {
    hash_.absorb(bytes.span());
    return *this;
  }
  if (bytes.span().size() > kMostKeptBytes - kept_.size())
    throw ParameterError(detail::concat(
        "Falcon hashes its salt first and must keep a message that comes in pieces, and this one "
        "passes the limit of ",
        kMostKeptBytes >> 20, " MiB; give it whole, as a file or as one range of bytes"));
  // Powers of two, so that growing never holds more than 1.5 times the limit.
  kept_.reserve(std::bit_ceil(kept_.size() + bytes.span().size()));
  detail::append(kept_, bytes.span());
  return *this;
}

Message& Message::end_with(detail::Internal, detail::MessageSource source) {
  if (hashing_ == detail::MessageHashing::on_arrival) {
    source(hash_);
  } else {
    ending_ = std::move(source);
  }
  return *this;
}

Message& Message::end_with(detail::Internal, Bytes bytes) {
  return end_with(detail::kInternal,
                  [bytes](detail::Shake256& hash) { hash.absorb(bytes.span()); });
}

void Message::replay(detail::Internal, detail::Shake256& hash) const {
  if (!kept_.empty()) hash.absorb(kept_);
  if (ending_) ending_(hash);
}

detail::MessageDigest Message::digest(const Fingerprint& key) const {
  require_same_key(key, key_);
  detail::MessageDigest result;
  if (hashing_ == detail::MessageHashing::on_arrival) {
    hash_.squeeze(result);
  } else {
    detail::Shake256 hash = hash_;
    replay(detail::kInternal, hash);
    hash.squeeze(result);
  }
  return result;
}

void Message::require_key(detail::Internal, const Fingerprint& key) const {
  if (!built_in_)
    throw ParameterError(
        "this message was begun by a scheme of your own; call begin_message on this key");
  require_same_key(key, key_);
}

}  // namespace postern
