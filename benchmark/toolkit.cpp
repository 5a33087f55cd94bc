// Gadget tools and hashing at the size of a deep attribute-based scheme, inverses, and the chooser.
#include <benchmark/benchmark.h>

#include <postern/postern.hpp>

namespace {

using namespace postern;

// run(gadget, a uniform row of k entries, generator).
template <class Run>
void toolkit_row(benchmark::State& state, Run run) {
  const Gadget gadget(Ring({.degree = 8192, .modulus_bits = 54, .prime_count = 3}), 2048);
  auto rng = Rng::from_seed("toolkit");
  const Matrix<> row = sample_uniform(gadget.ring(), 1, gadget.digits(), rng);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(run(gadget, row, rng));
}
BENCHMARK_CAPTURE(toolkit_row, decompose,
                  [](auto& g, auto& row, Rng&) { return g.decompose(row); });
BENCHMARK_CAPTURE(toolkit_row, decompose_randomized,
                  [](auto& g, auto& row, Rng& rng) { return g.decompose_randomized(row, rng); });
BENCHMARK_CAPTURE(toolkit_row, decode, [](auto& g, auto& row, Rng&) { return g.decode(row); });
BENCHMARK_CAPTURE(toolkit_row, hash, [](auto& g, auto& row, Rng&) {
  return hash_to_ring(g.ring(), 1, row.cols(), Xof("benchmark"));
});

void toolkit_inverse(benchmark::State& state) {
  const auto degree = static_cast<std::size_t>(state.range(0));
  const auto rank = static_cast<std::size_t>(state.range(1));
  const Ring ring({.degree = degree, .moduli = find_tag_primes(43, degree)});
  auto rng = Rng::from_seed("inverse");
  const Matrix<> matrix = sample_uniform(ring, rank, rank, rng);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(inverse(matrix));
}
BENCHMARK(toolkit_inverse)
    ->ArgNames({"n", "rank"})
    ->Args({2048, 1})
    ->Args({256, 16})
    ->Args({1, 512});

void toolkit_chooser(benchmark::State& state) {
  const SecurityGoal goal{.bits = 256, .approximate = state.range(0) != 0};
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(choose_params(goal));
}
BENCHMARK(toolkit_chooser)->ArgName("approximate")->Arg(0)->Arg(1);

}  // namespace
