// What a scheme says of itself, whatever its parameters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "postern/pke/label.hpp"
#include "postern/pke/message_code.hpp"
#include "postern/trapdoor/params.hpp"

namespace postern {

/// Where the keys of a scheme come from.
enum class KeySource : std::uint8_t {
  receiver = 1,  ///< DecryptionKey::generate. There is no authority, and no trapdoor.
  authority,     ///< MasterKey::extract, any number of times for one label.
  /// IdentityAuthority::extract, which repeats its first answer for each label. Choose this if two
  /// keys for one label would differ by a short solution of A x = 0, as when the label is hashed to
  /// the target. Every key must then solve the equation of `blocks_for` and `target_for`.
  store,
};

/// An integer that is chosen at setup, such as the length of a vector.
struct SchemeOption {
  std::string name;  ///< Lower-case letters, digits and underscores.
  std::size_t usual = 1;
  std::size_t least = 1;
  std::size_t most = 65'536;
  std::string meaning{};  ///< A few words, for the help of a command.
};

/// The values of a scheme's options, by name.
using OptionValues = std::map<std::string, std::size_t, std::less<>>;

/// A name for some of a scheme's parameters. Files record it, so do not name parameters that
/// already have files.
struct NamedSet {
  std::string name;
  OptionValues options{};
  /// With this, or in a scheme of one ring or one trapdoor, EncryptionParams::named gives the set.
  std::optional<TrapdoorSpec> trapdoor{};
};

/// Fill it in by field name. The first two fields must be given.
struct SchemeFacts {
  /// Up to 35 lower-case letters, digits and hyphens. define_scheme puts "user-" before it.
  std::string name;
  KeySource keys;
  Label::Kind key_label = Label::Kind::fields;
  Label::Kind ciphertext_label = Label::Kind::fields;
  /// An option named "depth" is also EncryptionSpec::depth, and limits the levels of an identity.
  std::vector<SchemeOption> options{};
  /// Whether it calls tagged_block. The search then takes primes that suit tags, and security stops
  /// at 128 bits, where the digests of two names collide.
  bool tags = false;
  /// Whether a key may have a trapdoor, with which it issues keys itself.
  bool delegates = false;
  /// Whether every preimage is of a UniformTarget, so that an approximate trapdoor is safe.
  bool hashed_targets = false;
  /// The most parts that a ciphertext has.
  std::size_t most_parts = 1;
  /// For a scheme of receivers that has one ring, and so no search and no options.
  std::optional<RingSpec> ring{};
  std::vector<NamedSet> sets{};
  /// For a scheme with an authority that has one trapdoor, and so no search and no options. In
  /// place of a q of 64 times its noise, it may have a `log2_failure` of -128 or less.
  std::optional<TrapdoorSpec> trapdoor{};
  /// How decapsulation reads a phase. Any code but the plain one needs `carrier_bits`, and an
  /// `encrypt` that passes it to add_message.
  MessageCode code = MessageCode::plain;
  /// From 1 to 11, for one modulus under 2^50. Each coefficient of a carrier is then rounded to
  /// that many bits, which adds up to q / 2^(bits + 1) to its noise. The scheme's `noise` must
  /// allow for that.
  std::optional<std::size_t> carrier_bits{};
};

}  // namespace postern
