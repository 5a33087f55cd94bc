#include "fiat_shamir/setup.hpp"

#include <bit>
#include <vector>

#include "fiat_shamir/bliss.hpp"
#include "fiat_shamir/glp.hpp"
#include "fiat_shamir/ring_tesla.hpp"
#include "postern/math/detail/wide_gaussian.hpp"
#include "postern/support/detail/declassify.hpp"
#include "postern/support/detail/shake_lanes.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

// Uniform coefficients, from the low bits of 32-bit words. Over half of those are under q, and
// 3n words are enough for every name in use.
std::vector<std::int32_t> expand(const ParameterSet& set, std::string_view name) {
  const auto q = static_cast<std::uint32_t>(set.modulus);
  std::vector<std::uint32_t> words(3 * set.degree);
  Shake256 hash;
  begin_hash(hash, set.label, name).squeeze(std::as_writable_bytes(std::span(words)));
  std::vector<std::int32_t> values;
  for (const std::uint32_t word : words) {
    const std::uint32_t value = word & (std::bit_ceil(q) - 1);
    if (value < q) values.push_back(static_cast<std::int32_t>(value));
    if (values.size() == set.degree) return values;
  }
  throw ParameterError(concat("the hash of ", name, " is too short for ", set.name));
}

}  // namespace

const Layout& Layout::of(const ParameterSet& set) noexcept {
  using List = std::string_view[];
  static constexpr List kA = {"a"}, kT = {"t"}, kS1S2 = {"s1", "s2"}, kFG = {"f", "g"};
  static constexpr List kA1A2 = {"a1", "a2"}, kT1T2 = {"t1", "t2"}, kSE1E2 = {"s", "e1", "e2"};
  static constexpr List kZ1Z2C = {"z1", "z2", "c"}, kZC = {"z", "c"};
  static constexpr std::array<Layout, 3> kLayouts = {{
      {.shared = kA, .secret = kS1S2, .public_key = kT, .signature = kZ1Z2C},
      {.shared = {}, .secret = kFG, .public_key = kA, .signature = kZ1Z2C},
      {.shared = kA1A2, .secret = kSE1E2, .public_key = kT1T2, .signature = kZC},
  }};
  return kLayouts[set.family.index()];
}

const Setup& Setup::of(const ParameterSet& set) {
  return *once_for<std::unique_ptr<const Setup>>(set, [&] { return std::make_unique<Setup>(set); });
}

Setup::Setup(const ParameterSet& set)
    : ring(set.degree, set.modulus), factors(2 * set.degree * Layout::of(set).shared.size()) {
  const Names shared = Layout::of(set).shared;
  for (std::size_t i = 0; i < shared.size(); ++i)
    ring.prepare_factor(expand(set, shared[i]),
                        factors.subspan(2 * i * set.degree, 2 * set.degree));

  if (const auto* bliss = std::get_if<BlissSet>(&set.family)) {
    const Stddev stddev(bliss->stddev);
    gaussian.emplace(stddev);
    protocol = std::make_shared<Bliss>(set, *bliss, ring, WideGaussian(stddev).word_exp());
  } else if (const auto* tesla = std::get_if<RingTeslaSet>(&set.family)) {
    const GaussianSource& source = gaussian.emplace(Stddev(tesla->stddev)).source(kInternal);
    protocol = std::make_shared<RingTesla>(set, *tesla, ring, source);
  } else {
    protocol = std::make_shared<Glp>(set, std::get<GlpSet>(set.family), ring);
  }
}

Challenge challenge_of(ConstCoefficients c, std::size_t weight) noexcept {
  Challenge challenge{.size = weight};
  return find_terms(c, std::span(challenge.slots).first(weight)) ? challenge : Challenge();
}

void write_challenge(const Challenge& challenge, Coefficients c) noexcept {
  std::ranges::fill(c, 0);
  for (const auto [position, sign] : challenge.terms()) c[position] = sign;
}

MessageChallengeHash::MessageChallengeHash(const ParameterSet& set,
                                           std::span<const std::byte, 64> digest) {
  begin_hash(prefix_, set.label, "challenge").absorb(digest);
}

void MessageChallengeHash::stream(std::size_t count, std::span<const std::byte> commitments,
                                  std::span<std::byte> out) {
  Shake256Lanes(prefix_, count).absorb(commitments).squeeze(out);
  declassify(out);  // A challenge is public, or else the hash of a mask that was thrown away.
}

}  // namespace postern::detail
