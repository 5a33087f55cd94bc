// Makes the parameters, keys and ciphertexts of encryption storable.
#pragma once

#include <string>
#include <string_view>

#include "postern/lattice/detail/stored_field.hpp"
#include "postern/pke/keys.hpp"
#include "postern/trapdoor/files.hpp"

namespace postern::detail {

struct EncryptionCodec {
  static constexpr bool kSecret = false;
  static std::string scheme(const auto& object) { return object.params().name(); }
};

template <>
struct Codec<EncryptionParams> : EncryptionCodec {
  static constexpr std::string_view kKind = "encryption-parameters";
  static std::string scheme(const EncryptionParams& params) { return params.name(); }
  static void write(FieldWriter& out, const EncryptionParams& params);
  static EncryptionParams read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<EncryptionKey> : EncryptionCodec {
  static constexpr std::string_view kKind = "encryption-key";
  static void write(FieldWriter& out, const EncryptionKey& key);
  static EncryptionKey read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<DecryptionKey> : EncryptionCodec {
  static constexpr std::string_view kKind = "decryption-key";
  static constexpr bool kSecret = true;
  static void write(FieldWriter& out, const DecryptionKey& key);
  static DecryptionKey read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<MasterKey> : EncryptionCodec {
  static constexpr std::string_view kKind = "master-key";
  static constexpr bool kSecret = true;
  static void write(FieldWriter& out, const MasterKey& key);
  static MasterKey read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<Ciphertext> : EncryptionCodec {
  static constexpr std::string_view kKind = "ciphertext";
  static void write(FieldWriter& out, const Ciphertext& ciphertext);
  static Ciphertext read(FieldReader& in, std::string_view scheme);
};

template <>
struct StoredField<CpaCiphertext> : PlainField {
  static std::string layout() { return "cpa-ciphertext"; }
  static void write(FieldWriter& out, std::string_view name, const CpaCiphertext& ciphertext);
  static CpaCiphertext read(StructReader& from, std::string_view name);
};

}  // namespace postern::detail
