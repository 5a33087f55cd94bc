// What the tests of both cores need.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "core.hpp"

namespace fpga {

// How many signatures pass each way between the cores and the library.
inline std::size_t signature_count() {
  const char* count = std::getenv("POSTERN_FPGA_SIGNATURES");
  return count == nullptr ? 100 : std::stoul(count);
}

// How many initial states and patterns of stalls to try.
inline int seed_count() { return 3 + static_cast<int>(signature_count() / 10); }

// The label and tr take 63 bytes, so the padding is one byte at 72, and a whole block at 73.
inline Bytes numbered_message(std::size_t number) {
  const std::vector<std::size_t> lengths = {0, 72, 73, 100'000, 1, 71, 74, 208, 209};
  return shake256("message", 100'000)
      .substr(0, number < lengths.size() ? lengths[number] : 7 * number);
}

inline Core loaded(Role role, const Bytes& key, int seed = 1) {
  Core core(role, seed);
  EXPECT_EQ(core.load(key), Status::ok);
  return core;
}

inline Bytes flipped(Bytes bytes, std::size_t bit) {
  bytes.at(bit / 8) = static_cast<char>(bytes.at(bit / 8) ^ 1 << bit % 8);
  return bytes;
}

// Gives the core cut, oversize and changed copies of a key, and then the key itself.
inline void load_after_damaged_copies(Core& core, const Bytes& key) {
  for (const std::size_t size : std::vector<std::size_t>{0, 1, 31, 32, 33, 1000, key.size() - 1})
    EXPECT_EQ(core.load(key.substr(0, size)), Status::bad_key) << "cut to " << size;
  for (const std::size_t extra : {1, 2, 5000})
    EXPECT_EQ(core.load(key + Bytes(extra, 0)), Status::bad_key) << extra << " more bytes";
  // Both ends of tr, and low bits in each polynomial of either kind of key.
  for (const std::size_t bit : {0, 255, 256, 256 + 286 * 30, 256 + 286 * 58})
    EXPECT_EQ(core.load(flipped(key, bit)), Status::bad_key) << "bit " << bit;
  EXPECT_EQ(core.load(key), Status::ok);
}

// Offers all the frames at once, so each request waits while the reply before it is stalled.
inline void expect_replies_in_turn(Role role, const std::vector<Bytes>& frames,
                                   const std::vector<std::pair<Status, Bytes>>& expected) {
  Core core(role);
  core.stall();
  std::vector<std::pair<Status, Bytes>> found;
  for (const Reply& reply : core.requests(frames, expected.size()))
    found.emplace_back(reply.status, reply.data);
  EXPECT_TRUE(found == expected);
}

// A key, a request, and the data of its reply.
struct Work {
  Bytes key;
  std::vector<Bytes> frames;
  Bytes reply;
};

// Resets a core at moments spread over the first work. Its memories are not wiped, so it must then
// do other work, for which nothing that they hold is right.
inline void expect_recovery(Role role, const Work& first, const Work& other) {
  Core core(role);
  const std::uint64_t loading = core.request({first.key}).cycles;
  const std::uint64_t working = core.request(first.frames).cycles;
  const auto recover = [&](std::uint64_t moment) {
    core.reset();
    ASSERT_EQ(core.load(other.key), Status::ok) << "after cycle " << moment;
    const Reply reply = core.request(other.frames);
    EXPECT_EQ(reply.status, Status::ok) << "after cycle " << moment;
    EXPECT_EQ(reply.data, other.reply) << "after cycle " << moment;
  };
  for (const std::uint64_t moment : {std::uint64_t{20}, loading / 20, loading / 2, loading - 40}) {
    core.reset();
    ASSERT_TRUE(core.requests_for(moment, {first.key}).empty());
    recover(moment);
  }
  for (const std::uint64_t moment : {std::uint64_t{50}, working / 20, working / 3, working / 2,
                                     working * 3 / 4, working - 2000, working - 30, working - 1}) {
    core.reset();
    ASSERT_EQ(core.load(first.key), Status::ok);
    ASSERT_TRUE(core.requests_for(moment, first.frames).empty());
    recover(moment);
  }
}

}  // namespace fpga
