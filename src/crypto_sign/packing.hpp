// Keys and signatures without the envelope of their files. docs/formats.md has the layouts.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "length_prefix.hpp"
#include "postern/signature/falcon.hpp"
#include "postern/signature/fiat_shamir.hpp"
#include "postern/signature/gpv.hpp"
#include "sets.hpp"

namespace postern::detail {

using ConstBytes = std::span<const std::byte>;

// Throws ParameterError unless the part and its prefix fit in `room` bytes.
ByteVector with_length(ConstBytes part, std::size_t room);

// A packed signing key is what comes before pk in sk. Unpacking throws FormatError for anything
// that packing would not give for this set.
template <class Scheme>
class Packing;

template <>
class Packing<FiatShamir> {
 public:
  explicit Packing(const CryptoSignSet& set) noexcept : name_(set.name) {}

  FiatShamirParams params() const { return FiatShamirParams::named(name_); }

  ByteVector pack(const FiatShamirVerifyingKey& key) const;
  ByteVector pack(const FiatShamirSigningKey& key) const;
  ByteVector pack(const FiatShamirSignature& signature) const;
  FiatShamirVerifyingKey unpack_verifying_key(ConstBytes packed) const;
  FiatShamirSigningKey unpack_signing_key(ConstBytes packed) const;
  FiatShamirSignature unpack_signature(ConstBytes packed) const;

 private:
  std::string_view name_;
};

template <>
class Packing<Gpv> {
 public:
  explicit Packing(const CryptoSignSet& set);

  const TrapdoorParams& params() const noexcept { return params_; }

  ByteVector pack(const VerifyingKey& key) const;
  ByteVector pack(const SigningKey& key) const;
  ByteVector pack(const Signature& signature) const;
  VerifyingKey unpack_verifying_key(ConstBytes packed) const;
  SigningKey unpack_signing_key(ConstBytes packed) const;
  Signature unpack_signature(ConstBytes packed) const;

 private:
  template <class T>
  T unpack(ConstBytes fields) const;

  TrapdoorParams params_;
  ByteVector params_fields_;
};

// GPV's sets that have Falcon's formats.
struct Falcon : Gpv {};

template <>
class Packing<Falcon> {
 public:
  explicit Packing(const CryptoSignSet& set)
      : params_(TrapdoorParams::named(set.name)), padded_bytes_(set.added_bytes - kPrefixBytes) {}

  const TrapdoorParams& params() const noexcept { return params_; }

  ByteVector pack(const auto& object) const { return to_falcon_bytes(object); }
  VerifyingKey unpack_verifying_key(ConstBytes packed) const;
  SigningKey unpack_signing_key(ConstBytes packed) const;
  Signature unpack_signature(ConstBytes packed) const;

 private:
  TrapdoorParams params_;
  std::size_t padded_bytes_;
};

}  // namespace postern::detail
