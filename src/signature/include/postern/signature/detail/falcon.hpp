// Where falcon-512 and falcon-1024 depart from the other sets of GPV.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "postern/trapdoor/trapdoor.hpp"

namespace postern {
class SigningKey;
}  // namespace postern

namespace postern::detail {

// Falcon's HashToPoint, on a hash that has taken the salt and the message.
Matrix<> falcon_target(const Ring& ring, const Shake256& salted_message);

// Whether x1 fits the padded signature. The time shows nothing of it.
bool fits_falcon_signature(const ShortMatrix& x1);

// Draws keys until one fits Falcon's format.
SigningKey generate_falcon_key(const TrapdoorParams& params, Rng& stream);

struct FalconLabel {
  std::string_view scheme, kind;
};
// What the bytes are in Falcon's formats, if their first byte and their length agree on that.
std::optional<FalconLabel> falcon_label(std::span<const std::byte> bytes);

}  // namespace postern::detail
