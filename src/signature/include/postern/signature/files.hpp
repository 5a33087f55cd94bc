// Makes GPV's keys and signatures storable.
#pragma once

#include <string>
#include <string_view>

#include "postern/signature/gpv.hpp"
#include "postern/trapdoor/files.hpp"

namespace postern::detail {

struct GpvCodec {
  static constexpr std::string_view kFamily = kTrapdoorSchemes;
  static constexpr bool kSecret = false;
  static std::string scheme(const auto& object) { return stored_name(object.params()); }
};

template <>
struct Codec<VerifyingKey> : GpvCodec {
  static constexpr std::string_view kKind = "verifying-key";
  static void write(FieldWriter& out, const VerifyingKey& key);
  static VerifyingKey read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<SigningKey> : GpvCodec {
  static constexpr std::string_view kKind = "signing-key";
  static constexpr bool kSecret = true;
  static void write(FieldWriter& out, const SigningKey& key);
  static SigningKey read(FieldReader& in, std::string_view scheme);
};

template <>
struct Codec<Signature> : GpvCodec {
  static constexpr std::string_view kKind = "signature";
  static void write(FieldWriter& out, const Signature& signature);
  static Signature read(FieldReader& in, std::string_view scheme);
};

}  // namespace postern::detail
