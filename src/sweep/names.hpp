// Which names a user's sweep may have.
#pragma once

#include <vector>

#include "postern/sweep/detail/arguments.hpp"
#include "postern/sweep/sweep.hpp"

namespace postern::detail {

// Unlike those of <cctype>, these do not follow the locale.
constexpr bool is_ascii_letter(char letter) noexcept {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}
constexpr bool is_ascii_digit(char letter) noexcept { return letter >= '0' && letter <= '9'; }

// Throws UsageError for a name that cannot be a heading, or that another column or one of
// `taken_flags` has.
void require_usable_names(const Sweep& sweep, const std::vector<Flag>& taken_flags);

}  // namespace postern::detail
