#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "postern/support/detail/buffer.hpp"

namespace postern::m4 {

template <std::size_t Bytes>
[[gnu::noinline]] void wipe_stack() {
  std::array<std::uint32_t, Bytes / 4> below;
  detail::wipe(below.data(), Bytes);
}

// Runs `work`, and then wipes that many bytes of stack, which must be all that it used. Only this
// reaches the registers that the compiler spilled, so nothing within needs to wipe its own locals.
template <std::size_t Bytes, class Work>
auto on_clean_stack(const Work& work) {
  const auto result = [&]() __attribute__((noinline)) { return work(); }();
  wipe_stack<Bytes>();
  return result;
}

}  // namespace postern::m4
