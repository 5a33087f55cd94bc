// Looks for a running time that follows a secret, in the way of Reparaz, Balasch and Verbauwhede's
// dudect: two classes of input are timed in random order, and compared by Welch's t.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <postern/math/detail/gaussian_source.hpp>
#include <postern/postern.hpp>
#include <string>
#include <vector>

#include "timing.hpp"

namespace {

using namespace postern;

constexpr double kThreshold = 4.5;  // Chance alone passes it in one test of 150,000.

using Seed = std::array<std::byte, 32>;
using Run = std::function<void()>;

// Both classes are prepared by the same code, so that only their values differ.
struct Input {
  bool varied;  // The class.
  Seed secret;  // The same throughout the first class, and fresh in the second.
  Seed fresh;   // Fresh in both.
};

struct Subject {
  std::string name;
  std::function<Run(const Input&)> prepare;
  bool leaky = false;
};

std::shared_ptr<Rng> shared_rng(const Seed& seed) {
  return std::make_shared<Rng>(Rng::from_seed(seed));
}

constexpr std::size_t kSamples = 256;

// A fixed stream against a random one.
template <class T, class Sample>
Subject sampler(std::string name, Sample sample) {
  return {std::move(name), [=](const Input& input) -> Run {
            return [=, rng = shared_rng(input.secret), out = std::vector<T>(kSamples)]() mutable {
              sample(out, *rng);
            };
          }};
}

// Centres of 0 and a fixed stream against random ones.
Subject integers(std::string name, double stddev) {
  return {std::move(name), [gaussian = IntegerGaussian(Stddev(stddev))](const Input& input) -> Run {
            const auto rng = shared_rng(input.secret);
            std::vector<double> centres(kSamples);
            sample_normal(centres, *rng);
            for (double& centre : centres) centre *= 1000 * static_cast<double>(input.varied);
            return [=, out = std::vector<std::int64_t>(kSamples)]() mutable {
              gaussian.sample(centres, out, *rng);
            };
          }};
}

// Random trials of the default TableGaussian that all stand, since the number dropped is public.
class KeptTrials final : public detail::RandomSource {
 public:
  explicit KeptTrials(const Seed& seed) {
    Rng::from_seed(seed).fill(std::as_writable_bytes(std::span(&trials_, 1)));
    trials_.verdict = {};
    for (auto& offset : trials_.offset) offset |= 1;  // So that there is no minus zero.
  }
  // The words for spare values are any bytes, so they come from the same ones.
  void fill(std::span<std::byte> out) override {
    static_assert(sizeof(detail::ConstantTimeGaussian::SpareWords) <= sizeof trials_);
    std::memcpy(out.data(), &trials_, out.size());
  }

 private:
  detail::ConstantTimeGaussian::Trials trials_{};
};

Subject table_gaussian() {
  return {"TableGaussian", [table = TableGaussian(Stddev(215))](const Input& input) -> Run {
            return [=, trials = KeptTrials(input.secret),
                    out = std::vector<std::int32_t>(kSamples)]() mutable {
              table.source(detail::kInternal).sample(out, trials);
            };
          }};
}

Subject control() {
  Subject subject = sampler<std::int32_t>("control: cdt",
                                          [table = TableGaussian(Stddev(215), GaussianMethod::cdt)](
                                              auto& out, Rng& rng) { table.sample(out, rng); });
  subject.leaky = true;
  return subject;
}

// A fixed target and stream against random ones.
Subject gadget_sampler(const TrapdoorParams& params) {
  return {"gadget sampler", [=](const Input& input) -> Run {
            const auto rng = shared_rng(input.secret);
            return [=, target = sample_uniform(params.ring(), 1, 1, *rng)] {
              params.gadget().sample_preimage(target, *rng);
            };
          }};
}

// A fixed trapdoor, target and stream against random ones.
Subject preimage(const TrapdoorParams& params) {
  return {"preimage", [=](const Input& input) -> Run {
            const auto rng = shared_rng(input.secret);
            const Trapdoor trapdoor = generate_trapdoor(params, *rng).trapdoor;
            return [=, target = sample_uniform(params.ring(), 1, 1, *rng)] {
              trapdoor.sample_preimage(target, *rng);
            };
          }};
}

// A fixed key against a random one. Both get fresh coins: fixed ones would also fix what is public,
// such as the challenges and the number of attempts.
template <class Scheme>
Subject signer(const std::string& name) {
  return {"sign, " + name, [params = Scheme::Params::named(name)](const Input& input) -> Run {
            Rng secret = Rng::from_seed(input.secret);
            return [key = Scheme::SigningKey::generate(params, secret),
                    rng = shared_rng(input.fresh)] { key.sign("message", *rng); };
          }};
}

// A valid ciphertext against one that decrypts to another message, and is rejected.
Subject decapsulation(const DecryptionKey& key) {
  return {"decapsulate, " + key.params().name(), [=](const Input& input) -> Run {
            Rng rng = Rng::from_seed(input.fresh);
            const Ciphertext valid = key.encryption_key().encapsulate(key.label(), rng).ciphertext;
            Seed flips{};
            flips.fill(static_cast<std::byte>(input.varied));
            std::vector<CpaCiphertext> parts = valid.parts();
            parts[0].carrier = add_message(parts[0].carrier, flips, key.params().facts().code);
            return [=, sent = Ciphertext(valid.params(), valid.key_fingerprint(), valid.label(),
                                         parts)] { key.decapsulate(sent); };
          }};
}

std::vector<Subject> subjects(Rng& rng) {
  const auto gpv = TrapdoorParams::named("gpv-128");
  const auto identity_key = [&](const char* set) {
    const MasterKey authority = detail::generate_master_key(EncryptionParams::named(set), rng);
    return detail::derive_identity_key(authority, Label::identity("name"));
  };
  return {control(),
          sampler<double>("sample_normal", [](auto& out, Rng& from) { sample_normal(out, from); }),
          integers("IntegerGaussian, 0.5", 0.5),
          integers("IntegerGaussian, 1000", 1000),
          integers("IntegerGaussian, 2^40", 0x1p40),
          table_gaussian(),
          gadget_sampler(gpv),
          preimage(gpv),
          signer<Gpv>("gpv-128"),
          signer<Gpv>("ntru-128"),
          signer<FiatShamir>("glp-1"),
          signer<FiatShamir>("bliss-b-1"),
          signer<FiatShamir>("ring-tesla-2"),
          decapsulation(DecryptionKey::generate(EncryptionParams::named("kem-128"), rng)),
          decapsulation(identity_key("ibe-128")),
          decapsulation(identity_key("ntru-ibe-128"))};
}

using Times = std::array<std::vector<double>, 2>;  // Of each class, in nanoseconds.

// A batch is prepared before any of it is timed, so that no run follows its own preparation.
Times measure(const Subject& subject, double seconds, Rng& rng) {
  constexpr std::size_t kBatch = 32;
  constexpr std::size_t kLeastRuns = 100;
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  std::array<Seed, 2> secrets{};
  Times times;
  while (std::chrono::steady_clock::now() < end ||
         std::min(times[0].size(), times[1].size()) < kLeastRuns) {
    std::array<Input, kBatch> inputs{};
    for (Input& input : inputs) {
      rng.fill(secrets[1]);
      rng.fill(input.fresh);
      input.varied = rng() % 2 == 1;
      input.secret = secrets.at(input.varied ? 1 : 0);
    }
    std::array<Run, kBatch> runs;
    std::ranges::transform(inputs, runs.begin(), subject.prepare);
    std::array<double, kBatch> taken{};
    std::ranges::transform(runs, taken.begin(), bench::milliseconds);
    for (std::size_t i = 0; i < kBatch; ++i)
      times.at(inputs[i].varied ? 1 : 0).push_back(1e6 * taken[i]);
  }
  return times;
}

struct Mean {
  double value, variance;
};

// Longer times count as `limit`. Dropping them instead would make the two counts follow the leak.
Mean cropped_mean(const std::vector<double>& times, double limit) {
  const auto count = static_cast<double>(times.size());
  double mean = 0;
  for (const double time : times) mean += std::min(time, limit) / count;
  double squares = 0;
  for (const double time : times) squares += std::pow(std::min(time, limit) - mean, 2);
  return {mean, squares / (count - 1) / count};
}

// Prints a row, and returns the largest |t|. Interruptions make a long tail, so the times are
// cropped at several quantiles.
double report(const std::string& name, const Times& times) {
  std::vector<double> all = times[0];
  all.insert(all.end(), times[1].begin(), times[1].end());
  std::ranges::sort(all);
  double largest = 0;
  double resolution = INFINITY;
  for (const std::size_t percent : {25, 50, 75, 90, 99}) {
    const double limit = all[all.size() * percent / 100];
    const Mean first = cropped_mean(times[0], limit);
    const Mean second = cropped_mean(times[1], limit);
    const double error = std::sqrt(first.variance + second.variance);
    if (error == 0) continue;  // A coarse clock can leave one value under the limit.
    largest = std::max(largest, std::abs(first.value - second.value) / error);
    // A shift of every time moves the cropped mean by that share of it.
    resolution = std::min(resolution, kThreshold * error * 100 / static_cast<double>(percent));
  }
  std::printf("%-24s %9zu %11.2f %8.1f %15.1f  %s\n", name.c_str(), all.size(),
              all[all.size() / 2] / 1000, largest, resolution,
              largest > kThreshold ? "leaks" : "no leak seen");
  std::fflush(stdout);
  return largest;
}

}  // namespace

int main(int argc, char** argv) {
  char* rest = nullptr;
  const double seconds = argc > 1 ? std::strtod(argv[1], &rest) : 4;
  if (argc > 3 || (rest != nullptr && *rest != 0) || std::isnan(seconds) || seconds <= 0 ||
      seconds > 3600) {
    std::fputs("Usage: postern_leakage [SECONDS FOR EACH ROW, up to 3600 [PART OF A ROW'S NAME]]\n",
               stderr);
    return 2;
  }
  const ThreadLimit one_thread(1);
  Rng rng = Rng::from_os();
  std::printf("%-24s %9s %11s %8s %15s\n", std::string(instruction_set()).c_str(), "runs",
              "median, us", "|t|", "resolution, ns");
  bool as_expected = true;
  for (const Subject& subject : subjects(rng)) {
    if (argc > 2 && !subject.leaky && subject.name.find(argv[2]) == std::string::npos) continue;
    const bool leaks = report(subject.name, measure(subject, seconds, rng)) > kThreshold;
    as_expected = as_expected && leaks == subject.leaky;
  }
  return as_expected ? 0 : 1;
}
