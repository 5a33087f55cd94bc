// Changes to files, as accidents and forgers make them.
#pragma once

#include <random>
#include <string>

namespace postern::test {

// The standard fixes this engine's output, so a seed gives the same changes everywhere.
using Random = std::mt19937_64;

// One to three small changes, which favour the headers and the last fields.
std::string mutated(std::string bytes, Random& random);

// With every length and checksum made right again, in any form, encrypted file, store or archive.
// JSON loses the digests that it may leave out.
std::string repaired(std::string bytes);

}  // namespace postern::test
