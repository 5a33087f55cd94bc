#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "postern/support/buffer.hpp"

namespace postern {
namespace detail {

// Wipes every block that a container gives up, including those it outgrows.
template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class Other>
  explicit WipingAllocator(const WipingAllocator<Other>& /*other*/) noexcept {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* data, std::size_t count) noexcept {
    wipe(data, count * sizeof(T));
    std::allocator<T>().deallocate(data, count);
  }
  bool operator==(const WipingAllocator&) const = default;
};

template <class T>
using WipedVector = std::vector<T, WipingAllocator<T>>;

}  // namespace detail

/// A vector of bytes that is wiped when it dies, since it may hold a secret key.
using ByteVector = detail::WipedVector<std::byte>;

}  // namespace postern
