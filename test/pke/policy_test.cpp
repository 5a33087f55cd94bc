#include "policies/parser.hpp"

#include <gmock/gmock.h>

#include <bitset>
#include <random>

#include "helpers/refusal.hpp"
#include "pke/toys.hpp"
#include "policies/gates.hpp"
#include "postern/pke/policy.hpp"
#include "postern/support/storage.hpp"

namespace postern::test {
namespace {

using detail::concat;
using enum EncryptionScheme;
using Names = std::vector<std::string>;

const Names kNames = {"2", "of", "Head Nurse", "not", "g=-1", "g=04", "g=10"};
constexpr std::size_t kRows = 128;  // Bit i of a row says whether kNames[i] is held.
using Table = std::bitset<kRows>;

Table table_where(const auto& holds) {
  Table table;
  for (std::size_t row = 0; row < kRows; ++row) table[row] = holds(row);
  return table;
}

Table holders_of(std::size_t name) {
  return table_where([&](std::size_t row) { return (row >> name & 1) != 0; });
}

// The oracle. It builds a policy's text and its truth table side by side, and parses nothing.
class RandomPolicies {
 public:
  struct Policy {
    std::string text;
    Table table;
  };

  explicit RandomPolicies(unsigned seed) : engine_(seed) {}
  std::size_t below(std::size_t bound) { return engine_() % bound; }

  Policy next(std::size_t depth) {
    if (depth == 0) return below(4) == 0 ? comparison() : name();
    const std::size_t shape = below(5);
    if (shape == 0) {
      const Policy inner = next(depth - 1);
      return {"not " + inner.text, ~inner.table};
    }
    const std::size_t count = 2 + below(shape < 3 ? 2 : 3);
    const std::size_t needed = shape == 1 ? count : shape == 2 ? 1 : 1 + below(count);
    const std::string joint = shape == 1 ? " and " : shape == 2 ? " or " : ", ";
    std::string text = shape < 3 ? "(" : concat(needed, below(2) == 0 ? " of (" : " OF(");
    std::array<std::size_t, kRows> votes{};
    for (std::size_t i = 0; i < count; ++i) {
      const Policy part = next(below(depth));
      text += (i == 0 ? "" : joint) + part.text;
      for (std::size_t row = 0; row < kRows; ++row) votes[row] += part.table[row] ? 1 : 0;
    }
    return {text + ")", table_where([&](std::size_t row) { return votes[row] >= needed; })};
  }

 private:
  Policy name() {
    const std::size_t index = below(kNames.size());
    const bool quoted = index == 2 || index == 3 || below(3) == 0;
    return {quoted ? '"' + kNames[index] + '"' : kNames[index], holders_of(index)};
  }

  Policy comparison() {
    constexpr std::array kValues = {-1, 4, 10};
    constexpr std::array kRelations = {"g<", "g <= ", "\"g\" > ", "g>="};
    const std::size_t relation = below(4);
    const int bound = static_cast<int>(below(14)) - 2;
    Table table;
    for (std::size_t i = 0; i < kValues.size(); ++i) {
      const int value = kValues[i];
      const std::array fits = {(value < bound), (value <= bound), (value > bound),
                               (value >= bound)};
      if (fits[relation]) table |= holders_of(4 + i);
    }
    return table.any() ? Policy{concat(kRelations[relation], bound), table} : name();
  }

  std::mt19937 engine_;
};

Table table_of(const std::vector<Clause>& clauses) {
  return table_where([&](std::size_t row) {
    return std::ranges::any_of(clauses, [&](const Clause& clause) {
      return (clause.held.to_ulong() & ~row) == 0 && (clause.lacked.to_ulong() & row) == 0;
    });
  });
}

Table table_of(const Formula& gates) {
  using Kind = Formula::Kind;
  EXPECT_NE(gates.kind, Kind::threshold);
  if (gates.kind == Kind::attribute) return holders_of(gates.attribute);
  Table all = ~Table();
  Table any;
  for (const Formula& operand : gates.operands) {
    const Table table = table_of(operand);
    all &= table;
    any |= table;
  }
  return gates.kind == Kind::negation ? ~any : gates.kind == Kind::conjunction ? all : any;
}

Label attributes_of(std::size_t row) {
  Names held;
  for (std::size_t i = 0; i < kNames.size(); ++i)
    if ((row >> i & 1) != 0) held.push_back(kNames[i]);
  return Label::attributes(held);
}

std::string spelled(const std::string& policy, const Names& known) {
  return spell_clauses(Policy(Label::policy(policy), known).clauses(), known).to_string();
}

Formula gates_of(const std::string& policy, const Names& known) {
  return detail::without_thresholds(detail::parse_policy(policy, known));
}

TEST(RandomPolicies, KeepTheirTruthTablesInBothExpansions) {
  RandomPolicies policies(1);
  std::size_t expanded = 0;
  for (std::size_t round = 0; round < 2000; ++round) {
    const auto policy = policies.next(1 + round % 3);
    SCOPED_TRACE(policy.text);
    ASSERT_EQ(table_of(gates_of(policy.text, kNames)), policy.table);
    if (policy.table.none()) {
      EXPECT_REFUSED("no key can satisfy", spelled(policy.text, kNames));
      continue;
    }
    if (refuses("past the limit of 16", [&] { spelled(policy.text, kNames); })) continue;
    ++expanded;
    const std::string label = spelled(policy.text, kNames);
    ASSERT_EQ(spelled(label, kNames), label);
    const auto clauses = Policy(Label::policy(label), kNames).clauses_as_written();
    ASSERT_EQ(table_of(clauses), policy.table);
    for (std::ptrdiff_t dropped = 0; dropped < std::ssize(clauses); ++dropped) {
      auto fewer = clauses;
      fewer.erase(fewer.begin() + dropped);
      ASSERT_NE(table_of(fewer), policy.table) << "clause " << dropped << " adds nothing";
    }
  }
  EXPECT_GT(expanded, 1900);
}

TEST(RandomPolicies, AreEnforcedByBothSchemes) {
  Rng rng = Rng::from_seed("policies");
  const MasterKey cp = MasterKey::generate(EncryptionParams({cp_abe, kNames, {}, 0}), rng);
  const MasterKey kp = MasterKey::generate(EncryptionParams({kp_abe, kNames, 4, 0}), rng);
  RandomPolicies policies(2);
  for (std::size_t round = 0; round < 12; ++round) {
    const auto [text, table] = policies.next(1 + round % 2);
    if (table.none() || table.all()) continue;
    const Label policy = Label::policy(text);
    const auto policy_key = from_bytes<DecryptionKey>(to_bytes(kp.extract(policy, rng)));
    for (const bool satisfied : {false, true}) {
      std::size_t row = policies.below(kRows);
      while (table[row] != satisfied) row = policies.below(kRows);
      EXPECT_EQ(opens(policy_key, attributes_of(row), rng), satisfied) << text << ", " << row;
      EXPECT_EQ(opens(cp.extract(attributes_of(row), rng), policy, rng), satisfied)
          << text << ", " << row;
    }
  }
}

TEST(PolicyClauses, HaveOneSpelling) {
  const Names known = {"a",
                       "b",
                       "c",
                       "2",
                       "of",
                       "=4",
                       "Or",
                       "R&D",
                       "nurse's aide",
                       "\u201cd\u201d",
                       "pay grade=3",
                       "n=1.5",
                       "n=+2",
                       "n=100000000000000000000"};
  const std::pair<std::string, std::string> cases[] = {
      {"a and (b or c)", "a and b or a and c"},
      {"not (a and b)", "not a or not b"},
      {"2 of (a, b, c)", "a and b or a and c or b and c"},
      {"a and b or c or a", "c or a"},
      {"(a or b) and not a", "not a and b"},
      {"a and b or not a and c or b and c", "a and b or not a and c"},
      {"2 of (2, of) and =4", "2 and of and =4"},
      {R"("a"and"Or"|"R&D"|"nurse's aide")", R"(a and "Or" or "R&D" or "nurse's aide")"},
      {"\u201cd\u201d", "\u201cd\u201d"},
      {R"("pay grade"<=3)", R"("pay grade=3")"},
      {"n<99999999999999999999", "n=+2"},
      {"n > 99999999999999999999", "n=100000000000000000000"}};
  for (const auto& [policy, label] : cases) EXPECT_EQ(spelled(policy, known), label) << policy;
}

TEST(PolicyMistakes, NameTheirCause) {
  const std::pair<std::string, const char*> mistakes[] = {
      {"0 of (2, of)", "asks for 0 of 2 parts; ask for 1 to 2"},
      {"3 of (2, of)", "asks for 3 of 2 parts"},
      {"18446744073709551617 of (2)", "asks for 18446744073709551617 of 1 part;"},
      {"1 of 2", "position 6, where it has '2'; write '('"},
      {"1 of ()", "position 7"},
      {"1 of (2,)", "position 9"},
      {"1 of (2 2)", "write 'and', 'or', ',' or ')'"},
      {"\"2\" of (2, of)", "position 5, where it has 'of'"},
      {"g > 10", "no attribute fits 'g > 10', since the values run from -1 to 10"},
      {"h > 1", "none is 'h=' and an integer"},
      {"g > =4", "where it has '=4'; write an integer"},
      {"g >= 4.5", "write an integer"},
      {"g \u2265 4", "(<U+2265>) is not an operator; type >="},
      {"Head Nurse", "'Head Nurse' at position 1 is not one plain word; put it in double quotes"},
      {"'Head Nurse'", "put the whole name in double quotes"},
      {"2 or \"Head Nurse", "close that double quote"},
      {"\"", "close that double quote"},
      {"\"\"", "no attribute ''"},
      {"\u201cHead Nurse\u201d", "(<U+201C>) is a curly or angled quote"},
      {"\"Head Nurse\u201d", "(<U+201D>) is a curly or angled quote"},
      {"\u201cg\u201d > 1", "type the straight double quote"}};
  for (const auto& mistake : mistakes)
    EXPECT_REFUSED(mistake.second, detail::parse_policy(mistake.first, kNames)) << mistake.first;
}

TEST(PolicyMistakes, IncludeComparingAnAttributeWithAStraySpace) {
  for (const char* spaced : {"g= 9", "g =9", "g = 9"}) {
    const std::vector<std::string> names{"g=5", spaced};
    EXPECT_REFUSED("has a space beside its =", detail::parse_policy("not g >= 4", names));
  }
}

// `pattern` for each index from `first` up to `end`, with the index in place of every #.
std::string series(std::string_view pattern, int first, int end, std::string_view joint) {
  std::string text;
  for (int i = first; i < end; ++i) {
    if (i != first) text += joint;
    for (const char letter : pattern)
      text += letter == '#' ? std::to_string(i) : std::string{letter};
  }
  return text;
}

TEST(PolicyLimits, StopAnExpansionEarly) {
  const Names known = split_attributes(series("a=#,b=#", 0, 128, ","));
  const auto pairs = [](int count) { return series("(a=# or b=#)", 0, count, " and "); };
  const auto vote = [](int needed, int count) {
    return concat(needed, " of (", series("a=#", 0, count, ", "), ")");
  };
  const auto clauses = [&](const std::string& policy) {
    return Policy(Label::policy(policy), known).clauses().size();
  };
  const std::string half = "128 of (" + series("a=#, b=#", 0, 128, ", ") + ")";
  EXPECT_REFUSED("limit of 16 clauses", clauses(half));
  EXPECT_REFUSED("limit of 16 clauses", clauses(pairs(30)));
  EXPECT_REFUSED("expands to 32 clauses, past the limit of 16", clauses(pairs(5)));
  EXPECT_REFUSED("expands to 528 names", clauses(pairs(4) + series(" and a=#", 4, 33, "")));
  EXPECT_EQ(clauses(pairs(4) + series(" and a=#", 4, 32, "")), 16);
  EXPECT_EQ(clauses(pairs(8) + series(" and a=#", 0, 8, "")), 1);
  EXPECT_EQ(clauses(vote(15, 16)), 16);
  EXPECT_EQ(clauses(vote(128, 128)), 1);

  EXPECT_REFUSED("expands past the limit of 512 names", gates_of(half, known));
  EXPECT_EQ(gates_of(vote(2, 31), known).operands.size(), 30);
  EXPECT_REFUSED("512 names", gates_of(vote(2, 32), known));
  EXPECT_REFUSED("512 names", gates_of(vote(2, 31) + " and " + vote(2, 31), known));
  EXPECT_REFUSED(
      "512 names",
      gates_of(series("2 of (a=#, b=#, ", 0, 30, "") + "a=0" + std::string(30, ')'), known));
  EXPECT_REFUSED("512 names", detail::parse_policy(series("a >= 0", 0, 5, " or "), known));
  EXPECT_REFUSED("32 levels", detail::parse_policy(series("1 of (", 0, 5000, ""), known));
}

TEST(PolicyLabels, ACiphertextTakesOnlyClausesInTheirSpelling) {
  Rng rng = Rng::from_seed("labels");
  const EncryptionKey key = MasterKey::generate(toy_params(cp_abe), rng).encryption_key();
  const Ciphertext sent = key.encapsulate(Label::policy("a and (b or c)"), rng).ciphertext;
  const auto relabelled = [&](const char* text) {
    return Ciphertext(key.params(), key.fingerprint(), Label::policy(text), sent.parts());
  };
  EXPECT_EQ(relabelled("a and b or a and c").label(), sent.label());
  EXPECT_REFUSED("cannot have the part '(b or c)'", relabelled("a and (b or c)"));
  EXPECT_REFUSED("cannot have the part 'a and not a'", relabelled("a and not a or b"));
  EXPECT_REFUSED("spell it 'a and b or a and c'", relabelled("\"a\" and b or a and c"));
}

}  // namespace
}  // namespace postern::test
