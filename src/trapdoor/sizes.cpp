// The sizes of GPV keys and signatures.
#include <cmath>
#include <numbers>

#include "postern/trapdoor/files.hpp"
#include "postern/trapdoor/security.hpp"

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

}  // namespace

std::size_t detail::signature_bytes(std::size_t coefficients, double stddev) {
  return kSaltBytes + gaussian_bytes(coefficients, stddev);
}

SizeEstimate estimate_sizes(const TrapdoorParams& params) {
  const std::size_t degree = params.ring().degree();
  const std::size_t row = degree * params.trapdoor_cols();
  const std::size_t tail = degree * (params.cols() - params.rank());
  std::size_t residue_bits = 0;
  for (const Integer& modulus : params.ring().moduli()) residue_bits += (modulus - 1).bit_length();
  const Integer public_bytes = (Integer(row) * params.rank() * residue_bits + 7) / 8;
  // A secret key has the public seed, the public key's digest, and a secret for signing.
  return {.public_key_bytes = kSeedBytes + static_cast<std::size_t>(public_bytes.to_int64()),
          .secret_key_bytes = 3 * kSeedBytes + gaussian_bytes(row * params.trapdoor_rows(),
                                                              params.trapdoor_stddev().value()),
          .signature_bytes = detail::signature_bytes(tail, params.stddev().value()),
          .max_signature_bytes =
              envelope_bytes(params) + kSaltBytes + most_rice_bytes(tail, params.norm_bound())};
}

}  // namespace postern
