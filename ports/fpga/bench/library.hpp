// The host's share: it passes between the library's files and the cores' frames.
#pragma once

#include <string>

#include "model.hpp"

namespace fpga::library {

// The frames in binary files of ring-tesla-2. Each throws if the library refuses the file.
Bytes secret_frame_in(const Bytes& file);
Bytes public_frame_in(const Bytes& file);
Bytes signature_file(const Bytes& packed);

// The rest take and give frames.
struct KeyPair {
  Bytes secret, verifying;
};
KeyPair generate_keys(const std::string& seed);
Bytes sign(const Bytes& secret, const Bytes& message);

bool accepts_secret(const Bytes& secret);
bool decodes(const Bytes& packed);
bool verifies(const Bytes& verifying, const Bytes& message, const Bytes& packed);

}  // namespace fpga::library
