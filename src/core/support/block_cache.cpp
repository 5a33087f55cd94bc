#include "block_cache.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>

#ifndef __has_feature
#define __has_feature(name) 0  // NOLINT: GCC has it from release 14.
#endif

namespace postern::detail {
namespace {

constexpr std::size_t kVectorBytes = 64;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr std::size_t kMostBytes = std::size_t{64} << 20;
// From a sanitizer, reuse would hide a use after free, and the lock a race. There the cache takes
// only blocks so large that it gets little more than those of its own test.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr std::size_t kSmallestBlock = kMostBytes / 2;
#else
constexpr std::size_t kSmallestBlock = std::size_t{16} << 10;
#endif

struct Block {
  void* data;
  std::size_t bytes;
  const void* thread;  // That took it last. While it is in use, this is noted just past its end.
};

constinit std::array<Block, 512> blocks{};  // Oldest first.
constinit std::size_t block_count = 0;
constinit std::size_t cached_bytes = 0;
constinit std::atomic_flag in_use;
thread_local const char this_thread = 0;

bool is_cached_size(std::size_t bytes) noexcept {
  return bytes >= kSmallestBlock && bytes <= kMostBytes / 2;
}

// It gives up rather than wait, so a fork at the wrong moment only leaves the child without a
// cache.
bool try_lock() noexcept {
  for (int attempt = 0; attempt < 2000; ++attempt)
    if (!in_use.test(std::memory_order_relaxed) && !in_use.test_and_set(std::memory_order_acquire))
      return true;
  return false;
}

void* remove(std::size_t index) noexcept {
  const Block block = blocks[index];
  std::copy(blocks.begin() + index + 1, blocks.begin() + block_count--, blocks.begin() + index);
  cached_bytes -= block.bytes;
  return block.data;
}

// The newest that fits, from this thread if possible, since its core may still hold that one.
void* take_cached_block(std::size_t bytes) noexcept {
  if (!try_lock()) return nullptr;
  std::size_t found = block_count;
  for (std::size_t i = block_count; i-- > 0;) {
    if (blocks[i].bytes != bytes) continue;
    if (found == block_count || blocks[i].thread == &this_thread) found = i;
    if (blocks[i].thread == &this_thread) break;
  }
  void* data = found < block_count ? remove(found) : nullptr;
  in_use.clear(std::memory_order_release);
  return data;
}

void* new_block(std::size_t bytes) noexcept {
  const bool huge = bytes >= 2 * kHugePageBytes;
  void* data = nullptr;
  if (posix_memalign(&data, huge ? kHugePageBytes : kVectorBytes, bytes) != 0) return nullptr;
#ifdef MADV_HUGEPAGE
  if (huge) madvise(data, bytes, MADV_HUGEPAGE);  // Page faults would dominate key generation.
#endif
  return data;
}

}  // namespace

void* take_block(std::size_t bytes) noexcept {
  if (!is_cached_size(bytes)) return new_block(bytes);
  const void* thread = &this_thread;
  void* data = take_cached_block(bytes);
  if (data == nullptr) data = new_block(bytes + sizeof thread);
  if (data != nullptr) std::memcpy(static_cast<char*>(data) + bytes, &thread, sizeof thread);
  return data;
}

void return_block(void* data, std::size_t bytes) noexcept {
  if (!is_cached_size(bytes) || !try_lock()) return std::free(data);
  const void* thread = nullptr;
  std::memcpy(&thread, static_cast<char*>(data) + bytes, sizeof thread);
  while (block_count == blocks.size() || cached_bytes + bytes > kMostBytes) std::free(remove(0));
  blocks[block_count++] = {data, bytes, thread};
  cached_bytes += bytes;
  in_use.clear(std::memory_order_release);
}

}  // namespace postern::detail
