// Gaussian preimages under an NTRU basis. docs/references.md gives the papers.
#pragma once

#include <memory>

#include "ntru/basis.hpp"
#include "postern/math/precision.hpp"
#include "postern/math/stddev.hpp"
#include "postern/support/detail/buffer.hpp"

namespace postern::detail {

// For one basis, one width s and one method. Safe to share between threads.
// Timing: no branch, address, root or division follows the basis, the noise or a preimage.
class NtruSampler {
 public:
  NtruSampler() = default;
  NtruSampler(const NtruSampler&) = delete;
  NtruSampler& operator=(const NtruSampler&) = delete;
  virtual ~NtruSampler() = default;

  // All the randomness of one preimage, with all the work on it that needs no target.
  virtual Buffer<double> draw_noise(Rng& stream) const = 0;
  // The 2 x 1 matrix x, spherical of width s, with x0 + h x1 = u. Its bound is gaussian_bound(s).
  virtual ShortMatrix preimage(const Matrix<>& u, Buffer<double> noise) const = 0;
};

// The largest s, which is 1024 sqrt(q).
double widest_ntru_stddev(const Ring& ring);

// Each is null if s is too narrow for this basis under that method. Each throws ParameterError if s
// is too wide, or if the basis has a Gram-Schmidt vector longer than 8 sqrt(q).
std::unique_ptr<const NtruSampler> make_ntru_slot_sampler(const Ring& ring, const NtruBasis& basis,
                                                          Stddev stddev, Precision precision);
std::unique_ptr<const NtruSampler> make_ntru_tree_sampler(const Ring& ring, const NtruBasis& basis,
                                                          Stddev stddev, Precision precision);

}  // namespace postern::detail
