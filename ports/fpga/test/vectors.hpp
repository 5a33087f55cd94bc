// The cases of test/data/fiat_shamir/ring-tesla-2.json, as frames.
#pragma once

#include <string>
#include <vector>

#include "model.hpp"

namespace fpga {

struct VectorCase {
  bool valid;
  std::string why;
  Bytes key, message, packed;
};

std::vector<VectorCase> read_vectors();

}  // namespace fpga
