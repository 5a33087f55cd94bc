// Güneysu, Lyubashevsky and Pöppelmann's signatures, with the compression of Güneysu, Oder,
// Pöppelmann and Schwabe. The public key is t = a s1 + s2, and the response is (z1, z2).
#pragma once

#include <algorithm>
#include <bit>

#include "fiat_shamir/protocol.hpp"
#include "fiat_shamir/rounding_kernels.hpp"
#include "postern/math/detail/small_ring.hpp"

namespace postern::detail {

class Glp final : public Protocol {
 public:
  Glp(const ParameterSet& set, const GlpSet& glp, const SmallRing& ring) noexcept
      : Protocol(set, ring, {.response = 2, .scratch = 1, .commitment = 1}),
        glp_(glp),
        ring_(ring) {}

  std::size_t attempts_at_once(std::size_t lanes) const noexcept override {
    return std::min(lanes, kMostAtOnce);
  }

  bool derive_public_key(ConstCoefficients secret, ConstCoefficients factors,
                         Coefficients public_key, Coefficients /*scratch*/) const override {
    multiply(part(secret, 0), factors, public_key);
    add(public_key, part(secret, 1));
    ring_.reduce(public_key);
    return all_within(secret, 1);
  }

  void write_tables(ConstCoefficients secret, const SecretTables& tables,
                    Coefficients /*scratch*/) const override {
    for (const std::size_t i : {0, 1})
      write_rotations(part(secret, i), table(tables.ternary_rotations, i));
  }

  void commit(const Signer& signer, const Attempt& attempt, RandomSource& random) const override {
    sample_bounded(attempt.response, glp_.mask_bound, random);
    multiply(part(attempt.response, 0), signer.factors, attempt.scratch);
    glp_round(attempt.scratch, part(attempt.response, 1), attempt.commitment, glp_, set().modulus);
  }

  bool respond(const Signer& signer, const Attempt& attempt, const Challenge& challenge,
               RandomSource& /*random*/) const override {
    for (const std::size_t i : {0, 1})
      add_sparse_product(part(attempt.response, i), table(signer.ternary_rotations, i),
                         challenge.terms());
    const bool hides_key = all_within(attempt.response, glp_.response_bound());
    const std::int32_t edges =
        glp_count_edges(part(attempt.response, 1), attempt.scratch, glp_, set().modulus);
    return all_hold(hides_key, edges <= glp_.most_escapes);
  }

  void finish(const Attempt& attempt) const override {
    glp_compress(part(attempt.response, 1), attempt.scratch, glp_, set().modulus);
  }

  bool is_short(ConstCoefficients response) const override {
    return all_within(response, glp_.response_bound()) &&
           glp_count_escapes(part(response, 1), glp_) <= glp_.most_escapes;
  }

  void recommit(const PublicTables& key, ConstCoefficients response, const Challenge& challenge,
                Coefficients scratch, std::span<std::byte> commitment) const override {
    const Coefficients u = part(scratch, 0);
    multiply(part(response, 0), key.factors, u);
    add_sparse_product(u, key.rotations, challenge.terms(), -1);
    ring_.reduce(u);
    glp_round(u, part(response, 1), commitment, glp_, set().modulus);
  }

 private:
  void draw_secret(Coefficients secret, RandomSource& random) const override {
    sample_bounded(secret, 1, random);
  }

  // One term in each of 32 blocks.
  Challenge read_challenge(std::span<const std::byte> stream) const override {
    const std::size_t block = set().degree / GlpSet::kWeight;
    Challenge challenge{.size = GlpSet::kWeight};
    for (std::size_t i = 0; i < GlpSet::kWeight; ++i) {
      const auto byte = std::to_integer<unsigned>(stream[i]);
      challenge.slots[i] = {
          static_cast<std::uint16_t>(i * block + (byte & (block - 1))),
          static_cast<std::int16_t>(2 * ((byte >> std::countr_zero(block)) & 1) - 1)};
    }
    return challenge;
  }

  GlpSet glp_;
  const SmallRing& ring_;
};

}  // namespace postern::detail
