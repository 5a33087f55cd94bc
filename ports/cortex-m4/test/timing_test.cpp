// Runs an image twice with different secrets. Each value that the code declares public is recorded
// in the first run and forced on the second, so anything else that differs follows a secret.
#include <deque>

#include "images.hpp"
#include "simulator.hpp"

namespace postern::m4 {
namespace {

// What an observer sees of one call, and what the call leaves behind.
struct Observation {
  std::vector<std::uint32_t> blocks, addresses;
  std::uint64_t divisions = 0;
  Data stack;
};

class Twin {
 public:
  // An empty `record` is filled, and any other is used up.
  Twin(const std::string& sampler, const char* set, const std::string& seed,
       std::deque<Data>& record)
      : record_(record),
        replaying_(!record.empty()),
        core_(image(sampler),
              {.block = [this](std::uint32_t address) { enter(address); },
               .access = [this](std::uint32_t address) { now_.addresses.push_back(address); }}),
        declassify_(core_.image().start_of("detail::declassify_bytes")) {
    Device device(core_, set, seed);
    const auto observe = [&](const std::string& name, const auto& result) {
      now_.divisions = core_.cost().divisions;
      now_.stack = core_.used_stack();
      calls[name] = std::exchange(now_, {});
      return result.value();
    };
    sk = observe("keypair", device.crypto_sign_keypair()).sk;
    const Data prepared = observe("prepare", device.prepare_signing_key(sk));
    observe("sign", device.sign(data_of("text"), prepared));
    observe("crypto_sign", device.crypto_sign(data_of("text"), sk));
  }

  Data sk;
  std::map<std::string, Observation> calls;

 private:
  void enter(std::uint32_t address) {
    now_.blocks.push_back(address);
    if (address != declassify_) return;
    if (!replaying_) return record_.push_back(core_.get(core_.argument(0), core_.argument(1)));
    if (record_.empty() || record_.front().size() != core_.argument(1))
      throw std::runtime_error("the runs declare different things public");
    core_.write(core_.argument(0), bytes_of(record_.front()));
    record_.pop_front();
  }

  std::deque<Data>& record_;
  bool replaying_;
  Observation now_;
  Simulator core_;
  std::uint32_t declassify_;
};

struct Timing : testing::TestWithParam<const char*> {
  std::pair<std::map<std::string, Observation>, std::map<std::string, Observation>> twins(
      const std::string& sampler, std::size_t seed) const {
    std::deque<Data> record;
    Twin first(sampler, GetParam(), "first " + std::to_string(seed), record);
    Twin second(sampler, GetParam(), "second " + std::to_string(seed), record);
    EXPECT_NE(first.sk, second.sk);
    return {std::move(first.calls), std::move(second.calls)};
  }
};
INSTANTIATE_TEST_SUITE_P(, Timing, testing::ValuesIn(kSets));

TEST_P(Timing, TheDefaultSamplersTracesFollowNoSecret) {
  for (std::size_t seed = 0; seed < by_depth(2, 20); ++seed) {
    const auto [first, second] = twins("constant_time", seed);
    for (const auto& [name, seen] : first) {
      SCOPED_TRACE(name);
      const Observation& other = second.at(name);
      ASSERT_GT(seen.addresses.size(), 50'000U);
      const auto parting = std::ranges::mismatch(seen.blocks, other.blocks).in1;
      ASSERT_TRUE(seen.blocks == other.blocks)
          << "they part after the block at " << std::hex << parting[-1];
      ASSERT_TRUE(seen.addresses == other.addresses);
      ASSERT_EQ(seen.divisions, 0U);
      ASSERT_EQ(seen.stack.size(), other.stack.size());
      ASSERT_EQ(seen.stack.end() - std::ranges::mismatch(seen.stack, other.stack).in1, 0)
          << "a secret is left that far down the stack";
    }
  }
}

// The control: these leak. They must still leave nothing behind.
TEST_P(Timing, ThePapersSamplersTracesDo) {
  for (const char* sampler : std::span(kSamplers).subspan(1)) {
    const auto [first, second] = twins(sampler, 0);
    EXPECT_TRUE(first.at("keypair").blocks == second.at("keypair").blocks);
    EXPECT_FALSE(first.at("sign").blocks == second.at("sign").blocks) << sampler;
    EXPECT_FALSE(first.at("sign").addresses == second.at("sign").addresses) << sampler;
    EXPECT_TRUE(first.at("sign").stack == second.at("sign").stack) << sampler;
  }
}

// An interrupt saves the registers below the frame that it finds: 104 bytes with those of the FPU,
// and then whatever its handler pushes.
TEST_P(Timing, TheWipeReaches256BytesPastTheWork) {
  for (const char* sampler : kSamplers) {
    const Image loaded = image(sampler);
    const std::uint32_t wipe = loaded.start_of("m4::wipe_stack");
    const std::uint32_t stack_begin = loaded.address_of("zeroed_end");
    std::uint32_t resumes_at = 0, worked = ~0U, wiped = ~0U;
    std::size_t wipes = 0;
    Simulator* running = nullptr;
    const auto enter = [&](std::uint32_t address) {
      if (address == wipe) resumes_at = running->return_address();
      if (address != resumes_at) return;
      EXPECT_LE(wiped + 256, worked) << sampler << ", wipe " << wipes;
      ++wipes;
      resumes_at = 0;
      worked = wiped = ~0U;
    };
    const auto access = [&](std::uint32_t address) {
      std::uint32_t& lowest = resumes_at != 0 ? wiped : worked;
      if (address >= stack_begin) lowest = std::min(lowest, address);
    };
    Simulator core(loaded, {enter, access});
    running = &core;
    Device device(core, GetParam(), "margin");
    const Data sk = device.crypto_sign_keypair().value().sk;
    EXPECT_TRUE(device.sign({}, device.prepare_signing_key(sk).value()) &&
                device.crypto_sign({}, sk));
    EXPECT_EQ(wipes, 5U);
  }
}

}  // namespace
}  // namespace postern::m4
