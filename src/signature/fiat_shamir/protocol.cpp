#include "fiat_shamir/protocol.hpp"

#include <algorithm>
#include <cstring>

#include "postern/support/detail/declassify.hpp"

namespace postern::detail {
namespace {

// One block of SHAKE256 nearly always holds a challenge. Four fall short with a chance under
// 2^-700.
constexpr std::size_t kBlockBytes = 136;
constexpr std::size_t kMostBlocks = 4;

// In any order. In: equally many, and each with distinct positions.
bool have_same_terms(const Challenge& a, const Challenge& b) {
  const auto bit_of = [](Monomial term) { return 2U * term.position + (term.sign < 0); };
  std::array<std::uint32_t, 2 * kMostDegree / 32> in_a{};
  for (const Monomial term : a.terms()) in_a[bit_of(term) / 32] |= 1U << bit_of(term) % 32;
  std::uint32_t all = 1;
  for (const Monomial term : b.terms()) all &= in_a[bit_of(term) / 32] >> bit_of(term) % 32;
  return all != 0;
}

}  // namespace

// Counting the terms before each is faster than a sort, whose branches cannot be predicted.
Challenge Challenge::ascending() const noexcept {
  std::array<std::int16_t, kMostTerms> positions;
  positions.fill(kMostDegree);
  std::ranges::transform(terms(), positions.begin(), &Monomial::position);
  Challenge result{.size = size};
  for (std::size_t i = 0; i < size; ++i) {
    std::int16_t rank = 0;
#pragma GCC unroll 1  // Unrolled, it is no longer vectorised.
    for (const std::int16_t other : positions)
      rank = static_cast<std::int16_t>(rank + (other < positions[i]));
    result.slots[rank] = slots[i];
  }
  return result;
}

// All the commitments come first, then each attempt's scratch, then every response but the first.
std::size_t Protocol::signing_scratch(std::size_t at_once) const noexcept {
  return at_once * commitment_bytes() / sizeof(Coefficient) +
         (at_once * shape_.scratch + (at_once - 1) * shape_.response) * set_.degree;
}

Attempt Protocol::attempt_in(Coefficients response, Coefficients scratch, std::size_t index,
                             std::size_t at_once) const noexcept {
  const Coefficients rest = scratch.subspan(at_once * commitment_bytes() / sizeof(Coefficient));
  const std::size_t each = shape_.scratch * set_.degree;
  if (index > 0)
    response = rest.subspan(at_once * each + (index - 1) * response.size(), response.size());
  return {response, rest.subspan(index * each, each),
          std::as_writable_bytes(scratch).subspan(index * commitment_bytes(), commitment_bytes())};
}

std::size_t Protocol::sign(const Signer& signer, Coefficients response, Challenge& challenge,
                           Coefficients scratch, std::size_t at_once, ChallengeHash& hash,
                           RandomSource& random) const {
  constexpr std::size_t kMostAttempts = 1024;  // No set needs 8 on average.
  std::array<std::byte, kMostAtOnce * kBlockBytes> room;
  const auto blocks = std::span(room).first(at_once * kBlockBytes);
  for (std::size_t failed = 0; failed < kMostAttempts; failed += at_once) {
    for (std::size_t i = 0; i < at_once; ++i)
      commit(signer, attempt_in(response, scratch, i, at_once), random);
    hash.stream(at_once, std::as_bytes(scratch).first(at_once * commitment_bytes()), blocks);
    for (std::size_t i = 0; i < at_once; ++i) {
      const Attempt attempt = attempt_in(response, scratch, i, at_once);
      challenge =
          challenge_from(blocks.subspan(i * kBlockBytes, kBlockBytes), attempt.commitment, hash);
      // Rejection makes the response that is kept independent of the key and of earlier attempts.
      if (challenge.size != set_.weight ||
          !declassified(respond(signer, attempt, challenge, random)))
        continue;
      finish(attempt);
      if (i > 0) std::ranges::copy(attempt.response, response.begin());
      return failed + i + 1;
    }
  }
  return 0;
}

bool Protocol::verify(const PublicTables& key, ConstCoefficients response, const Challenge& claimed,
                      Coefficients scratch, ChallengeHash& hash) const {
  if (claimed.size != set_.weight || !is_short(response)) return false;
  const auto commitment =
      std::as_writable_bytes(scratch.last(set_.degree)).first(commitment_bytes());
  recommit(key, response, claimed, scratch, commitment);
  const Challenge drawn = challenge(commitment, hash);
  return drawn.size == set_.weight && have_same_terms(claimed, drawn);
}

bool Protocol::generate_key(Coefficients secret, ConstCoefficients factors, Coefficients public_key,
                            Coefficients scratch, RandomSource& random) const {
  constexpr int kMostCandidates = 1024;  // In every set, at least one in seven passes.
  for (int candidates = 0; candidates < kMostCandidates; ++candidates) {
    draw_secret(secret, random);
    // A candidate that fails says nothing of the next.
    if (declassified(has_short_shifts(secret, scratch)) &&
        declassified(derive_public_key(secret, factors, public_key, scratch)))
      return true;
  }
  return false;
}

Challenge Protocol::challenge(Commitment commitment, ChallengeHash& hash) const {
  std::array<std::byte, kBlockBytes> block;
  hash.stream(1, commitment, block);
  return challenge_from(block, commitment, hash);
}

Challenge Protocol::challenge_from(std::span<const std::byte> first_block, Commitment commitment,
                                   ChallengeHash& hash) const {
  const Challenge drawn = read_challenge(first_block);
  return drawn.size == set_.weight ? drawn : challenge_from_more_blocks(commitment, hash);
}

// Apart, so that its blocks take no stack until they are needed.
[[gnu::noinline]] Challenge Protocol::challenge_from_more_blocks(Commitment commitment,
                                                                 ChallengeHash& hash) const {
  std::array<std::byte, kMostBlocks * kBlockBytes> blocks;
  hash.stream(1, commitment, blocks);
  return read_challenge(blocks);
}

Challenge Protocol::scattered_challenge(std::span<const std::byte> stream, bool with_signs) const {
  std::array<std::uint32_t, kMostDegree / 32> taken{};
  Challenge challenge;
  const auto wanted = std::span(challenge.slots).first(set_.weight);
  const std::size_t last = set_.degree - 1;
  std::size_t size = 0;
  for (std::size_t next = 0; next < stream.size() && size < wanted.size(); next += 2) {
    std::uint16_t word = 0;
    std::memcpy(&word, &stream[next], sizeof word);
    const auto position = static_cast<std::uint16_t>(word & last);
    const std::uint32_t bit = std::uint32_t{1} << (position % 32);
    if ((taken[position / 32] & bit) != 0) continue;
    taken[position / 32] |= bit;
    const int minus = with_signs ? word >> 15 : 0;
    wanted[size++] = {position, static_cast<std::int16_t>(1 - 2 * minus)};
  }
  challenge.size = size;
  return challenge;
}

}  // namespace postern::detail
