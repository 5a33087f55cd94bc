// Akleylek, Bindel, Buchmann, Krämer and Marson's Ring-TESLA. The public key is t1 = a1 s + e1 and
// t2 = a2 s + e2, and the response is z.
#pragma once

#include <algorithm>

#include "fiat_shamir/largest.hpp"
#include "fiat_shamir/protocol.hpp"
#include "fiat_shamir/rounding_kernels.hpp"
#include "postern/math/detail/small_ring.hpp"
#include "postern/support/detail/declassify.hpp"

namespace postern::detail {

class RingTesla final : public Protocol {
 public:
  RingTesla(const ParameterSet& set, const RingTeslaSet& tesla, const SmallRing& ring,
            const GaussianSource& gaussian) noexcept
      : Protocol(set, ring, {.response = 1, .scratch = 2, .commitment = 2}),
        tesla_(tesla),
        ring_(ring),
        gaussian_(gaussian) {}

  std::size_t attempts_at_once(std::size_t lanes) const noexcept override {
    return std::min<std::size_t>(lanes, 3);  // A fourth would be needed one time in three.
  }

  bool derive_public_key(ConstCoefficients secret, ConstCoefficients factors,
                         Coefficients public_key, Coefficients /*scratch*/) const override {
    multiply_both(part(secret, 0), factors, public_key);
    add(public_key, secret.subspan(set().degree));
    ring_.reduce(public_key);
    return all_hold(keeps_products_small(secret, 0), keeps_products_small(secret, 1),
                    keeps_products_small(secret, 2));
  }

  void write_tables(ConstCoefficients secret, const SecretTables& tables,
                    Coefficients /*scratch*/) const override {
    for (const std::size_t i : {0, 1, 2})
      write_rotations(part(secret, i), table(tables.rotations, i));
  }

  void commit(const Signer& signer, const Attempt& attempt, RandomSource& random) const override {
    sample_bounded(attempt.response, tesla_.mask_bound, random);
    multiply_both(attempt.response, signer.factors, attempt.scratch);
    ring_tesla_round(attempt.scratch, attempt.commitment, tesla_);
  }

  bool respond(const Signer& signer, const Attempt& attempt, const Challenge& challenge,
               RandomSource& /*random*/) const override {
    add_sparse_product(attempt.response, table(signer.rotations, 0), challenge.terms());
    for (const std::size_t i : {0, 1})
      add_sparse_product(part(attempt.scratch, i), table(signer.rotations, 1 + i),
                         challenge.terms(), -1);
    return all_hold(is_short(attempt.response),
                    ring_tesla_rounds_safely(attempt.scratch, tesla_, set().modulus));
  }

  bool is_short(ConstCoefficients response) const override {
    return all_within(response, tesla_.response_bound());
  }

  void recommit(const PublicTables& key, ConstCoefficients response, const Challenge& challenge,
                Coefficients scratch, std::span<std::byte> commitment) const override {
    multiply_both(response, key.factors, scratch);
    for (const std::size_t i : {0, 1})
      add_sparse_product(part(scratch, i), table(key.rotations, i), challenge.terms(), -1);
    const Coefficients both = scratch.first(2 * set().degree);
    ring_.reduce(both);
    ring_tesla_round(both, commitment, tesla_);
  }

 private:
  // Only one error in eight passes in the first set, so each polynomial is redrawn alone.
  void draw_secret(Coefficients secret, RandomSource& random) const override {
    constexpr int kMostDraws = 64;
    for (const std::size_t i : {0, 1, 2}) {
      for (int draws = 0; draws < kMostDraws; ++draws) {
        gaussian_.sample(part(secret, i), random);
        // A draw that fails is no part of the key.
        if (declassified(keeps_products_small(secret, i))) break;
      }
    }
  }

  Challenge read_challenge(std::span<const std::byte> stream) const override {
    return scattered_challenge(stream, true);
  }

  // Whether no challenge can take a coefficient of that part of the secret past its bound.
  bool keeps_products_small(ConstCoefficients secret, std::size_t index) const {
    Largest<std::int32_t> largest(set().weight);
    for (const std::int32_t value : part(secret, index)) largest.insert(magnitude(value));
    std::int32_t sum = 0;
    for (std::size_t rank = 0; rank < set().weight; ++rank) sum += largest[rank];
    wipe(&largest, sizeof largest);
    return sum <= (index == 0 ? tesla_.secret_bound : tesla_.error_bound);
  }

  void multiply_both(ConstCoefficients values, ConstCoefficients factors, Coefficients out) const {
    ring_.transform(values, part(out, 1));
    for (const std::size_t i : {0, 1})
      ring_.multiply(part(out, 1), table(factors, i), part(out, i));
  }

  RingTeslaSet tesla_;
  const SmallRing& ring_;
  const GaussianSource& gaussian_;
};

}  // namespace postern::detail
