// The C interface, on the samples of test/data/crypto_sign.
#pragma once

#include <string>
#include <vector>

namespace postern::test {

// The first byte picks a set and one of its pk, sk and sm, and the rest takes that part's place.
// Nothing but the sample may sign or open. Throws as the checks of properties.hpp do.
bool check_crypto_sign(const std::string& input);
std::vector<std::string> crypto_sign_seeds();

}  // namespace postern::test
