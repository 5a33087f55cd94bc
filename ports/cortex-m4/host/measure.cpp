// Prints the port's cycles, RAM and flash, as means over many calls. With --check it fails if a
// figure of that kind is over its budget.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <set>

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

struct Report {
  std::filesystem::path folder;
  std::size_t count = 1000;
  std::set<std::string> checked;  // "cycles", "memory" or both.
  bool within_budgets = true;
};

// One set on one image.
class Bench {
 public:
  Bench(Report& report, const Sampler& sampler, const char* set)
      : report_(report),
        simulator_(Image(report.folder / (std::string(sampler.image) + ".elf")),
                   {.block = [this](std::uint32_t address) { attempts_ += address == rounding_; },
                    .access = {}}),
        device_(simulator_, set, sampler.image),
        rounding_(simulator_.image().start_of("detail::bliss_round")) {}

  // Prints the means over `call(device, i)`, and returns what each call gave.
  auto row(const std::string& name, std::size_t count, const Budget& budget, const auto& call) {
    std::vector<typename decltype(call(device_, 0))::value_type> results;
    Cost total;
    std::size_t stack = 0, ram = 0;
    attempts_ = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto result = call(device_, i);
      if (!result) throw std::runtime_error(name + " failed on the device");
      results.push_back(*result);
      total += simulator_.cost();
      stack = std::max(stack, simulator_.used_stack().size());
      ram = std::max(ram, stack + device_.buffer_bytes());
    }
    print(name, count, budget, total, stack, ram + simulator_.image().static_ram());
    return results;
  }

 private:
  void print(const std::string& name, std::size_t count, const Budget& budget, const Cost& total,
             std::size_t stack, std::size_t ram) {
    const std::size_t flash = simulator_.image().flash.size();
    const auto mean = [&](std::uint64_t sum) {
      return static_cast<double>(sum) / static_cast<double>(count);
    };
    std::printf("%-9s  %-20s %12.0f %9.0f %9.0f %6zu %6zu %6zu",
                std::string(device_.set().name).c_str(), name.c_str(), mean(total.instructions),
                mean(total.estimate), mean(total.ceiling), stack, ram, flash);
    if (attempts_ != 0)
      std::printf(" %8.2f %9.0f", mean(attempts_), mean(total.estimate) / mean(attempts_));
    const bool slow = report_.checked.contains("cycles") && mean(total.estimate) > budget.cycles;
    const bool large =
        report_.checked.contains("memory") &&
        (static_cast<double>(ram) > budget.ram || static_cast<double>(flash) > budget.flash);
    report_.within_budgets &= !slow && !large;
    std::puts(slow || large ? "  over budget" : "");
    std::fflush(stdout);
  }

  Report& report_;
  Simulator simulator_;
  Device device_;
  std::uint32_t rounding_;  // Each attempt calls it once.
  std::size_t attempts_ = 0;
};

void measure(Report& report, const char* set) {
  const Data message(59, 'm');  // The length at which these schemes are usually timed.
  const std::size_t count = report.count;
  const std::size_t few = std::min<std::size_t>(count, 10);  // For calls that hardly vary.
  Bench bench(report, kSamplers[0], set);
  const Budget key_budget{set == std::string("bliss-1") ? 4'000'000.0 : 800'000.0, 11'000};
  const auto pairs =
      bench.row("key generation", count, key_budget,
                [&](Device& device, std::size_t) { return device.crypto_sign_keypair(); });
  const auto signers = bench.row(
      "prepare to sign", few, {.ram = 11'000},
      [&](Device& device, std::size_t i) { return device.prepare_signing_key(pairs[i].sk); });
  const auto verifiers = bench.row(
      "prepare to verify", few, {.ram = 7'500},
      [&](Device& device, std::size_t i) { return device.prepare_verifying_key(pairs[i].pk); });
  std::vector<Data> signed_messages;
  for (const Sampler& sampler : kSamplers)
    signed_messages = Bench(report, sampler, set)
                          .row(std::string("sign, ") + sampler.name, count, sampler.budget,
                               [&](Device& device, std::size_t i) {
                                 return device.sign(message, signers[i % few]);
                               });
  bench.row("verify", count, {220'000, 7'500}, [&](Device& device, std::size_t i) {
    return device.open(signed_messages[i], verifiers[i % few]);
  });
  bench.row("crypto_sign", count, {}, [&](Device& device, std::size_t i) {
    return device.crypto_sign(message, pairs[i].sk);
  });
  bench.row("crypto_sign_open", few, {}, [&](Device& device, std::size_t i) {
    return device.crypto_sign_open(signed_messages[i], pairs[i].pk);
  });
}

}  // namespace
}  // namespace postern::m4

int main(int argc, char** argv) try {
  CLI::App app("Prints the cycles and memory of the Cortex-M4 port, from a simulation.");
  postern::m4::Report report;
  app.add_option("folder", report.folder, "The folder of the images")->required();
  app.add_option("--count", report.count, "The calls that make a mean")
      ->check(CLI::Range(1, 100'000));
  app.add_option("--check", report.checked, "Fail if these are over their budget")
      ->check(CLI::IsMember({"cycles", "memory"}));
  CLI11_PARSE(app, argc, argv);

  std::printf(
      "Simulated, and not run on a board. Means of %zu calls, in a model without wait states.\n",
      report.count);
  std::printf("%-9s  %-20s %12s %9s %9s %6s %6s %6s %8s %9s\n", "set", "operation", "instructions",
              "cycles", "ceiling", "stack", "RAM", "flash", "attempts", "each");
  for (const char* set : {"bliss-1", "bliss-b-1"}) postern::m4::measure(report, set);
  return report.within_budgets ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
