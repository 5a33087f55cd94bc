// The code, the rounding and the variance of ntru-ibe-128, as their definitions read. It includes
// nothing of the library.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

namespace postern::test::model {

using Values = std::vector<std::int64_t>;

inline constexpr std::size_t kDegree = 1024;

inline std::int64_t reduced(std::int64_t value, std::int64_t q) { return (value % q + q) % q; }
inline std::int64_t centred(std::int64_t value, std::int64_t q) {
  return reduced(value + q / 2, q) - q / 2;
}

inline Values product(const Values& a, const Values& b) {
  Values c(kDegree);
  for (std::size_t i = 0; i < kDegree; ++i)
    for (std::size_t j = 0; j < kDegree; ++j)
      c[(i + j) % kDegree] += (i + j < kDegree ? 1 : -1) * a[i] * b[j];
  return c;
}

inline Values nibbles(std::span<const std::byte> bytes) {
  Values all;
  for (const std::byte byte : bytes)
    all.insert(all.end(), {std::to_integer<int>(byte) % 16, std::to_integer<int>(byte) / 16});
  return all;
}

inline int parity(std::size_t bits) { return std::popcount(bits) % 2; }

// Two bits less two bits, from each nibble.
inline Values binomial(std::span<const std::byte> bytes) {
  Values all = nibbles(bytes);
  for (std::int64_t& v : all) v = v % 2 + v / 2 % 2 - v / 4 % 2 - v / 8;
  return all;
}

inline Values encode(const Values& message) {
  Values m(kDegree);
  for (std::size_t at = 0; at < kDegree; ++at)
    m[at] = parity(static_cast<std::size_t>(message[at % 64]) & at / 64);
  return m;
}

inline Values decode(const Values& phase, std::int64_t q) {
  Values message;
  for (std::size_t i = 0; i < 64; ++i) {
    Values scores(16);
    for (std::size_t a = 0; a < 16; ++a)
      for (std::size_t j = 1; j < 16; ++j)
        scores[a] += (1 - 2 * parity(a & j)) * (q - 4 * std::abs(centred(phase[64 * j + i], q)));
    message.push_back(std::ranges::max_element(scores) - scores.begin());
  }
  return message;
}

inline std::int64_t compress(std::int64_t c, std::int64_t q) {
  return (128 * reduced(c, q) + q) / (2 * q) % 64;
}
inline std::int64_t expand(std::int64_t sent, std::int64_t q) { return (q * sent + 32) / 64; }

// Lambda, for polynomials laid end to end. Splitting each into 64 of degree 16 makes it the largest
// sum of their squared sizes at one root of X^16 + 1.
inline double largest_variance(const Values& x) {
  long double largest = 0;
  for (int t = 1; t < 32; t += 2) {
    std::vector<std::complex<long double>> powers(16);
    for (std::size_t j = 0; j < 16; ++j)
      powers[j] = std::polar(1.0L, std::numbers::pi_v<long double> * t * j / 16);
    long double sum = 0;
    for (std::size_t first = 0; first < x.size(); first += kDegree) {
      for (std::size_t i = 0; i < 64; ++i) {
        std::complex<long double> value;
        for (std::size_t j = 0; j < 16; ++j)
          value += static_cast<long double>(x[first + 64 * j + i]) * powers[j];
        sum += std::norm(value);
      }
    }
    largest = std::max(largest, sum);
  }
  return static_cast<double>(largest);
}

inline double failure_bound(double q, double s) {
  const double tau = 2 * q - q / 16 - 8;
  return 64 * 15 * 256 * std::exp(-tau * tau / (16 * (1.2 * 2 * kDegree * s * s + 1)));
}

}  // namespace postern::test::model
