#include "policies/words.hpp"

#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

// Any other character may be in the name of a stored attribute, so this list cannot grow.
constexpr std::u32string_view kBlanks = U" \t\r\n\u00a0\u202f\u200b\u3000\ufeff";

bool starts_with_name_byte(std::string_view text) {
  if (text.empty() || leading_blank(text) != 0) return false;
  const auto code = static_cast<unsigned char>(text.front());
  const bool control = code == 0xc2 && text.size() > 1 && (text[1] & 0xe0) == 0x80;
  const bool letter = (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
  return letter || (code >= 0x80 && !control) ||
         std::string_view("0123456789_-.:@/=+").find(text.front()) != std::string_view::npos;
}

}  // namespace

std::size_t leading_blank(std::string_view text) {
  if (text.empty()) return 0;
  const auto [code, bytes] = first_character(text);
  return code && kBlanks.find(*code) != kBlanks.npos ? bytes.size() : 0;
}

std::string_view first_word(std::string_view text) {
  if (text.starts_with('"')) {
    const std::size_t closing = text.find('"', 1);
    return closing == text.npos ? text : text.substr(0, closing + 1);
  }
  std::size_t length = 0;
  while (starts_with_name_byte(text.substr(length))) ++length;
  if (length != 0) return text.substr(0, length);
  const std::string_view pair = text.substr(0, 2);
  const bool two_bytes =
      pair == "&&" || pair == "||" || pair == "<=" || pair == ">=" || pair.starts_with('\xc2');
  return two_bytes ? pair : text.substr(0, 1);
}

Token classify(std::string_view word) {
  if (word.empty()) return Token::end;
  if (word.front() == '"')
    return word.size() > 1 && word.back() == '"' ? Token::quoted_name : Token::open_quote;
  const std::string folded = word.size() <= 3 ? canonical_name(word) : "";
  if (folded == "not" || word == "!") return Token::negation;
  if (folded == "and" || word.front() == '&') return Token::conjunction;
  if (folded == "or" || word.front() == '|') return Token::disjunction;
  if (word.front() == '<' || word.front() == '>') return Token::relation;
  if (word == "(") return Token::open;
  if (word == ")") return Token::close;
  if (word == ",") return Token::comma;
  return starts_with_name_byte(word) ? Token::name : Token::other;
}

std::string name_as_word(std::string_view name) {
  const bool plain = first_word(name) == name && classify(name) == Token::name;
  return plain ? std::string(name) : concat("\"", name, "\"");
}

}  // namespace postern::detail
