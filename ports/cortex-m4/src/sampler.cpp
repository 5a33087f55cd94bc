// The one file that differs between the libraries. The build names a sampler of tables.hpp.
#include "sampler.hpp"

#include "tables.hpp"

namespace postern::m4 {

constinit const Sampler kSampler{POSTERN_SAMPLER::kSource, POSTERN_SAMPLER::kUse};

}  // namespace postern::m4
