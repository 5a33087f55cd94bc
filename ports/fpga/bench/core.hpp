// Drives a simulated core through its two streams.
#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "model.hpp"
#include "pins.hpp"

namespace fpga {

enum class Status : std::uint8_t { ok, bad_key, malformed, rejected };

struct Reply {
  Status status = Status::ok;
  Bytes data;
  // Both count from the cycle that offers the first beat of the first request.
  std::uint64_t first_beat = 0;
  std::uint64_t cycles = 0;
};

// Its calls throw std::runtime_error if the core hangs, replies before it has the whole request,
// takes back a beat, or changes its output while that is not valid.
class Core {
 public:
  // Powers up in a state that `seed` chooses, and gives one cycle of reset.
  explicit Core(Role role, int seed = 1);

  // From now on, both streams pause at random, for single cycles and for long spells.
  void stall() { stalls_ = true; }
  void reset();

  Reply request(const std::vector<Bytes>& frames) { return requests(frames, 1).front(); }
  // The frames of so many requests, sent without waiting for any reply.
  std::vector<Reply> requests(const std::vector<Bytes>& frames, std::size_t count);
  // Only the replies that are whole after so many cycles. If any is not, the core needs a reset.
  std::vector<Reply> requests_for(std::uint64_t cycles, const std::vector<Bytes>& frames,
                                  std::size_t count = 1);

  Status load(const Bytes& key);
  Reply sign(const Bytes& fresh, const Bytes& message) { return request({fresh + message}); }
  Status verify(const Bytes& message, const Bytes& packed) {
    return request({message, packed}).status;
  }

 private:
  bool pauses(std::uint64_t& spell);

  std::unique_ptr<Pins> pins_;
  std::minstd_rand random_;
  bool stalls_ = false;
};

}  // namespace fpga
