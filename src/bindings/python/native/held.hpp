// Objects that one thread uses at a time, or that the library only lends. In C++ the caller sees to
// that. Here a second thread waits for its turn, and a loan that has ended raises StateError.
#pragma once

#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "values.hpp"

namespace postern::python {

// A mutex that refuses its own holder.
class Turn {
 public:
  void lock() {
    if (thread_ == std::this_thread::get_id())
      throw StateError(
          "this object is in use by a call that has not returned; give that call "
          "another");
    if (!mutex_.try_lock()) {
      const WithoutGil released;  // Its holder may need the GIL to finish.
      mutex_.lock();
    }
    thread_ = std::this_thread::get_id();
  }
  void unlock() noexcept {
    thread_ = std::thread::id();
    mutex_.unlock();
  }

 private:
  std::mutex mutex_;
  std::atomic<std::thread::id> thread_;
};

// The object, for as long as this lives.
template <class T>
struct Lease {
  T* object = nullptr;
  std::unique_lock<Turn> turn{};
  std::shared_ptr<T> own{};

  explicit operator bool() const noexcept { return object != nullptr; }
  T& operator*() const noexcept { return *object; }
};

// What stands behind the Python object.
template <class T>
class Held {
 public:
  Held() = default;
  explicit Held(T&& object) : own_(std::make_unique<T>(std::move(object))), object_(own_.get()) {}

  Lease<T> lease() {
    // A fork is a copy: every child would draw the same from a seeded generator.
    if (process_ != getpid())
      throw StateError(
          "this object is from before a fork, and belongs to the parent; make a new "
          "one in this process");
    std::unique_lock turn(turn_);
    if (object_ == nullptr)
      throw StateError("this object was only lent to a function, which has returned; use it there");
    return {object_, std::move(turn)};
  }
  // Waits for any thread that has the last one.
  void lend(T* object) {
    const std::scoped_lock turn(turn_);
    object_ = object;
  }

 private:
  pid_t process_ = getpid();
  Turn turn_;
  std::unique_ptr<T> own_;
  T* object_ = nullptr;
};

// Gives Python one of the library's objects while it lives.
template <class T>
class Loan {
 public:
  explicit Loan(T& object)
      : held_(new Held<T>()), python_(nb::cast(held_, nb::rv_policy::take_ownership)) {
    held_->lend(&object);
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { held_->lend(nullptr); }

  Held<T>& held() const noexcept { return *held_; }
  const nb::object& python() const noexcept { return python_; }

 private:
  Held<T>* held_;
  nb::object python_;
};

template <class T>
struct ByLease {
  using Holder = Lease<T>;
  static constexpr auto kName = const_name<Held<T>>();
  static Holder from(nb::handle object) {
    Held<T>* held = nullptr;
    return nb::try_cast(object, held, false) && held != nullptr ? held->lease() : Holder();
  }
  static nb::object to(T&& object) {
    return nb::cast(new Held<T>(std::move(object)), nb::rv_policy::take_ownership);
  }
};

template <>
struct Convert<Perturbation> : ByLease<Perturbation> {};
template <>
struct Convert<Message> : ByLease<Message> {};
template <>
struct Convert<Encryptor> : ByLease<Encryptor> {};
template <>
struct Convert<PublicParts> : ByLease<const PublicParts> {};

// None stands for the system's generator.
template <>
struct Convert<Rng> : ByLease<Rng> {
  static Holder from(nb::handle object) {
    if (!object.is_none()) return ByLease::from(object);
    auto own = std::make_shared<Rng>(Rng::from_os());
    return {.object = own.get(), .own = own};
  }
};

inline auto rng_argument() { return nb::arg("rng").none() = nb::none(); }

}  // namespace postern::python
