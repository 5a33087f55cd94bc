#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "postern/support/buffer.hpp"

namespace postern {
namespace detail {
class Shake256;
class ChildStreams;
}  // namespace detail

/// A stream of random bytes: AES-256 in counter mode. One thread uses it at a time.
class Rng {
 public:
  /// Keyed by the system. In a forked child it takes a new key, as do generators split from it.
  static Rng from_os();
  /// Reproducible, for experiments. Replaying a seed for preimages of different targets gives the
  /// trapdoor away, and so does using one seeded generator on both sides of a fork.
  static Rng from_seed(std::span<const std::byte, 32> seed);
  static Rng from_seed(std::string_view text);

  Rng(const Rng&) = delete;   // A copy would replay the stream.
  Rng(Rng&& other) noexcept;  ///< Drawing from `other` afterwards throws StateError.
  Rng& operator=(const Rng&) = delete;
  Rng& operator=(Rng&& other) noexcept;
  ~Rng();

  /// The stream is the same however it is cut into calls.
  void fill(std::span<std::byte> out);
  /// Independent generators. One for each item of work keeps results independent of the threads.
  std::vector<Rng> split(std::size_t count);

  /// With these, an Rng drives the algorithms of `<random>` and `<algorithm>`.
  using result_type = std::uint64_t;
  static constexpr result_type min() noexcept { return 0; }
  static constexpr result_type max() noexcept { return ~result_type{0}; }
  result_type operator()();

 private:
  friend class detail::ChildStreams;
  class Stream;
  explicit Rng(std::unique_ptr<Stream> stream) noexcept;
  Stream& stream();

  std::unique_ptr<Stream> stream_;
};

namespace detail {

Rng rng_from_hash(const Shake256& hash);

// Any number of generators for 32 bytes of the parent's stream, each made when it is needed.
// Safe to share between threads. Asking twice for one index replays that stream.
class ChildStreams {
 public:
  explicit ChildStreams(Rng& parent);
  Rng operator[](std::uint64_t index) const;

 private:
  SecretBytes<32> key_;
  bool from_os_;
};

}  // namespace detail
}  // namespace postern
