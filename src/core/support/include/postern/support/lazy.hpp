#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace postern::detail {

// A value that is built by the first thread to need it. If building throws, the next call retries.
template <class T>
class Lazy {
 public:
  template <class Build>
  const T& get(const Build& build) const {
    if (const T* value = ready_.load(std::memory_order_acquire)) return *value;
    const std::scoped_lock guard(lock_);
    const T& value = value_ ? *value_ : value_.emplace(build());
    ready_.store(&value, std::memory_order_release);
    return value;
  }

 private:
  mutable std::mutex lock_;
  mutable std::atomic<const T*> ready_{nullptr};
  mutable std::optional<T> value_;
};

}  // namespace postern::detail
