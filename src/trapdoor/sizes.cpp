// The sizes of GPV keys and signatures.
#include <cmath>
#include <numbers>

#include "postern/lattice/files.hpp"
#include "postern/trapdoor/files.hpp"
#include "postern/trapdoor/security.hpp"
#include "postern/trapdoor/widths.hpp"

namespace postern {
namespace {

constexpr std::size_t kSaltBytes = 40;
constexpr std::size_t kSeedBytes = detail::kSeedBits / 8;

std::size_t bytes_for(double bits) { return static_cast<std::size_t>(std::ceil(bits / 8)); }

// The entropy of Gaussian coefficients. Under a width of 1/2 that formula falls short.
std::size_t gaussian_bytes(std::size_t coefficients, double stddev) {
  const double spread = std::sqrt(2 * std::numbers::pi * std::numbers::e) * std::max(stddev, 0.5);
  return bytes_for(static_cast<double>(coefficients) * std::log2(spread));
}

// A Rice code with the parameter r takes 11 bits, and at most r + 2 + |x| / 2^r for each value x.
// The writer picks the best r, and by Cauchy-Schwarz the |x| sum to at most sqrt(count) norm.
std::size_t most_rice_bytes(std::size_t coefficients, double norm) {
  const auto count = static_cast<double>(coefficients);
  double quotients = std::sqrt(count) * norm * (1 + 0x1p-40);  // Rounded up.
  double each = 2;
  while (quotients > 2 * count) {
    quotients /= 2;
    ++each;
  }
  return bytes_for(11 + count * each + std::floor(quotients));
}

// All of a signature's binary file but its salt and coefficients.
std::size_t envelope_bytes(const TrapdoorParams& params) {
  using Codec = detail::Codec<TrapdoorParams>;
  return detail::encode("signature", Codec::scheme(params), FileForm::binary,
                        [&](detail::FieldWriter& out) { Codec::write(out, params); })
      .size();
}

// A secret key also has the public key's digest, and a secret for signing.
std::size_t secret_key_bytes(const TrapdoorParams& params) {
  const std::size_t n = params.ring().degree();
  const double t = params.trapdoor_stddev().value();
  if (!detail::is_ntru(params))
    return 3 * kSeedBytes + gaussian_bytes(n * params.trapdoor_cols() * params.trapdoor_rows(), t);
  // F is about as long as f, plus f times a polynomial that is uniform within 1/2.
  const double big_f = t * std::sqrt(1 + static_cast<double>(n) / 12);
  return 2 * kSeedBytes + gaussian_bytes(2 * n, t) + gaussian_bytes(n, big_f);
}

std::size_t public_key_bytes(const TrapdoorParams& params) {
  const bool ntru = detail::is_ntru(params);
  const Integer row = Integer(params.ring().degree()) * (ntru ? 1 : params.trapdoor_cols());
  const Integer bytes = (row * params.rank() * detail::residue_bits(params.ring()) + 7) / 8;
  return (ntru ? 0 : kSeedBytes) + static_cast<std::size_t>(bytes.to_int64());
}

}  // namespace

std::size_t detail::signature_bytes(const PreimageWidths& x) {
  const std::size_t top = x.degree * (x.top_rows - x.rank);
  const std::size_t bottom = x.degree * x.bottom_rows;
  return kSaltBytes + (x.bottom == x.top
                           ? gaussian_bytes(top + bottom, x.top)
                           : gaussian_bytes(top, x.top) + gaussian_bytes(bottom, x.bottom));
}

SizeEstimate estimate_sizes(const TrapdoorParams& params) {
  const std::size_t n = params.ring().degree();
  const detail::PreimageWidths x{.degree = n,
                                 .rank = params.rank(),
                                 .top_rows = params.trapdoor_rows(),
                                 .bottom_rows = params.trapdoor_cols(),
                                 .top = params.stddev().value(),
                                 .bottom = params.bottom_stddev().value(),
                                 .error = params.error_stddev()};
  // An elliptic signature codes its bottom apart, and a valid one may have its whole norm there.
  const std::size_t apart = params.is_elliptic() ? x.bottom_rows : 0;
  std::size_t most = envelope_bytes(params) + kSaltBytes +
                     most_rice_bytes(n * (params.cols() - x.rank - apart), params.norm_bound());
  if (apart != 0) most += most_rice_bytes(n * apart, params.norm_bound());
  return {public_key_bytes(params), secret_key_bytes(params), detail::signature_bytes(x), most};
}

}  // namespace postern
