#include "crypto_sign/unchecked_packing.hpp"

#include <bit>
#include <vector>

#include "crypto_sign/layouts.hpp"

namespace postern::test {
namespace {

using oracle::Coefficients;
using oracle::Polynomials;
using oracle::SignatureModel;
using Bits = std::vector<bool>;

void put(Bits& bits, std::uint64_t value, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) bits.push_back((value >> i) % 2 == 1);
}

std::string bytes_from(const Bits& bits) {
  std::string bytes((bits.size() + 7) / 8, '\0');
  for (std::size_t i = 0; i < bits.size(); ++i)
    bytes[i / 8] = static_cast<char>(bytes[i / 8] | int{bits[i]} << (i % 8));
  return bytes;
}

Bits challenge_bits(const SignatureModel& model, const Coefficients& c) {
  const std::size_t low = std::bit_width(model.n / model.weight) - 1;
  Bits bits;
  for (std::size_t i = 0, next = 0; i < c.size(); ++i) {
    if (c[i] == 0) continue;
    if (model.is_glp()) {
      put(bits, i, low);
      bits.push_back(c[i] > 0);
    } else {
      bits.resize(bits.size() + ((i - next) >> low));
      bits.push_back(true);
      put(bits, i - next, low);
      if (!model.is_bliss()) bits.push_back(c[i] < 0);
    }
    next = i + 1;
  }
  return bits;
}

std::ptrdiff_t last_one(const Bits& bits) {
  return bits.rend() - std::find(bits.rbegin(), bits.rend(), true);
}

// The library packs the response, under a challenge that is then taken off again.
Bits response_bits(const SignatureModel& model, Polynomials signature, std::int64_t bound) {
  for (std::int64_t& value : signature.front()) value = std::clamp(value, -bound, bound);
  signature.back().assign(model.n, 0);
  for (std::int64_t i = 0; i < model.weight; ++i)
    signature.back()[i * (model.n / model.weight)] = 1;
  const FiatShamirSignature packable(FiatShamirParams::named(model.name), signature);
  Bits bits;
  for (const char byte :
       signed_message(*detail::find_crypto_sign_set(model.name), packable, "").substr(2))
    put(bits, static_cast<unsigned char>(byte), 8);
  bits.resize(last_one(bits) - last_one(challenge_bits(model, signature.back())));
  return bits;
}

}  // namespace

std::string packed_key(const SignatureModel& model, const Polynomials& key) {
  Bits bits;
  for (const Coefficients& polynomial : key)
    for (const std::int64_t value : polynomial)
      put(bits, value, std::bit_width(static_cast<std::uint64_t>(model.q)));
  return bytes_from(bits);
}

// A coefficient's low bits stand in the stream as they are. So as numbers, the streams with it one
// under, at and one over its bound are evenly spaced.
std::string packed_signature(const SignatureModel& model, const Polynomials& signature) {
  Bits bits = response_bits(model, signature, model.bound);
  if (std::ranges::any_of(signature.front(), [&](auto z) { return std::abs(z) > model.bound; })) {
    const Bits under = response_bits(model, signature, model.bound - 1);
    EXPECT_EQ(under.size(), bits.size());
    for (int i = 0, carry = 0; i < std::ssize(bits); ++i, carry >>= 1) {
      carry += 2 * int{bits[i]} - int{under.at(i)};
      bits[i] = (carry & 1) == 1;
    }
  }
  std::ranges::copy(challenge_bits(model, signature.back()), std::back_inserter(bits));
  return bytes_from(bits);
}

}  // namespace postern::test
