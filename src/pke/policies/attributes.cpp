#include "policies/attributes.hpp"

#include <algorithm>

#include "label_text.hpp"
#include "policies/words.hpp"
#include "postern/pke/policy.hpp"
#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

// Why it cannot be a name, and the remedy. Empty if it can.
std::string fault_of(std::string_view name) {
  if (name.empty() || name.size() > kMaxAttributeBytes)
    return concat("it has ", name.size(), " bytes; give it 1 to ", kMaxAttributeBytes);
  if (!is_utf8(name)) return "it is not valid UTF-8; convert it from its own encoding";
  if (name.find('"') != name.npos) return "it has a double quote; leave quotes out of a list";
  if (name.find(',') != name.npos) return "it has a comma; give each name by itself";
  std::string_view last;
  for (std::string_view rest = name; !rest.empty(); rest.remove_prefix(last.size())) {
    const Character character = first_character(rest);
    const char32_t code = character.code.value_or(0);
    if (code < 0x20 || (code >= 0x7f && code < 0xa0))
      return "it has a control character; put commas between names";
    last = character.bytes;
  }
  if (leading_blank(name) != 0 || leading_blank(last) != 0)
    return "it starts or ends with a space; remove that";
  return "";
}

}  // namespace

void require_attribute_names(const AttributeNames& names) {
  if (names.empty() || names.size() > kMaxAttributes)
    throw ParameterError(concat("attribute-based encryption cannot have ", names.size(),
                                " attributes; name 1 to ", kMaxAttributes));
  for (const std::string& name : names) {
    if (const std::string fault = fault_of(name); !fault.empty())
      throw ParameterError(concat(detail::quote(name), " cannot name an attribute, since ", fault));
    if (std::ranges::count(names, name) > 1)
      throw ParameterError(
          concat("the attribute ", detail::quote(name), " is named twice; name it once"));
  }
}

void refuse_attribute(std::string_view name, const AttributeNames& known) {
  AttributeNames choices;
  for (const std::string& choice : known) choices.push_back(printable(choice) + spelling(choice));
  throw ParameterError(concat("there is no attribute ", detail::quote(name), spelling(name),
                              "; choose among ", join(choices, ", ")));
}

Label sorted_attributes(const Label& label, const AttributeNames& known) {
  const std::vector<bool> held = held_attributes(label, known);
  AttributeNames names;
  for (std::size_t i = 0; i < known.size(); ++i)
    if (held[i]) names.push_back(known[i]);
  return Label::attributes(std::move(names));
}

}  // namespace postern::detail
