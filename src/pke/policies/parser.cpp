#include "policies/parser.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "label_text.hpp"
#include "policies/words.hpp"
#include "postern/math/integer.hpp"
#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

using Kind = Formula::Kind;

// Decimal digits, which may follow a sign. No attribute holds a longer one.
std::optional<Integer> integer_of(std::string_view word) {
  const std::string_view digits =
      word.substr(word.starts_with('-') || word.starts_with('+') ? 1 : 0);
  if (digits.empty() || digits.size() > kMaxAttributeBytes ||
      digits.find_first_not_of("0123456789") != digits.npos)
    return std::nullopt;
  return Integer::parse(word);
}

// N, if the attribute is name=N. One with a space by the = would slip past `not name >= 4`.
std::optional<Integer> value_of(std::string_view attribute, std::string_view name) {
  if (!attribute.starts_with(name)) return std::nullopt;
  const std::string_view rest = attribute.substr(name.size());
  const std::size_t equals = rest.find_first_not_of(' ');
  if (equals == rest.npos || rest[equals] != '=') return std::nullopt;
  const std::size_t digits = std::min(rest.find_first_not_of(' ', equals + 1), rest.size());
  std::optional<Integer> value = integer_of(rest.substr(digits));
  if (value && digits != 1)
    throw ParameterError(concat("the attribute ", detail::quote(attribute), " has a space beside ",
                                "its =, so it cannot be compared; name it without, or list the ",
                                "attributes in quotes"));
  return value;
}

bool compares(const Integer& value, std::string_view relation, const Integer& bound) {
  if (value == bound) return relation.ends_with('=');
  return (value < bound) == relation.starts_with('<');
}

// What word processors put for the signs of a policy. A name may hold them all, so they only
// explain a word that has failed.
void refuse_lookalikes(std::string_view word) {
  constexpr std::string_view kQuote = "is a curly or angled quote, which does not quote a name";
  constexpr std::string_view kSign = "is not an operator";
  constexpr std::string_view kStraight = "the straight double quote \"";
  constexpr auto kLookalikes =
      std::to_array<std::array<std::string_view, 3>>({{"\u201c", kQuote, kStraight},
                                                      {"\u201d", kQuote, kStraight},
                                                      {"\u201e", kQuote, kStraight},
                                                      {"\u2018", kQuote, kStraight},
                                                      {"\u201a", kQuote, kStraight},
                                                      {"\u00ab", kQuote, kStraight},
                                                      {"\u00bb", kQuote, kStraight},
                                                      {"\u2264", kSign, "<="},
                                                      {"\u2265", kSign, ">="}});
  for (const auto& [sign, fault, remedy] : kLookalikes)
    if (word.find(sign) != word.npos)
      throw ParameterError(concat("the policy has ", detail::quote(word), ", where ", sign,
                                  spelling(sign), " ", fault, "; type ", remedy, " in its place"));
}

class Parser {
 public:
  Parser(std::string_view text, const AttributeNames& known) : text_(text), known_(known) {
    advance();
  }

  Formula whole() {
    Formula formula = chain(Token::disjunction);
    if (token_ != Token::end) fail("'and', 'or' or the end");
    return formula;
  }

 private:
  std::string_view next_word() const {
    std::string_view rest = text_.substr(start_ + word_.size());
    while (const std::size_t blank = leading_blank(rest)) rest.remove_prefix(blank);
    return first_word(rest);
  }

  void advance() {
    consumed_ = start_ + word_.size();
    word_ = next_word();
    start_ = static_cast<std::size_t>(word_.data() - text_.data());
    token_ = classify(word_);
  }

  std::string_view text_from(std::size_t first) const {
    return text_.substr(first, consumed_ - first);
  }

  // Counts characters from 1, as an editor does.
  std::size_t position(std::size_t byte_index) const {
    const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
    return 1 + static_cast<std::size_t>(
                   std::ranges::count_if(text_.substr(0, byte_index), starts_character));
  }

  [[noreturn]] void fail(std::string_view expected) const {
    refuse_lookalikes(word_);
    std::string remedy = concat("write ", expected, " there");
    if (token_ == Token::open_quote) remedy = "close that double quote";
    if (word_ == "'") remedy = "put the whole name in double quotes";
    throw ParameterError(concat(
        "the policy ", detail::quote(text_), " has a syntax error at position ", position(start_),
        ", where ", token_ == Token::end ? "it ends" : concat("it has ", detail::quote(word_)),
        "; ", remedy));
  }

  Formula chain(Token joint) {
    const std::size_t first = start_;
    const bool outer = joint == Token::disjunction;
    std::vector<Formula> operands;
    for (;; advance()) {
      operands.push_back(outer ? chain(Token::conjunction) : operand());
      if (token_ != joint) break;
    }
    return joined(outer ? Kind::disjunction : Kind::conjunction, text_from(first),
                  std::move(operands));
  }

  Formula operand() {
    const std::optional<Integer> count = threshold_count();
    if (!count && (token_ == Token::name || token_ == Token::quoted_name)) return named();
    if (!count && token_ != Token::negation && token_ != Token::open)
      fail("an attribute, 'not' or '('");
    if (++nesting_ > kMaxPolicyNesting)
      throw ParameterError(concat("the policy nests past the limit of ", kMaxPolicyNesting,
                                  " levels at position ", position(start_), "; flatten it"));
    const std::size_t first = start_;
    Formula formula = count ? threshold(*count) : token_ == Token::open ? bracket() : negation();
    formula.text = text_from(first);
    --nesting_;
    return formula;
  }

  // A name is never followed by another, so this takes no meaning from the names `2` and `of`.
  std::optional<Integer> threshold_count() const {
    std::optional<Integer> count = integer_of(word_);
    return count && canonical_name(next_word()) == "of" ? count : std::nullopt;
  }

  Formula named() {
    const std::size_t first = start_;
    const std::string_view name = token_ == Token::name ? word_ : word_.substr(1, word_.size() - 2);
    advance();
    if (token_ == Token::relation) return comparison(name, first);
    const auto found = std::ranges::find(known_, name);
    if (found == known_.end()) refuse_name(name, first);
    return attribute(static_cast<std::size_t>(found - known_.begin()), first);
  }

  [[noreturn]] void refuse_name(std::string_view name, std::size_t first) const {
    refuse_lookalikes(name);
    if (token_ == Token::name) refuse_lookalikes(word_);
    for (const std::string& choice : known_)
      if (choice.starts_with(name) && text_.substr(first).starts_with(choice))
        throw ParameterError(concat("the attribute ", detail::quote(choice), " at position ",
                                    position(first),
                                    " is not one plain word; put it in double quotes"));
    refuse_attribute(name, known_);
  }

  Formula attribute(std::size_t index, std::size_t first) {
    if (++names_ > kMaxPolicyNames)
      throw ParameterError(concat("the policy passes the limit of ", kMaxPolicyNames,
                                  " names at position ", position(first), "; shorten it"));
    return {Kind::attribute, text_from(first), index};
  }

  Formula comparison(std::string_view name, std::size_t first) {
    const std::string_view relation = word_;
    advance();
    const std::optional<Integer> bound = integer_of(word_);
    if (!bound) fail(concat("an integer of up to ", kMaxAttributeBytes, " digits"));
    advance();

    const std::string prefix = concat(name, "=");
    std::vector<Formula> fitting;
    std::vector<Integer> values;
    for (std::size_t i = 0; i < known_.size(); ++i) {
      const std::optional<Integer> value = value_of(known_[i], name);
      if (!value) continue;
      values.push_back(*value);
      if (compares(*value, relation, *bound)) fitting.push_back(attribute(i, first));
    }
    if (!fitting.empty()) return joined(Kind::disjunction, text_from(first), std::move(fitting));

    const std::string cause = concat("no attribute fits ", detail::quote(text_from(first)));
    if (!values.empty())
      throw ParameterError(concat(cause, ", since the values run from ", std::ranges::min(values),
                                  " to ", std::ranges::max(values), "; change the bound"));
    refuse_lookalikes(name);
    throw ParameterError(
        concat(cause, ", since none is ", detail::quote(prefix), spelling(prefix),
               " and an integer; check the name, or name such attributes at setup"));
  }

  Formula threshold(const Integer& count) {
    const std::size_t first = start_;
    advance();
    advance();
    if (token_ != Token::open) fail("'('");
    Formula formula{Kind::threshold, {}};
    while (formula.operands.empty() || token_ == Token::comma) {
      advance();
      formula.operands.push_back(chain(Token::disjunction));
    }
    if (token_ != Token::close) fail("'and', 'or', ',' or ')'");
    advance();
    const std::size_t parts = formula.operands.size();
    if (count < 1 || count > parts)
      throw ParameterError(concat("the threshold ", detail::quote(text_from(first)), " asks for ",
                                  count, " of ", parts, parts == 1 ? " part" : " parts",
                                  "; ask for 1 to ", parts));
    formula.needed = static_cast<std::size_t>(count.to_double());
    return formula;
  }

  Formula negation() {
    advance();
    Formula inner = operand();
    if (inner.kind == Kind::negation) return std::move(inner.operands.front());
    Formula formula{Kind::negation, {}};
    formula.operands.push_back(std::move(inner));
    return formula;
  }

  Formula bracket() {
    advance();
    Formula formula = chain(Token::disjunction);
    if (token_ != Token::close) fail("'and', 'or' or ')'");
    advance();
    return formula;
  }

  std::string_view text_;
  const AttributeNames& known_;
  std::string_view word_;  // Points into the text, even at its end.
  Token token_ = Token::end;
  std::size_t start_ = 0;     // Of the word.
  std::size_t consumed_ = 0;  // The end of the word before.
  std::size_t nesting_ = 0, names_ = 0;
};

}  // namespace

Formula joined(Kind kind, std::string_view text, std::vector<Formula> operands) {
  if (operands.size() == 1) return std::move(operands.front());
  return {kind, text, 0, std::move(operands)};
}

Formula parse_policy(std::string_view text, const AttributeNames& known) {
  return Parser(text, known).whole();
}

}  // namespace postern::detail
