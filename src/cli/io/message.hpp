// What `sign` and `verify` share.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "command.hpp"
#include "io/streams.hpp"
#include "postern/signature/message.hpp"

namespace postern::cli {

inline Flag context_flag() {
  return {"--context", "TEXT", "A purpose, which must be the same to sign and to verify"};
}

enum class MessageUse : bool { signing, verifying };

/// FILE under --context. Falcon hashes it only when the salt is known: once to verify, and several
/// times to sign. So just what cannot be read again is kept in memory, and only to sign.
Message read_message(const auto& key, const Arguments& arguments, MessageUse use) {
  Message message = key.begin_message(arguments.text("--context"));
  const auto input = std::make_shared<Input>(arguments.text("FILE"));
  if (use == MessageUse::signing && !input->rewind()) {
    input->read_pieces([&](std::string_view piece) { message.update(piece); });
    return message;
  }
  message.end_with(detail::kInternal, [input](detail::Shake256& hash) {
    input->rewind();
    input->read_pieces([&](std::string_view piece) { hash.absorb(detail::bytes_of(piece)); });
  });
  return message;
}

/// What `flag` names, or else FILE.sig, or else the standard stream.
inline std::string signature_path(const Arguments& arguments, std::string_view flag) {
  const std::string file = arguments.text("FILE");
  return arguments.text(flag, file == kStandardStream ? file : file + ".sig");
}

}  // namespace postern::cli
