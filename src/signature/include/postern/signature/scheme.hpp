#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "postern/math/rng.hpp"
#include "postern/signature/message.hpp"

namespace postern {

/// What generic code may ask of Gpv, FiatShamir or a scheme of your own, each of which names its
/// four types. A key leads back to its scheme through `Key::Scheme`.
template <class Scheme>
concept SignatureScheme = requires(
    const typename Scheme::Params& params, const typename Scheme::SigningKey& signing,
    const typename Scheme::VerifyingKey& verifying, const typename Scheme::Signature& signature,
    const Message& message, Bytes bytes, std::string_view text, Rng& rng) {
  { Scheme::Params::named(text) } -> std::same_as<typename Scheme::Params>;
  { params.name() } -> std::same_as<std::string>;

  { Scheme::SigningKey::generate(params, rng) } -> std::same_as<typename Scheme::SigningKey>;
  { signing.verifying_key() } -> std::same_as<const typename Scheme::VerifyingKey&>;
  { signing.begin_message(text) } -> std::same_as<Message>;
  { signing.sign(message, rng) } -> std::same_as<typename Scheme::Signature>;
  { signing.sign(bytes, rng, text) } -> std::same_as<typename Scheme::Signature>;

  { verifying.begin_message(text) } -> std::same_as<Message>;
  { verifying.verify(message, signature) } -> std::same_as<bool>;
  { verifying.verify(bytes, signature, text) } -> std::same_as<bool>;

  { signing.params() == params } -> std::same_as<bool>;
  { verifying.params() == signature.params() } -> std::same_as<bool>;
  requires std::same_as<typename Scheme::SigningKey::Scheme, Scheme>;
  requires std::same_as<typename Scheme::VerifyingKey::Scheme, Scheme>;
};

}  // namespace postern
