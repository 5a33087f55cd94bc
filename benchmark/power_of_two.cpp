// The rows of El Bansarkhani and Buchmann: GPV with q = 2^k over rings and plain matrices, on one
// thread. An argument is the largest n to run; the last matrix row takes 1.5 GB and half a minute.
#include <cstdio>
#include <optional>
#include <postern/postern.hpp>
#include <string>

#include "timing.hpp"

namespace {

using namespace postern;

void time_row(const TrapdoorParams& params, Rng& rng) {
  std::optional<SigningKey> key;
  const bool ring = params.rank() == 1;
  const double keygen = bench::race({{[&] { key = SigningKey::generate(params, rng); }}}, 1)[0];
  const Signature signature = key.value().sign("message", rng);
  const auto verify = [&] {
    if (!key->verifying_key().verify("message", signature)) throw Error("a bad signature");
  };
  verify();  // The first call also prepares the key.
  const auto ms = bench::race({{[&] { key->sign("message", rng); }}, {verify}});
  std::printf("%-6s %5zu %3zu %10.2f %8.3f %8.3f", ring ? "ring" : "matrix",
              params.rank() * params.ring().degree(), params.gadget().digits(), keygen, ms[0],
              ms[1]);
  if (ring) {
    const Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
    const Poly<> target = sample_uniform(params.ring(), rng);
    std::optional<PreimageSampler> dense;
    const double factor = bench::milliseconds(
        [&] { dense = trapdoor.sampler({.method = PerturbationMethod::cholesky}); });
    std::printf(" %10.1f %10.3f", factor,
                bench::race({{[&] { dense->sample_preimage(target, rng); }}})[0]);
  }
  std::printf("\n");
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  const ThreadLimit one(1);
  auto rng = Rng::from_os();
  const std::size_t largest = argc > 1 ? std::stoul(argv[1]) : 1024;
  std::printf("ms         n   k     keygen     sign   verify  dense L  its preimage\n");
  for (const bool ring : {true, false})
    for (std::size_t n = 128; n <= std::min<std::size_t>(largest, 1024); n *= 2)
      time_row(TrapdoorParams({.degree = ring ? n : 1,
                               .moduli = {1 << (n == 1024 ? 27 : 24)},
                               .rank = ring ? 1 : n}),
               rng);
}
