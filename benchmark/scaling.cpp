// How time and memory grow with the modulus and the threads. Each figure is a ratio within this
// run, or a peak of a process of its own. Arguments choose among: memory threads size.
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <postern/postern.hpp>
#include <set>
#include <string>

#include "timing.hpp"

namespace {

using postern::SigningKey;
using postern::TrapdoorParams;

TrapdoorParams binary(std::size_t degree, std::size_t bits, std::size_t primes = 1) {
  return TrapdoorParams({.degree = degree, .modulus_bits = bits, .prime_count = primes});
}

std::string label(const TrapdoorParams& params) {
  const auto& moduli = params.ring().moduli();
  return std::to_string(params.ring().degree()) + ", " + std::to_string(moduli.size()) + "x" +
         std::to_string(moduli[0].bit_length()) + ", base " + params.gadget().base().to_string();
}

pid_t spawn(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child < 0) throw postern::Error("cannot fork");
  if (child > 0) return child;
  work();
  _exit(0);
}

// Returns the child's peak memory in MB.
double await(pid_t child) {
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0)
    throw postern::Error("a child failed");
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

struct Signer {
  explicit Signer(const TrapdoorParams& params) : key(SigningKey::generate(params, rng)) {}
  void keygen() { SigningKey::generate(key.params(), rng); }
  void sign() { key.sign("message", rng); }
  void verify() const {
    if (!key.verifying_key().verify("message", signature)) throw postern::Error("a bad signature");
  }

  postern::Rng rng = postern::Rng::from_os();
  SigningKey key;
  postern::Signature signature = key.sign("message", rng);
};

using Step = std::function<void(Signer&)>;
const std::vector<std::pair<const char*, Step>> kSteps = {
    {"keygen", &Signer::keygen}, {"sign", &Signer::sign}, {"verify", &Signer::verify}};

void measure_memory() {
  for (const TrapdoorParams& params : {binary(8192, 54, 4), binary(8192, 214)})
    std::printf("peak of keygen and sign at %s: %.0f MB\n", label(params).c_str(),
                await(spawn([&] { Signer{params}; })));
  const TrapdoorParams params = binary(512, 24);
  for (const std::size_t count : {100, 1000}) {
    const double peak = await(spawn([&] {
      auto rng = postern::Rng::from_os();
      postern::generate_trapdoor(params, rng)
          .trapdoor.sample_preimage(postern::sample_uniform(params.ring(), 1, count, rng), rng);
    }));
    const auto held = static_cast<double>(8 * count * params.ring().degree() * (params.cols() + 1));
    std::printf("%zu preimages at %s: %.1f MB beside the targets and results\n", count,
                label(params).c_str(), peak - held / 1e6);
  }
}

void measure_size() {
  const postern::ThreadLimit one(1);
  Signer small(binary(1024, 27));
  for (const auto& [degree, primes, bits] :
       {std::array<std::size_t, 3>{4096, 2, 108}, {8192, 4, 214}}) {
    Signer rns(binary(degree, 54, primes));
    Signer big(binary(degree, bits));
    for (const auto& named : kSteps) {
      const auto ms = bench::race({{[&] { named.second(rns); }}, {[&] { named.second(big); }}});
      std::printf("%-6s at %s: %7.2f ms; one %zu-bit prime takes %.2f times that\n", named.first,
                  label(rns.key.params()).c_str(), ms[0], bits, ms[1] / ms[0]);
    }
    const auto ms =
        bench::race({{[&] { small.sign(); }}, {[&] { rns.sign(); }}, {[&] { big.sign(); }}});
    const auto each = [&](std::size_t i, const Signer& signer) {
      const TrapdoorParams& params = signer.key.params();
      return 1e6 * ms[i] / static_cast<double>(params.ring().degree() * params.gadget().digits());
    };
    std::printf(
        "ns to sign one coefficient: %.1f at n = 1024; at n = %zu, %.1f with RNS and %.1f with one "
        "prime\n",
        each(0, small), degree, each(1, rns), each(2, big));
  }
}

bench::Operation on_threads(std::size_t threads, const std::function<void()>& work) {
  return {[=] {
    const postern::ThreadLimit limit(threads);
    work();
  }};
}

// The time that each of two processes takes for `work` while the other does the same, halved.
double in_two_processes(const std::function<void()>& work) {
  void* shared =
      mmap(nullptr, 2 * sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw postern::Error("cannot share memory");
  auto* ms = static_cast<double*>(shared);
  const pid_t first = spawn([&] { ms[0] = bench::race({{work}}, 1)[0]; });
  await(spawn([&] { ms[1] = bench::race({{work}}, 1)[0]; }));
  await(first);
  const double together = 1 / (1 / ms[0] + 1 / ms[1]);
  munmap(shared, 2 * sizeof(double));
  return together;
}

void measure_threads() {
  std::printf("speed-up over one thread\n%-24s %9s %6s %6s %6s %6s\n", "", "processes", "batch",
              "keygen", "sign", "verify");
  for (const TrapdoorParams& params :
       {TrapdoorParams::named("gpv-128"), binary(512, 24), binary(1024, 27), binary(2048, 55),
        binary(4096, 54, 2), binary(8192, 54, 4)}) {
    Signer signer(params);
    const std::size_t pairs = 1'000'000 / (params.ring().degree() * params.cols());
    const std::vector<std::string> messages(2 * std::max<std::size_t>(pairs, 2), "message");
    const auto batch = [&] { postern::sign_batch(signer.key, messages, signer.rng); };
    // Each round gives its own ratios, since the machine's speed drifts between rounds.
    std::array<std::vector<double>, 5> speed_ups;
    for (int round = 0; round < 11; ++round) {
      const double alone = bench::race({on_threads(1, batch)}, 1)[0];
      speed_ups[0].push_back(alone / in_two_processes(batch));
      speed_ups[1].push_back(alone / bench::race({on_threads(2, batch)}, 1)[0]);
      for (std::size_t i = 0; i < kSteps.size(); ++i) {
        const auto step = [&] { kSteps[i].second(signer); };
        const auto ms = bench::race({on_threads(1, step), on_threads(2, step)}, 1);
        speed_ups[2 + i].push_back(ms[0] / ms[1]);
      }
    }
    std::printf("%-27s", label(params).c_str());
    for (const auto& column : speed_ups) std::printf(" %6.2f", bench::median(column));
    std::printf("\n");
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::set<std::string> chosen(argv + 1, argv + argc);
  // Memory comes first, since a child's peak includes whatever its parent holds.
  if (chosen.empty() || chosen.contains("memory")) measure_memory();
  if (chosen.empty() || chosen.contains("threads")) measure_threads();
  if (chosen.empty() || chosen.contains("size")) measure_size();
}
