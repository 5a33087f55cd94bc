// Files in Falcon's own formats, which have no envelope.
#pragma once

#include <string>

#include "postern/support/bytes.hpp"

namespace postern::cli {

/// The bytes of a file that holds them as they are, or as hex or base64 text.
ByteVector read_raw(const std::string& path);

/// Throws FormatError, with the command that converts it, if the file looks like one of those.
void refuse_if_raw(const std::string& path);

}  // namespace postern::cli
