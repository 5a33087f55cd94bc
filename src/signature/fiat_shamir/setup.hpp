// What all keys of one parameter set share, and the hashes that bind a signature to that set.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "fiat_shamir/hashing.hpp"
#include "fiat_shamir/protocol.hpp"
#include "postern/math/detail/small_ring.hpp"
#include "postern/math/table_gaussian.hpp"
#include "postern/support/detail/buffer.hpp"
#include "postern/support/detail/lazy.hpp"
#include "postern/support/detail/once.hpp"
#include "postern/support/hash.hpp"

namespace postern::detail {

using Names = std::span<const std::string_view>;

// A family's polynomials.
struct Layout {
  static const Layout& of(const ParameterSet& set) noexcept;

  Names shared;  // Expanded from their names. Without any, the public key multiplies the mask.
  Names secret, public_key, signature;
};

struct Setup {
  // Built on first use, and never changed.
  static const Setup& of(const ParameterSet& set);
  explicit Setup(const ParameterSet& set);

  SmallRing ring;
  Buffer<std::int32_t> factors;
  std::optional<TableGaussian> gaussian;
  std::shared_ptr<const Protocol> protocol;
};

// The value that `build` makes for this set, on the first call from any thread.
template <class T, class Build>
const T& once_for(const ParameterSet& set, const Build& build) {
  const auto& values = once([] { return std::array<Lazy<T>, kParameterSets.size()>{}; });
  return values[&set - kParameterSets.data()].get(build);
}

// Empty unless `c` has exactly `weight` entries that are 1 or -1, and the rest 0. Ascending.
Challenge challenge_of(ConstCoefficients c, std::size_t weight) noexcept;
void write_challenge(const Challenge& challenge, Coefficients c) noexcept;

class MessageChallengeHash final : public ChallengeHash {
 public:
  MessageChallengeHash(const ParameterSet& set, std::span<const std::byte, 64> digest);
  void stream(std::size_t count, std::span<const std::byte> commitments,
              std::span<std::byte> out) override;

 private:
  Shake256 prefix_;
};

}  // namespace postern::detail
