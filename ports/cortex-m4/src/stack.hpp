#pragma once

#include <cstddef>

#include "postern/support/detail/buffer.hpp"

namespace postern::m4 {

[[gnu::noinline]] inline void wipe_stack(std::size_t bytes) {
  detail::wipe(__builtin_alloca(bytes), bytes);
}

// Runs `work`, and then wipes that many bytes of stack, which must be all that it used. Only this
// reaches the registers that the compiler spilled, so nothing within needs to wipe its own locals.
template <class Work>
auto on_clean_stack(std::size_t bytes, const Work& work) {
  const auto result = [&]() __attribute__((noinline)) { return work(); }();
  wipe_stack(bytes);
  return result;
}

}  // namespace postern::m4
