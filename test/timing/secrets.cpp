#include "timing/secrets.hpp"

#include <valgrind/memcheck.h>

#include <algorithm>
#include <array>
#include <vector>

namespace postern::test {

// The linker sends the library's calls of detail::declassify_bytes here.
void take_mark_off(const std::byte* data, std::size_t size) asm("__wrap_" POSTERN_DECLASSIFY);
void take_mark_off(const std::byte* data, std::size_t size) {
  VALGRIND_MAKE_MEM_DEFINED(data, size);
}

RawBytes raw(const detail::Grid& grid) {
  return raw(std::span(grid.all().data, grid.shape().size() * grid.limbs()));
}

void mark_secret(RawBytes bytes) { VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size()); }

Rng secret_rng(std::string_view seed) {
  std::array<std::byte, 32> key{};
  Rng::from_seed(seed).fill(key);
  mark_secret(key);
  return Rng::from_seed(key);
}

void reveal(RawBytes result) {
  std::vector<unsigned char> marks(result.size());
  ASSERT_EQ(VALGRIND_GET_VBITS(result.data(), marks.data(), marks.size()), 1)
      << "run this under Valgrind";
  EXPECT_TRUE(std::ranges::any_of(marks, [](unsigned char bits) { return bits != 0; }))
      << "no secret reached the result";
  take_mark_off(result.data(), result.size());
}

unsigned leaks() { return VALGRIND_COUNT_ERRORS; }

}  // namespace postern::test
