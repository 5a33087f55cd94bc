// Ducas, Durmus, Lepoint and Lyubashevsky's BLISS, and Ducas' BLISS-B. The secret is (f, g), which
// stands for S = (f, 2g + 1); the public key is a = (2g + 1) / f; the response is (z1, z2).
#pragma once

#include <algorithm>
#include <bit>

#include "fiat_shamir/largest.hpp"
#include "fiat_shamir/protocol.hpp"
#include "fiat_shamir/rounding_kernels.hpp"
#include "postern/support/detail/buffer.hpp"
#include "postern/support/detail/declassify.hpp"

namespace postern::detail {

class Bliss final : public Protocol {
 public:
  constexpr Bliss(const ParameterSet& set, const BlissSet& bliss, const SmallProducts& ring,
                  GaussianExp exp) noexcept
      : Protocol(set, ring, {.response = 2, .scratch = 1, .commitment = 1}),
        bliss_(bliss),
        exp_(exp) {}

  // The greedy choice of signs keeps every key of the right weights under its bound.
  bool has_short_shifts(ConstCoefficients secret, Coefficients scratch) const override {
    return bliss_.greedy ||
           shifts_are_within(bliss_.shift_bound, correlate(secret, scratch), set().weight);
  }

  bool derive_public_key(ConstCoefficients secret, ConstCoefficients /*factors*/,
                         Coefficients public_key, Coefficients scratch) const override {
    transform_key(secret, part(scratch, 0), public_key);
    const bool invertible = ring().divide(public_key, part(scratch, 0));
    return all_hold(has_weights(part(secret, 0)), has_weights(part(secret, 1)), invertible);
  }

  void write_tables(ConstCoefficients secret, const SecretTables& tables,
                    Coefficients scratch) const override {
    write_rotations(part(secret, 0), rotations_of(tables.rotations, 0));
    write_rotations(write_s2(secret, part(scratch, 0)), rotations_of(tables.rotations, 1));
    if (bliss_.greedy) std::ranges::copy(correlate(secret, scratch), tables.correlations.begin());
  }

  void commit(const Signer& signer, const Attempt& attempt, RandomSource& random) const override {
    signer.gaussian->sample(attempt.response, random);
    const Coefficients u = lift(part(attempt.response, 0), signer.factors, attempt.scratch);
    bliss_round(u, part(attempt.response, 1), attempt.commitment, bliss_, set().modulus);
  }

  bool respond(const Signer& signer, const Attempt& attempt, const Challenge& challenge,
               RandomSource& random) const override {
    const auto coins = random.draw<std::uint64_t>();
    Challenge signs = bliss_.greedy ? greedy_signs(challenge, signer.correlations) : challenge;
    const int flip = 1 - 2 * static_cast<int>(coins & 1);

    ShiftProducts products{};
    for (const std::size_t i : {0, 1}) {
      const auto [with_sum, with_itself] = add_shift(
          part(attempt.response, i), rotations_of(signer.rotations, i), signs.terms(), flip);
      products = {products.with_sum + with_sum, products.with_itself + with_itself};
    }
    wipe(&signs, sizeof signs);

    const bool hides_key = keep(products, coins >> 1);
    bliss_make_hint(part(attempt.response, 1), part(attempt.scratch, 0), bliss_, set().modulus);
    return all_hold(hides_key, is_short(attempt.response));
  }

  // Entries out of bounds make the norm arbitrary, and the verdict false whatever it is.
  bool is_short(ConstCoefficients response) const override {
    const ConstCoefficients z1 = part(response, 0);
    const ConstCoefficients z2 = part(response, 1);
    const std::int64_t norm = squared_norm(z1) + (squared_norm(z2) << (2 * bliss_.dropped_bits));
    return all_hold(all_within(z1, bliss_.entry_bound), all_within(z2, bliss_.hint_bound()),
                    norm <= std::int64_t{bliss_.norm_bound} * bliss_.norm_bound);
  }

  // q = -q modulo 2q, so a term's sign is lost here. No hashed challenge has a minus to match.
  void recommit(const PublicTables& key, ConstCoefficients response, const Challenge& challenge,
                Coefficients scratch, std::span<std::byte> commitment) const override {
    const Coefficients u = lift(part(response, 0), key.factors, scratch);
    const std::int32_t q = set().modulus;
    for (const Monomial term : challenge.terms()) {
      Coefficient& entry = u[term.position];
      entry = static_cast<Coefficient>(entry - q + 2 * q * one_if_negative(entry - q));
    }
    bliss_use_hint(u, part(response, 1), commitment, bliss_, set().modulus);
  }

 private:
  void draw_secret(Coefficients secret, RandomSource& random) const override {
    for (const std::size_t i : {0, 1}) draw_sparse(part(secret, i), random);
  }

  Challenge read_challenge(std::span<const std::byte> stream) const override {
    return scattered_challenge(stream, false);
  }

  static std::int32_t one_if_negative(std::int32_t x) noexcept { return -(x >> 31); }

  // Each place takes one of the entries still to be placed, zeros included, at random.
  void draw_sparse(Coefficients out, RandomSource& random) const {
    std::int32_t twos = bliss_.twos;
    std::int32_t nonzero = bliss_.ones + bliss_.twos;
    std::array<std::uint16_t, 32> room;
    for (std::size_t left = out.size(); left > 0;) {
      const auto words = std::span(room).first(std::min(room.size(), left));  // None is wasted.
      random.fill(std::as_writable_bytes(words));
      for (const std::int32_t bits : words) {
        const std::int32_t pick = bits & static_cast<std::int32_t>(std::bit_ceil(left) - 1);
        // A pick that is dropped says nothing of the next.
        if (declassified(pick >= static_cast<std::int32_t>(left))) continue;
        const std::int32_t is_two = one_if_negative(pick - twos);
        const std::int32_t is_nonzero = one_if_negative(pick - nonzero);
        twos -= is_two;
        nonzero -= is_nonzero;
        out[--left] = static_cast<Coefficient>((is_two + is_nonzero) * (1 - 2 * (bits >> 15)));
      }
    }
    wipe(room.data(), sizeof room);
  }

  bool has_weights(ConstCoefficients values) const {
    std::int32_t odd = 0;
    for (const std::int32_t value : values) odd += value & 1;
    return all_hold(all_within(values, 2), odd == bliss_.ones,
                    squared_norm(values) == bliss_.ones + 4 * bliss_.twos);
  }

  template <class T>
  std::span<T> rotations_of(std::span<T> both, std::size_t index) const noexcept {
    const std::size_t each = rotation_entries(set().degree);
    return both.subspan(index * each, each);
  }

  ConstCoefficients write_s2(ConstCoefficients secret, Coefficients s2) const {
    std::ranges::transform(part(secret, 1), s2.begin(),
                           [](Coefficient g) { return static_cast<Coefficient>(2 * g); });
    ++s2[0];
    return s2;
  }

  void transform_key(ConstCoefficients secret, Coefficients s1, Coefficients s2) const {
    ring().transform(part(secret, 0), s1);
    ring().transform(write_s2(secret, s2), s2);
  }

  // <S, X^j S> for j < n. With the right weights they are under q / 2, so their residues fix them.
  ConstCoefficients correlate(ConstCoefficients secret, Coefficients scratch) const {
    const Coefficients t = part(scratch, 0);
    transform_key(secret, t, part(scratch, 1));
    ring().correlate(t, part(scratch, 1));
    const std::int32_t q = set().modulus;
    for (Coefficient& entry : t)
      entry = static_cast<Coefficient>(entry - q * one_if_negative(q / 2 - entry));
    return t;
  }

  Coefficients lift(ConstCoefficients values, ConstCoefficients a, Coefficients scratch) const {
    const Coefficients u = part(scratch, 0);
    multiply(values, a, u);
    bliss_lift(u, set().modulus);
    return u;
  }

  // Ducas' GreedySC: each term takes the sign that points against the sum of those before it. Their
  // inner product is a sum of correlations, at distances that are public.
  static Challenge greedy_signs(const Challenge& challenge, ConstCoefficients correlations) {
    Challenge sorted = challenge.ascending();
    const std::span terms(sorted.slots.data(), sorted.size);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      std::int32_t overlap = 0;
      for (const Monomial earlier : terms.first(i))
        overlap += earlier.sign * correlations[terms[i].position - earlier.position];
      terms[i].sign = static_cast<std::int16_t>(2 * one_if_negative(overlap) - 1);
    }
    return sorted;
  }

  // True with the chance exp(-(P - <v,v>) / (2 sigma^2)) / cosh(<z,v> / sigma^2), given 63 random
  // bits. With m = |<z,v>| that is 2 exp(P - <v,v> + 2m) / (1 + exp(4m)), in terms of `exp_`.
  bool keep(ShiftProducts products, std::uint64_t uniform) const {
    const std::int32_t m = magnitude(products.with_sum);
    const std::uint64_t above = exp_(bliss_.shift_bound - products.with_itself + 2 * m);
    const WordPair scaled =
        WordPair{uniform >> 1, uniform << 63} + multiply_add(uniform, exp_(4 * m));
    return (scaled.high - above) >> 63 != 0;  // Neither is over 2^63.
  }

  BlissSet bliss_;
  GaussianExp exp_;
};

}  // namespace postern::detail
