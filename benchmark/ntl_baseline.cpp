// NTL's product in the same rings as ring_product.
#include <benchmark/benchmark.h>

#include <postern/lattice/sampling.hpp>
#include <postern/ntl.hpp>

namespace {

void ntl_ring_product(benchmark::State& state) {
  const long degree = state.range(0);
  const postern::Ring ring({.degree = static_cast<std::size_t>(degree),
                            .modulus_bits = static_cast<std::size_t>(state.range(1))});
  const NTL::ZZ_pPush modulus(postern::to_ntl(ring.modulus()));
  auto rng = postern::Rng::from_os();
  const NTL::ZZ_pX a = postern::to_ntl(postern::sample_uniform(ring, rng));
  const NTL::ZZ_pX b = postern::to_ntl(postern::sample_uniform(ring, rng));
  for ([[maybe_unused]] auto iteration : state) {
    const NTL::ZZ_pX product = a * b;
    benchmark::DoNotOptimize(NTL::trunc(product, degree) - (product >> degree));
  }
  state.SetItemsProcessed(state.iterations() * degree);
}
BENCHMARK(ntl_ring_product)->ArgNames({"n", "bits"})->ArgsProduct({{1024}, {27, 54, 214}});

}  // namespace
