#pragma once

#include <array>
#include <cstddef>

#include "postern/math/detail/gaussian_source.hpp"

namespace postern::m4 {

struct Sampler {
  const detail::GaussianSource& source;
  std::array<std::byte, 2> use;  // Its method and version.
};

extern const Sampler kSampler;

}  // namespace postern::m4
