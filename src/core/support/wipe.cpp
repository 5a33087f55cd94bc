#include <cstring>

#include "postern/support/detail/buffer.hpp"

namespace postern::detail {

void wipe(void* data, std::size_t bytes) noexcept {
  std::memset(data, 0, bytes);
  asm volatile("" : : "r"(data) : "memory");  // To the compiler, the zeros are now read.
}

}  // namespace postern::detail
