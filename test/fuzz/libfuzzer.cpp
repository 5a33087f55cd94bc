// postern_fuzz --TARGET CORPUS [libFuzzer's options] adds the target's seeds to the folder CORPUS,
// and fuzzes. With a file in its place, it runs that input.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "formats/samples.hpp"
#include "fuzz/tampering.hpp"
#include "fuzz/targets.hpp"

namespace {
const postern::test::FuzzTarget* chosen = nullptr;
}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  using namespace postern::test;
  for (const FuzzTarget& target : fuzz_targets())
    if (*argc > 2 && (*argv)[1] == "--" + std::string(target.name)) chosen = &target;
  if (chosen == nullptr) {
    std::cerr << "Usage: postern_fuzz --TARGET CORPUS [OPTION...]; targets.cpp lists the targets\n";
    std::exit(2);
  }
  const std::filesystem::path corpus = (*argv)[2];
  if (!std::filesystem::is_directory(corpus)) return 0;
  for (int number = 0; const std::string& seed : chosen->seeds())
    write_file(corpus / ("seed-" + std::to_string(number++)), seed);
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

// Most of a file is coefficients, which teach little, so half of the changes go to its start.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                    unsigned seed) {
  constexpr std::size_t kHead = 256;
  postern::test::Random random(seed);
  if (random() % 2 == 0 || size <= kHead) return LLVMFuzzerMutate(data, size, most);
  std::string input(reinterpret_cast<const char*>(data), size);
  if (random() % 2 == 0) {
    input = postern::test::mutated(input, random);
  } else {
    const std::size_t length = LLVMFuzzerMutate(data, kHead, std::min(size, 2 * kHead));
    input.replace(0, kHead, reinterpret_cast<const char*>(data), length);
  }
  return input.copy(reinterpret_cast<char*>(data), most);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
