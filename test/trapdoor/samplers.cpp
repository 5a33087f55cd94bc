#include "trapdoor/samplers.hpp"

#include "postern/lattice/blocks.hpp"
#include "postern/trapdoor/reference/gauss_samp.hpp"

namespace postern::test {
namespace {

template <class Draw>
ShortMatrix draw_columns(std::size_t count, const Draw& draw) {
  std::vector<ShortMatrix> columns;
  for (std::size_t col = 0; col < count; ++col) columns.push_back(draw(col));
  return beside(columns);
}

}  // namespace

Samplers batched_samplers(const SamplerOptions& options) {
  const auto sampler_of = [=](const Trapdoor& trapdoor, Stddev s) {
    SamplerOptions wider = options;
    wider.stddev = s;
    return trapdoor.sampler(wider);
  };
  Samplers samplers;
  samplers.gadget_preimages = [=](const Gadget& gadget, const Matrix<>& targets, Rng& rng) {
    return gadget.sample_preimage(targets, rng, options.gadget_method,
                                  options.precision.value_or(Precision::standard));
  };
  samplers.perturbations = [=](const Trapdoor& trapdoor, Stddev s, std::size_t count, Rng& rng) {
    const PreimageSampler sampler = sampler_of(trapdoor, s);
    return draw_columns(count, [&](std::size_t) -> ShortMatrix {
      return detail::family_of(sampler).perturb(rng).reveal(detail::kInternal);
    });
  };
  samplers.preimages = [=](const Trapdoor& trapdoor, Stddev s, const Matrix<>& targets, Rng& rng) {
    return sampler_of(trapdoor, s).sample_preimage(targets, rng);
  };
  return samplers;
}

Samplers reference_samplers(const ReferenceFunctions& functions) {
  Samplers samplers;
  samplers.thinning = 4;  // It is several times slower. Every erratum still shows.
  // In: one row of targets, at degree 1.
  samplers.gadget_preimages = [=](const Gadget& gadget, const Matrix<>& targets, Rng& rng) {
    std::vector<Integer> u;
    for (std::size_t col = 0; col < targets.cols(); ++col)
      u.push_back(targets.coefficients(0, col).front());
    return ShortMatrix(1, gadget.digits(), u.size(),
                       functions.sample_g(gadget.stddev(), u, gadget, rng, {}));
  };
  samplers.perturbations = [=](const Trapdoor& trapdoor, Stddev s, std::size_t count, Rng& rng) {
    const Stddev alpha = trapdoor.params().gadget().stddev();
    return draw_columns(count, [&](std::size_t) {
      return functions.sample_pz(s, alpha, trapdoor.reveal(), rng, {});
    });
  };
  samplers.preimages = [=](const Trapdoor& trapdoor, Stddev s, const Matrix<>& targets, Rng& rng) {
    return draw_columns(targets.cols(), [&](std::size_t col) {
      return functions.gauss_samp(trapdoor, targets.entry(0, col), s, rng, {});
    });
  };
  return samplers;
}

Samplers reference_samplers() {
  return reference_samplers(
      {reference::sample_g<double>, reference::sample_pz<double>, reference::gauss_samp<double>});
}

}  // namespace postern::test
