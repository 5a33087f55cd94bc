// The words that a policy is made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace postern::detail {

enum class Token : std::uint8_t {
  name,  // Integers and `of` too: only their neighbours make them anything else.
  quoted_name,
  open_quote,  // One that is never closed.
  negation,
  conjunction,
  disjunction,
  relation,
  open,
  close,
  comma,
  other,
  end
};

// The length of the space that starts `text`, or 0. Pasted text has other spaces than ASCII's.
std::size_t leading_blank(std::string_view text);
// In: the text does not start with a blank.
std::string_view first_word(std::string_view text);
Token classify(std::string_view word);

// An attribute's name as a policy must write it: in double quotes, unless it is one plain word.
std::string name_as_word(std::string_view name);

}  // namespace postern::detail
