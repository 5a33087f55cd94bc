// GLP, BLISS, BLISS-B and Ring-TESLA. They are here for research and comparison, and should not
// protect real data: docs/fiat-shamir.md says why.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "postern/math/rng.hpp"
#include "postern/math/table_gaussian.hpp"
#include "postern/signature/message.hpp"
#include "postern/support/detail/handle.hpp"
#include "postern/support/storage.hpp"

namespace postern {
namespace detail {
struct ParameterSet;
struct PublicState;
struct SecretState;
}  // namespace detail

class FiatShamirParams;
class FiatShamirSigningKey;
class FiatShamirVerifyingKey;
class FiatShamirSignature;

/// All fifteen sets, as one SignatureScheme.
struct FiatShamir {
  using Params = FiatShamirParams;
  using SigningKey = FiatShamirSigningKey;
  using VerifyingKey = FiatShamirVerifyingKey;
  using Signature = FiatShamirSignature;

  enum class Family : std::uint8_t { glp, bliss, ring_tesla };
  /// Each lists its coefficients, the constant first.
  using Polynomials = std::vector<std::vector<std::int64_t>>;
};

/// One of the published parameter sets.
class FiatShamirParams {
 public:
  /// glp-1, glp-2, bliss-0 to bliss-4, bliss-b-0 to bliss-b-4, ring-tesla-1, ring-tesla-2 or
  /// ring-tesla-chopra. Letter case does not matter, and _ may stand for -.
  static FiatShamirParams named(std::string_view name);
  static std::vector<std::string> names();

  std::string name() const;
  FiatShamir::Family family() const noexcept;
  std::size_t degree() const noexcept;
  std::int64_t modulus() const noexcept;
  /// The classical core-SVP cost of a lattice attack, or that of guessing a challenge if it is
  /// less. Other attacks may be cheaper.
  double security_bits() const noexcept;

  /// The polynomials of a verifying key, in order: t; a; or t1 and t2.
  std::span<const std::string_view> key_names() const noexcept;
  /// Those of a signature: z1, z2 and c; or, in Ring-TESLA, z and c.
  std::span<const std::string_view> signature_names() const noexcept;

  friend bool operator==(FiatShamirParams, FiatShamirParams) = default;

  /// @cond Internal
  const detail::ParameterSet& set(detail::Internal) const noexcept { return *set_; }
  /// @endcond

 private:
  explicit FiatShamirParams(const detail::ParameterSet& set) noexcept : set_(&set) {}

  const detail::ParameterSet* set_;
};

/// A response and its challenge. A cheap handle.
class FiatShamirSignature {
 public:
  /// Throws ParameterError for a wrong count or length, or a value past 32 signed bits. Bounds are
  /// the verifier's business.
  FiatShamirSignature(const FiatShamirParams& params, const FiatShamir::Polynomials& polynomials);

  const FiatShamirParams& params() const noexcept { return params_; }
  FiatShamir::Polynomials polynomials() const;

  friend bool operator==(const FiatShamirSignature& a, const FiatShamirSignature& b);

  /// @cond Internal
  FiatShamirSignature(detail::Buffer<std::int32_t> values, const FiatShamirParams& params);
  std::span<const std::int32_t> values(detail::Internal) const noexcept { return *values_; }
  /// @endcond

 private:
  FiatShamirParams params_;
  detail::Handle<detail::Buffer<std::int32_t>> values_;
};

/// A Fiat-Shamir public key. A cheap handle, safe to share between threads.
class FiatShamirVerifyingKey {
 public:
  using Scheme = FiatShamir;

  /// Throws ParameterError for a wrong count or length, or a coefficient outside [0, q).
  FiatShamirVerifyingKey(const FiatShamirParams& params,
                         const FiatShamir::Polynomials& polynomials);

  const FiatShamirParams& params() const noexcept { return params_; }
  FiatShamir::Polynomials polynomials() const;
  const Fingerprint& fingerprint() const noexcept;

  /// A signature holds only under the context, any text, that it was made with.
  Message begin_message(std::string_view context = {}) const;

  /// False for any signature that is not this key's on this message.
  [[nodiscard]] bool verify(const Message& message, const FiatShamirSignature& signature) const;
  [[nodiscard]] bool verify(Bytes message, const FiatShamirSignature& signature,
                            std::string_view context = {}) const;

  friend bool operator==(const FiatShamirVerifyingKey& a, const FiatShamirVerifyingKey& b);

  /// @cond Internal
  FiatShamirVerifyingKey(detail::Buffer<std::int32_t> values, const FiatShamirParams& params);
  const detail::PublicState& state(detail::Internal) const noexcept { return *state_; }
  /// @endcond

 private:
  bool verify_digest(const detail::MessageDigest& digest,
                     const FiatShamirSignature& signature) const;

  FiatShamirParams params_;
  detail::Handle<detail::PublicState> state_;
};

/// A Fiat-Shamir secret key. A cheap handle, safe to share between threads with their own Rngs.
class FiatShamirSigningKey {
 public:
  using Scheme = FiatShamir;

  static FiatShamirSigningKey generate(const FiatShamirParams& params, Rng& rng);

  const FiatShamirParams& params() const noexcept { return verifying_key_.params(); }
  const FiatShamirVerifyingKey& verifying_key() const noexcept { return verifying_key_; }
  Message begin_message(std::string_view context = {}) const {
    return verifying_key_.begin_message(context);
  }

  /// Mixes a secret of the key and the message into `rng`, so a replayed generator does no harm.
  FiatShamirSignature sign(const Message& message, Rng& rng) const;
  FiatShamirSignature sign(Bytes message, Rng& rng, std::string_view context = {}) const;

  /// The same BLISS key, drawing its masks by another method. Published attacks recover the key
  /// from the timing of all but the default. Files do not keep the choice. Other families throw
  /// ParameterError, as their masks are uniform.
  [[nodiscard]] FiatShamirSigningKey with_sampler(GaussianMethod method) const;

  /// @cond Internal
  FiatShamirSigningKey(const FiatShamirVerifyingKey& verifying_key,
                       const detail::Handle<detail::SecretState>& state)
      : verifying_key_(verifying_key), state_(state) {}
  const detail::SecretState& state(detail::Internal) const noexcept { return *state_; }
  /// @endcond

 private:
  FiatShamirSignature sign_digest(const detail::MessageDigest& digest, Rng& rng) const;

  FiatShamirVerifyingKey verifying_key_;
  detail::Handle<detail::SecretState> state_;
  std::optional<TableGaussian> chosen_sampler_;
};

namespace detail {

inline const ParameterSet& set_of(const FiatShamirParams& params) noexcept {
  return params.set(kInternal);
}
const auto& state_of(const auto& key) noexcept { return key.state(kInternal); }

template <class T>
struct FiatShamirCodec {
  static constexpr std::string_view kFamily = "glp/bliss/ring-tesla";
  static constexpr bool kSecret = false;
  static std::string scheme(const T& object) { return object.params().name(); }
};

template <>
struct Codec<FiatShamirVerifyingKey> : FiatShamirCodec<FiatShamirVerifyingKey> {
  static constexpr std::string_view kKind = "verifying-key";
  static void write(FieldWriter& out, const FiatShamirVerifyingKey& key);
  static FiatShamirVerifyingKey read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<FiatShamirSigningKey> : FiatShamirCodec<FiatShamirSigningKey> {
  static constexpr std::string_view kKind = "signing-key";
  static constexpr bool kSecret = true;
  static void write(FieldWriter& out, const FiatShamirSigningKey& key);
  static FiatShamirSigningKey read(FieldReader& in, std::string_view scheme);
};

// From the binary fields alone, in constant time, for a caller that loads its key for each
// signature. That caller must know that the key was made for this set, since BLISS's slow test is
// not repeated.
FiatShamirSigningKey unpack_signing_key(const FiatShamirParams& params,
                                        std::span<const std::byte> fields);

template <>
struct Codec<FiatShamirSignature> : FiatShamirCodec<FiatShamirSignature> {
  static constexpr std::string_view kKind = "signature";
  static void write(FieldWriter& out, const FiatShamirSignature& signature);
  static FiatShamirSignature read(FieldReader& in, std::string_view scheme);
};

}  // namespace detail
}  // namespace postern
