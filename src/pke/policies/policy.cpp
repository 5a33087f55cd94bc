#include "postern/pke/policy.hpp"

#include <algorithm>
#include <utility>

#include "label_text.hpp"
#include "policies/clauses.hpp"
#include "policies/words.hpp"

namespace postern {
namespace {

using detail::concat;

void require_kind(const Label& label, Label::Kind kind) {
  if (label.kind() != kind)
    throw ParameterError(concat(detail::describe_label(label), " is of the wrong kind; make it ",
                                "with Label::", to_string(kind)));
}

void require_few(const detail::AttributeNames& attributes) {
  if (attributes.size() > kMaxAttributes) detail::require_attribute_names(attributes);
}

}  // namespace

struct Policy::State {
  State(const Label& label, const detail::AttributeNames& attributes) {
    require_kind(label, Label::Kind::policy);
    require_few(attributes);
    text = label.parts().front();
    formula = detail::parse_policy(text, attributes);
  }

  std::string text;
  Formula formula{};
};

Policy::Policy(const Label& label, const std::vector<std::string>& attributes)
    : state_(detail::Handle<State>::make(label, attributes)) {}

const Formula& Policy::formula() const noexcept { return state_->formula; }
std::vector<Clause> Policy::clauses() const { return detail::expand_to_clauses(formula()); }
std::vector<Clause> Policy::clauses_as_written() const {
  return detail::clauses_as_written(formula());
}

Label spell_clauses(const std::vector<Clause>& clauses,
                    const std::vector<std::string>& attributes) {
  require_few(attributes);
  std::string text;
  for (const Clause& clause : clauses) {
    std::string_view joint = text.empty() ? "" : " or ";
    for (std::size_t i = 0; i < attributes.size(); ++i)
      if (clause.held[i] || clause.lacked[i])
        text += concat(std::exchange(joint, " and "), clause.lacked[i] ? "not " : "",
                       detail::name_as_word(attributes[i]));
  }
  return Label::policy(text);
}

std::vector<bool> held_attributes(const Label& label, const std::vector<std::string>& attributes) {
  require_kind(label, Label::Kind::attributes);
  std::vector<bool> held(attributes.size());
  for (const std::string& name : label.parts()) {
    const auto found = std::ranges::find(attributes, name);
    if (found == attributes.end()) detail::refuse_attribute(name, attributes);
    held[static_cast<std::size_t>(found - attributes.begin())] = true;
  }
  return held;
}

}  // namespace postern
