// Güneysu, Lyubashevsky and Pöppelmann's signatures, with the compression of Güneysu, Oder,
// Pöppelmann and Schwabe. The public key is t = a s1 + s2, and the response is (z1, z2).
#pragma once

#include <bit>

#include "fiat_shamir/protocol.hpp"
#include "fiat_shamir/rounding_kernels.hpp"

namespace postern::detail {

class Glp final : public Protocol {
 public:
  Glp(const ParameterSet& set, const GlpSet& glp, const SmallRing& ring) noexcept
      : Protocol(set, ring), glp_(glp) {}

  void draw_secret(Coefficients secret, Coefficients /*scratch*/,
                   RandomSource& random) const override {
    sample_bounded(secret, 1, random);
  }

  bool complete_key(ConstCoefficients secret, ConstCoefficients factors, const SecretTables& tables,
                    Coefficients public_key, Coefficients /*scratch*/) const override {
    for (const std::size_t i : {0, 1})
      write_rotations(part(secret, i), table(tables.ternary_rotations, i));
    multiply(part(secret, 0), factors, public_key);
    add(public_key, part(secret, 1));
    ring().reduce(public_key);
    return all_within(secret, 1);
  }

  Commitment commit(const Signer& signer, const Attempt& attempt,
                    RandomSource& random) const override {
    sample_bounded(attempt.response, glp_.mask_bound, random);
    multiply(part(attempt.response, 0), signer.factors, part(attempt.scratch, 0));
    return round(part(attempt.response, 1), attempt.scratch);
  }

  // One term in each of 32 blocks.
  Challenge challenge(Commitment commitment, ChallengeHash& hash) const override {
    std::array<std::uint8_t, GlpSet::kWeight> bytes;
    hash.stream(commitment, std::as_writable_bytes(std::span(bytes)));
    const std::size_t block = set().degree / bytes.size();
    Challenge challenge{.size = bytes.size()};
    for (std::size_t i = 0; i < bytes.size(); ++i)
      challenge.slots[i] = {
          static_cast<std::uint16_t>(i * block + (bytes[i] & (block - 1))),
          static_cast<std::int16_t>(2 * ((bytes[i] >> std::countr_zero(block)) & 1) - 1)};
    return challenge;
  }

  bool respond(const Signer& signer, const Attempt& attempt, const Challenge& challenge,
               RandomSource& /*random*/) const override {
    for (const std::size_t i : {0, 1})
      add_sparse_product(part(attempt.response, i), table(signer.ternary_rotations, i),
                         challenge.terms());
    const bool hides_key = all_within(attempt.response, glp_.response_bound());
    const std::int32_t edges =
        glp_compress(part(attempt.response, 1), part(attempt.scratch, 0), glp_, set().modulus);
    return all_hold(hides_key, edges <= glp_.most_escapes);
  }

  bool is_short(ConstCoefficients response) const override {
    return all_within(response, glp_.response_bound()) &&
           glp_count_escapes(part(response, 1), glp_) <= glp_.most_escapes;
  }

  Commitment recommit(const PublicTables& key, ConstCoefficients response,
                      const Challenge& challenge, Coefficients scratch) const override {
    const Coefficients u = part(scratch, 0);
    multiply(part(response, 0), key.factors, u);
    add_sparse_product(u, key.rotations, challenge.negated().terms());
    ring().reduce(u);
    return round(part(response, 1), scratch);
  }

 private:
  Commitment round(ConstCoefficients addend, Coefficients scratch) const {
    const auto rounded = commitment_in(scratch, 1);
    glp_round(part(scratch, 0), addend, rounded, glp_, set().modulus);
    return rounded;
  }

  GlpSet glp_;
};

}  // namespace postern::detail
