// Prints the port's cycles, RAM and flash, as means over many calls. With --check it fails if a
// figure is over its budget.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "device.hpp"
#include "simulator.hpp"

namespace postern::m4 {
namespace {

constexpr double kNoLimit = 1e18;
struct Budget {
  double cycles = kNoLimit, ram = kNoLimit, flash = kNoLimit;
};

struct Sampler {
  const char* image;
  const char* name;
  Budget budget;
};
constexpr std::array<Sampler, 4> kSamplers = {{
    {"constant_time", "constant time", {2'700'000, 11'000, 22'000}},
    {"bernoulli", "Bernoulli", {1'400'000, 11'000, 22'000}},
    {"knuth_yao", "Knuth-Yao", {1'200'000, 11'000, 50'000}},
    {"ziggurat", "Ziggurat", {800'000, 11'000, 24'000}},
}};

// One set on one image.
class Bench {
 public:
  Bench(const std::filesystem::path& folder, const Sampler& sampler, const char* set)
      : simulator_(
            Image(folder / (std::string(sampler.image) + ".elf")),
            {.block = [this](std::uint32_t address) { attempts_ += address == attempt_start_; },
             .access = {}}),
        device(simulator_, set, "measure"),
        // Each attempt rounds one commitment.
        attempt_start_(start_of("bliss_round")) {}

  // `call` runs one function of the device. Returns whether the means are within the budget.
  bool row(const std::string& name, std::size_t count, const Budget& budget, const auto& call) {
    Cost total;
    std::size_t ram = 0;
    attempts_ = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (!call(i)) throw std::runtime_error(name + " failed on the device");
      total += simulator_.cost();
      ram = std::max(ram, simulator_.used_stack().size() + device.buffer_bytes());
    }
    ram += simulator_.image().static_ram();
    const std::size_t flash = simulator_.image().flash.size();
    const auto mean = [&](std::uint64_t sum) {
      return static_cast<double>(sum) / static_cast<double>(count);
    };
    std::printf("%-9s  %-22s %12.0f %9.0f %9.0f %6zu %6zu", std::string(device.set().name).c_str(),
                name.c_str(), mean(total.instructions), mean(total.estimate), mean(total.ceiling),
                ram, flash);
    if (attempts_ != 0) std::printf(" %9.2f", mean(attempts_));
    const bool within = mean(total.estimate) <= budget.cycles &&
                        static_cast<double>(ram) <= budget.ram &&
                        static_cast<double>(flash) <= budget.flash;
    std::puts(within ? "" : "  over budget");
    std::fflush(stdout);
    return within;
  }

 private:
  std::uint32_t start_of(std::string_view part_of_name) const {
    for (const auto& [name, address] : simulator_.image().symbols)
      if (name.find(part_of_name) != std::string::npos) return address & ~1U;
    throw std::runtime_error("the image has no " + std::string(part_of_name));
  }

  Simulator simulator_;

 public:
  Device device;

 private:
  std::uint32_t attempt_start_;
  std::size_t attempts_ = 0;
};

bool measure(const std::filesystem::path& folder, const char* set, std::size_t count) {
  const Data message(59, 'm');  // The length at which these schemes are usually timed.
  const std::size_t few = std::min<std::size_t>(count, 10);  // For calls that hardly vary.
  bool within = true;
  Bench bench(folder, kSamplers[0], set);
  Device& device = bench.device;
  std::vector<KeyPair> pairs;
  const double key_cycles = device.set().name == "bliss-1" ? 4'000'000 : 800'000;
  within &= bench.row("key generation", count, {key_cycles, 11'000}, [&](std::size_t) {
    pairs.push_back(device.crypto_sign_keypair().value());
    return true;
  });

  std::vector<Data> signers(few), verifiers(few), signed_messages(count);
  const auto keep = [](Data& kept, const std::optional<Data>& result) {
    return !(kept = result.value_or(Data())).empty();
  };
  within &= bench.row("prepare to sign", few, {.ram = 11'000}, [&](std::size_t i) {
    return keep(signers[i], device.prepare_signing_key(pairs[i].sk));
  });
  within &= bench.row("prepare to verify", few, {.ram = 7'500}, [&](std::size_t i) {
    return keep(verifiers[i], device.prepare_verifying_key(pairs[i].pk));
  });
  for (const Sampler& sampler : kSamplers) {
    Bench signer(folder, sampler, set);
    within &=
        signer.row(std::string("sign, ") + sampler.name, count, sampler.budget, [&](std::size_t i) {
          return keep(signed_messages[i], signer.device.sign(message, signers[i % few]));
        });
  }
  within &= bench.row("verify", count, {220'000, 7'500}, [&](std::size_t i) {
    return device.open(signed_messages[i], verifiers[i % few]) == message;
  });
  bench.row("crypto_sign", count, {},
            [&](std::size_t i) { return device.crypto_sign(message, pairs[i].sk).has_value(); });
  bench.row("crypto_sign_open", few, {}, [&](std::size_t i) {
    return device.crypto_sign_open(signed_messages[i], pairs[i].pk) == message;
  });
  return within;
}

}  // namespace
}  // namespace postern::m4

int main(int argc, char** argv) try {
  CLI::App app("Prints the cycles and memory of the Cortex-M4 port, from a simulation.");
  std::string folder;
  std::size_t count = 1000;
  bool check = false;
  app.add_option("folder", folder, "The folder of the images")->required();
  app.add_option("--count", count, "The calls that make a mean")->check(CLI::Range(1, 100'000));
  app.add_flag("--check", check, "Fail if a figure is over its budget");
  CLI11_PARSE(app, argc, argv);

  std::printf(
      "Simulated, not run on a board. Means of %zu calls; cycles are a model's, with no wait "
      "states.\n",
      count);
  std::printf("%-9s  %-22s %12s %9s %9s %6s %6s %9s\n", "set", "operation", "instructions",
              "cycles", "at most", "RAM", "flash", "attempts");
  bool within = true;
  for (const char* set : {"bliss-1", "bliss-b-1"})
    within &= postern::m4::measure(folder, set, count);
  return within || !check ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
