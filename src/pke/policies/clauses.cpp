#include "policies/clauses.hpp"

#include <algorithm>
#include <utility>

#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

using Kind = Formula::Kind;
using Clauses = std::vector<Clause>;

// A step compares two clauses. A part may have more clauses than the whole, so the limit on the
// result does not bound the work. This does, and the memory: a list of c clauses takes c^2 / 2.
constexpr std::size_t kMaxSteps = std::size_t{1} << 21;
// Past this many clauses, it is not worth asking which are covered by several others together.
constexpr std::size_t kMaxClausesToThin = 4 * kMaxPolicyClauses;

Clause literal(std::size_t attribute, bool negated) {
  Clause clause;
  (negated ? clause.lacked : clause.held).set(attribute);
  return clause;
}

Clause both(const Clause& a, const Clause& b) { return {a.held | b.held, a.lacked | b.lacked}; }
bool contradicts_itself(const Clause& clause) { return (clause.held & clause.lacked).any(); }
bool implies(const Clause& strict, const Clause& loose) {
  return (loose.held & ~strict.held).none() && (loose.lacked & ~strict.lacked).none();
}

// `and` needs all of its operands, and `or` one.
std::size_t needed_by(const Formula& formula) {
  if (formula.kind == Kind::threshold) return formula.needed;
  return formula.kind == Kind::conjunction ? formula.operands.size() : 1;
}

class Expansion {
 public:
  explicit Expansion(std::string_view policy) : policy_(policy) {}

  // Fewer than k of n operands hold if n - k + 1 of their negations do.
  Clauses of(const Formula& formula, bool negated) {
    if (formula.kind == Kind::attribute) return {literal(formula.attribute, negated)};
    if (formula.kind == Kind::negation) return of(formula.operands.front(), !negated);
    const std::size_t count = formula.operands.size();
    const std::size_t needed = negated ? count - needed_by(formula) + 1 : needed_by(formula);

    std::vector<Clauses> at_least(needed + 1);  // That many of the operands so far.
    at_least.front().emplace_back();
    for (std::size_t seen = 1; seen <= count; ++seen) {
      const Clauses operand = of(formula.operands[seen - 1], negated);
      // A count that the remaining operands cannot raise to `needed` is of no use.
      for (std::size_t k = std::min(seen, needed); k > 0 && k + count - seen >= needed; --k)
        for (const Clause& before : at_least[k - 1])
          for (const Clause& clause : operand) add(at_least[k], both(before, clause));
    }
    return std::move(at_least.back());
  }

  // From the last, so that of two which could each go, the earlier stays.
  void drop_covered(Clauses& clauses) {
    for (auto at = std::ssize(clauses) - 1; at >= 0; --at) {
      Clauses others = clauses;
      others.erase(others.begin() + at);
      if (covers(others, clauses.begin()[at])) clauses = std::move(others);
    }
  }

 private:
  void add(Clauses& clauses, const Clause& clause) {
    spend(1 + clauses.size());
    const auto admits_it = [&](const Clause& other) { return implies(clause, other); };
    if (contradicts_itself(clause) || std::ranges::any_of(clauses, admits_it)) return;
    std::erase_if(clauses, [&](const Clause& other) { return implies(other, clause); });
    clauses.push_back(clause);
  }

  // Whether every key that satisfies `clause` satisfies one of the others. Unless one of them is
  // enough, that takes two which disagree on an attribute, and must hold for both of its values.
  bool covers(const Clauses& others, const Clause& clause) {
    spend(1 + others.size());
    Clause asked;
    for (const Clause& other : others) {
      if (implies(clause, other)) return true;
      if (!contradicts_itself(both(clause, other))) asked = both(asked, other);
    }
    if (!contradicts_itself(asked)) return false;
    std::size_t disputed = 0;
    while (!asked.held[disputed] || !asked.lacked[disputed]) ++disputed;
    return covers(others, both(clause, literal(disputed, false))) &&
           covers(others, both(clause, literal(disputed, true)));
  }

  void spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ > kMaxSteps)
      throw ParameterError(concat("the policy ", detail::quote(policy_), " takes over ", kMaxSteps,
                                  " steps to expand, for a limit of ", kMaxPolicyClauses,
                                  " clauses; give it fewer alternatives"));
  }

  std::string_view policy_;
  std::size_t steps_ = 0;
};

void require_few_clauses(const Clauses& clauses, const Formula& policy) {
  if (clauses.size() > kMaxPolicyClauses)
    throw ParameterError(concat("the policy ", detail::quote(policy.text), " expands to ",
                                clauses.size(), " clauses, past the limit of ", kMaxPolicyClauses,
                                "; give it fewer alternatives, or use key-policy encryption"));
}

Clause clause_as_written(const Formula& formula) {
  const bool negated = formula.kind == Kind::negation;
  const Formula& inner = negated ? formula.operands.front() : formula;
  if (inner.kind == Kind::attribute) return literal(inner.attribute, negated);
  Clause clause;
  if (formula.kind == Kind::conjunction)
    for (const Formula& operand : formula.operands)
      clause = both(clause, clause_as_written(operand));
  if (formula.kind != Kind::conjunction || contradicts_itself(clause))
    throw ParameterError(concat("a ciphertext cannot have the part ", detail::quote(formula.text),
                                " in its label; keep the label that encryption gave it"));
  return clause;
}

void add_as_written(const Formula& formula, Clauses& clauses) {
  if (formula.kind == Kind::disjunction) {
    for (const Formula& operand : formula.operands) add_as_written(operand, clauses);
  } else if (const Clause clause = clause_as_written(formula);
             std::ranges::find(clauses, clause) == clauses.end()) {
    clauses.push_back(clause);
  }
}

}  // namespace

Clauses expand_to_clauses(const Formula& policy) {
  Expansion expansion(policy.text);
  Clauses clauses = expansion.of(policy, false);
  if (clauses.empty())
    throw ParameterError(concat("no key can satisfy the policy ", detail::quote(policy.text),
                                ", since each of its clauses needs an attribute and its opposite; ",
                                "drop one of the two"));
  if (clauses.size() <= kMaxClausesToThin) expansion.drop_covered(clauses);
  require_few_clauses(clauses, policy);

  // The spelling is a policy too, and must parse.
  std::size_t names = 0;
  for (const Clause& clause : clauses) names += clause.held.count() + clause.lacked.count();
  if (names > kMaxPolicyNames)
    throw ParameterError(concat("the policy ", detail::quote(policy.text), " expands to ", names,
                                " names in ", clauses.size(), " clauses, past the limit of ",
                                kMaxPolicyNames,
                                " names; shorten it, or give it fewer alternatives"));
  return clauses;
}

Clauses clauses_as_written(const Formula& policy) {
  Clauses clauses;
  add_as_written(policy, clauses);
  require_few_clauses(clauses, policy);
  return clauses;
}

}  // namespace postern::detail
