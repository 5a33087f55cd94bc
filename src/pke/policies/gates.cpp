#include "policies/gates.hpp"

#include <numeric>

#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

using Kind = Formula::Kind;

std::size_t names_in(const Formula& formula) {
  std::size_t names = formula.kind == Kind::attribute ? 1 : 0;
  for (const Formula& operand : formula.operands) names += names_in(operand);
  return names;
}

void require_few_names(std::size_t names, std::string_view text) {
  if (names > kMaxPolicyNames)
    throw ParameterError(concat("the part ", detail::quote(text), " expands past the limit of ",
                                kMaxPolicyNames,
                                " names; give its thresholds fewer or shorter parts"));
}

// Steps rising indices under `end` to the next such choice, or returns false after the last.
bool next_choice(std::vector<std::size_t>& chosen, std::size_t end) {
  for (auto index = chosen.end(); index != chosen.begin(); --end) {
    if (*--index + 1 == end) continue;
    std::iota(index, chosen.end(), *index + 1);
    return true;
  }
  return false;
}

// k of the parts hold if, for some k - 1 of them, all of those do and one of the later parts does.
// That is an `or` of chains at any k, where a recursion on k would multiply the noise k times.
Formula expand_threshold(const Formula& threshold) {
  const std::vector<Formula>& parts = threshold.operands;
  std::size_t names = 0;
  const auto copy_of = [&](std::size_t part) {
    names += names_in(parts[part]);
    require_few_names(names, threshold.text);
    return parts[part];
  };
  std::vector<Formula> ways;
  std::vector<std::size_t> chosen(threshold.needed - 1);
  std::iota(chosen.begin(), chosen.end(), 0);
  for (bool more = true; more; more = next_choice(chosen, parts.size() - 1)) {
    std::vector<Formula> later;
    for (std::size_t part = chosen.empty() ? 0 : chosen.back() + 1; part < parts.size(); ++part)
      later.push_back(copy_of(part));
    std::vector<Formula> all;
    all.reserve(threshold.needed);
    for (const std::size_t part : chosen) all.push_back(copy_of(part));
    all.push_back(joined(Kind::disjunction, threshold.text, std::move(later)));
    ways.push_back(joined(Kind::conjunction, threshold.text, std::move(all)));
  }
  return joined(Kind::disjunction, threshold.text, std::move(ways));
}

}  // namespace

Formula without_thresholds(Formula formula) {
  std::size_t names = 0;
  for (Formula& operand : formula.operands) {
    operand = without_thresholds(std::move(operand));
    names += names_in(operand);
    require_few_names(names, formula.text);
  }
  if (formula.kind == Kind::threshold) return expand_threshold(formula);
  return formula;
}

}  // namespace postern::detail
