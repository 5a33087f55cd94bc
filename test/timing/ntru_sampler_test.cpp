#include <cmath>
#include <cstdint>
#include <utility>

#include "ntru/sampler.hpp"
#include "postern/lattice/sampling.hpp"
#include "timing/secrets.hpp"

namespace postern::test {
namespace {

using detail::grid_of;

class NtruSamplers : public FollowsNoSecret {};

TEST_F(NtruSamplers, AreMadeAndRunOnASecretBasis) {
  // Under and over the size that fills vectors, and with and without an NTT.
  for (const auto& [degree, modulus] : {std::pair<std::size_t, std::int64_t>{4, 19},
                                        {128, 12289},
                                        {64, (std::int64_t{1} << 40) - 87}}) {
    const Ring ring({.degree = degree, .moduli = {modulus}});
    Rng open = Rng::from_seed("key");
    const double cap = 1.4 * std::sqrt(static_cast<double>(modulus));
    const detail::NtruBasis basis = detail::draw_ntru_key(ring, cap, open).basis;
    for (const ShortMatrix* poly : {&basis.f, &basis.g, &basis.big_f, &basis.big_g})
      mark_secret(raw(grid_of(*poly)));
    Rng rng = secret_rng("noise");
    for (const auto make : {detail::make_ntru_slot_sampler, detail::make_ntru_tree_sampler}) {
      const auto sampler = make(ring, basis, Stddev(1.2 * cap), Precision::high);
      const ShortMatrix x =
          sampler->preimage(sample_uniform(ring, 1, 1, open), sampler->draw_noise(rng));
      reveal(raw(grid_of(x)));
    }
  }
}

}  // namespace
}  // namespace postern::test
