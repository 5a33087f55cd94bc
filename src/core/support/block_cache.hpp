// Freed blocks, kept for the next request of the same size. malloc hands blocks this large back to
// the system, and must fault them in again. benchmark/blocks.cpp measures what that costs.
#pragma once

#include <cstddef>

namespace postern::detail {

// Aligned for any vector load. Null if there is no memory.
void* take_block(std::size_t bytes) noexcept;
void return_block(void* data, std::size_t bytes) noexcept;

}  // namespace postern::detail
