// Formulas over attributes, as people write them. docs/encryption.md gives the language.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "postern/pke/label.hpp"
#include "postern/support/detail/handle.hpp"

namespace postern {

/// A part of a policy. A comparison has become the `or` of the attributes that fit it.
struct Formula {
  enum class Kind : std::uint8_t { attribute, negation, conjunction, disjunction, threshold };

  Kind kind;
  std::string_view text;      ///< As it was written. The view lasts as long as its Policy.
  std::size_t attribute = 0;  ///< Its place among the names.
  std::vector<Formula> operands{};
  std::size_t needed = 0;  ///< Of a threshold's operands: from 1 to all.
};

/// The attributes that a key must hold, and those that it must lack. None is in both.
struct Clause {
  std::bitset<kMaxAttributes> held, lacked;

  friend bool operator==(const Clause&, const Clause&) = default;
};

/// A parsed policy. A cheap handle.
class Policy {
 public:
  /// Throws ParameterError, with the position, unless the label is a policy over these names.
  Policy(const Label& label, const std::vector<std::string>& attributes);

  const Formula& formula() const noexcept;
  /// The policy as an `or` of clauses, less those that contradict themselves or add nothing. Throws
  /// ParameterError if none is left, or if they pass kMaxPolicyClauses or kMaxPolicyNames.
  std::vector<Clause> clauses() const;
  /// The distinct clauses of a policy that is already an `or` of `and`s, even those that add
  /// nothing. Throws ParameterError for any other policy.
  std::vector<Clause> clauses_as_written() const;

 private:
  struct State;
  detail::Handle<State> state_;
};

/// The one spelling of these clauses, from which clauses_as_written gives them back.
Label spell_clauses(const std::vector<Clause>& clauses, const std::vector<std::string>& attributes);

/// For each of the names, whether the label lists it. Throws ParameterError if it lists another.
std::vector<bool> held_attributes(const Label& label, const std::vector<std::string>& attributes);

}  // namespace postern
