// How messages show labels, so that two which differ never look the same.
#pragma once

#include <string>
#include <string_view>

#include "postern/pke/label.hpp"

namespace postern::detail {

// Such as "the identity 'carol'".
std::string describe_label(const Label& label);

// Such as " (e<U+0301>)". Empty for ASCII, and for what is too long to be an attribute's name.
std::string spelling(std::string_view name);

// Such as " (at character 4, U+0065 against U+00E9)". Empty unless both labels are identities.
std::string first_difference(const Label& first, const Label& second);

// Throws DecryptionError, naming both labels.
[[noreturn]] void refuse_ciphertext(const Label& key, const Label& ciphertext);

}  // namespace postern::detail
