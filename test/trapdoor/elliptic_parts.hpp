// The two parts of a perturbation that elliptic parameters add, from the library or from a copy of
// its source. Each function returns `count` columns.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "postern/lattice/blocks.hpp"
#include "postern/trapdoor/trapdoor.hpp"

namespace postern::test {

template <class Sampler>
ShortMatrix perturbations_of(const Trapdoor& trapdoor, std::size_t count, Rng& rng) {
  const Sampler sampler(detail::Handle<detail::TrapdoorSecret>::make(detail::secret_of(trapdoor)),
                        {});
  std::vector<ShortMatrix> columns;
  while (columns.size() < count) columns.push_back(sampler.sample(rng).p);
  return beside(columns);
}

template <class Mask>
ShortMatrix masks_of(const TrapdoorParams& params, const Matrix<>& tag, std::size_t count,
                     Rng& rng) {
  const Mask mask(params, &tag, Precision::standard);
  std::vector<ShortMatrix> columns;
  while (columns.size() < count) columns.push_back(mask.sample(rng));
  return beside(columns);
}

struct EllipticParts {
  decltype(&perturbations_of<detail::PerturbationSampler>) perturbations;
  decltype(&masks_of<detail::DigitMask>) masks;
};

// By the name of their fault. plant_elliptic_faults.py writes it.
std::map<std::string, EllipticParts> planted_elliptic_copies();

}  // namespace postern::test
