#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "postern/pke/facts.hpp"
#include "postern/pke/scheme_table.hpp"
#include "postern/support/detail/handle.hpp"
#include "postern/trapdoor/params.hpp"

namespace postern {

class EncryptionSetting;

inline constexpr std::size_t kMaxEncryptionDepth = 8;
inline constexpr std::size_t kMaxCiphertextBytes = std::size_t{1} << 30;

/// A task, unchecked. Fill it in by field name.
struct EncryptionSpec {
  EncryptionScheme scheme{};
  /// For attribute-based schemes: all that keys and ciphertexts will ever name.
  std::vector<std::string> attributes{};
  /// The option "depth": the levels of a hierarchy, or of a full tree of gates.
  std::optional<std::size_t> depth{};
  /// At most 256, or 128 with tags. The LWE estimate must reach 1.04 times this. For tests, 0
  /// takes any ring that decrypts, and by default the smallest.
  std::size_t security_bits = 128;
  /// Your own trapdoor, in place of a search. It must decrypt and meet `security_bits`.
  std::optional<TrapdoorParams> trapdoor_params{};
  /// The scheme's own options. One that is left out has its usual value.
  OptionValues options{};
  /// Fixes the degree, so that the search raises the rank: 256 gives module LWE, and 1 plain LWE.
  std::optional<std::size_t> degree{};
  /// The kind of trapdoor that the search takes. NTRU and elliptic ones serve only a scheme that
  /// needs nothing but preimages under A.
  TrapdoorFamily family = TrapdoorFamily::gadget;
  bool elliptic = false;
};

/// Checked, constant parameters, which travel with every key and ciphertext. A cheap handle.
class EncryptionParams {
 public:
  /// Takes the least dimension that is secure and decrypts, and there the smallest ciphertext.
  /// Throws ParameterError if there is none, saying which condition failed.
  explicit EncryptionParams(const EncryptionSpec& spec);
  /// One of names(). Letter case does not matter, and _ may stand for -.
  static EncryptionParams named(std::string_view name);
  static std::vector<std::string> names();

  /// The named set that these equal, or else the name of their scheme.
  std::string name() const;
  EncryptionScheme scheme() const noexcept;
  const SchemeFacts& facts() const noexcept;
  const Ring& ring() const noexcept;
  /// A scheme of one ring has none.
  const std::optional<TrapdoorParams>& trapdoor_params() const noexcept;
  const std::vector<std::string>& attributes() const noexcept;
  const OptionValues& options() const noexcept;
  std::size_t depth() const noexcept;  ///< 0 where the scheme has none.

  /// The width of the decryption noise, for the worst key that these allow.
  double noise_stddev() const;
  /// log2 of a bound on the chance that such a key misreads a message. It stops at -1024.
  double log2_failure() const;
  /// The estimate for the LWE instance under both keys and ciphertexts, or for the recovery of an
  /// NTRU master key if that is less. It stops at the 256 bits of a seed, and with tags at 128,
  /// where the digests of two names collide.
  double security_bits() const;
  /// The residues in the largest ciphertext of one part. Each further part adds up to as many.
  std::size_t ciphertext_bytes() const;

  friend bool operator==(const EncryptionParams& a, const EncryptionParams& b);

  /// @cond Internal
  EncryptionParams(detail::Internal, EncryptionSetting setting);
  const EncryptionSetting& setting(detail::Internal) const noexcept { return *setting_; }
  /// @endcond

 private:
  detail::Handle<EncryptionSetting> setting_;
};

namespace detail {

inline const EncryptionSetting& setting_of(const EncryptionParams& params) noexcept {
  return params.setting(kInternal);
}

}  // namespace detail
}  // namespace postern
