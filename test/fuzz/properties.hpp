// What must hold of any bytes that a reader is given. A broken property throws std::logic_error,
// and any exception but a clean refusal passes through. Each returns whether the bytes were read.
#pragma once

#include <string>
#include <string_view>

#include "formats/samples.hpp"

namespace postern::test {

void require(bool holds, std::string_view property);

// A stored object in any form, an encrypted file, or a store of issued keys. What loads must save
// again, and must not pass for a sample that means something else.
bool check_file(const std::string& bytes);
// As each of cereal's archives.
bool check_archive(const std::string& bytes);
// As a policy, and as a list of attributes.
bool check_policy(const std::string& text);

}  // namespace postern::test
