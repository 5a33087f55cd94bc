// Falcon's raw formats under the fuzzer.
#pragma once

#include <string>
#include <vector>

namespace postern::test {

// Reads the bytes as each kind of each set. What is read must be written back as it came, but for
// a signature's padding, and must not pass for a sample that it is not.
bool check_falcon(const std::string& input);
std::vector<std::string> falcon_seeds();

}  // namespace postern::test
