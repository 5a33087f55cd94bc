// Linked ahead of the library, these take the place of its block_cache.cpp.
#include <cstdlib>

#include "block_cache.hpp"

void* postern::detail::take_block(std::size_t bytes) noexcept {
  void* data = nullptr;
  return posix_memalign(&data, 64, bytes) == 0 ? data : nullptr;
}

void postern::detail::return_block(void* data, std::size_t /*bytes*/) noexcept { std::free(data); }
