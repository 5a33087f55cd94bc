// What is checked of every label before a scheme sees it.
#include <algorithm>
#include <array>

#include "kit.hpp"
#include "policies/attributes.hpp"

namespace postern::detail {
namespace {

Label suitable(const EncryptionParams& params, const Label& label, Label::Kind kind,
               std::string_view object) {
  const auto phrase = [](Label::Kind of) {
    constexpr std::array kPhrases = {"no label", "an identity", "attributes", "a policy",
                                     "the fields of Label::of"};
    return kPhrases.at(static_cast<std::size_t>(of));
  };
  if (label.kind() != kind)
    throw ParameterError(concat("a ", object, " of ", params.name(), " cannot be made with ",
                                phrase(label.kind()), "; give it ", phrase(kind)));
  if (const std::size_t most = std::max<std::size_t>(params.depth(), 1);
      kind == Label::Kind::identity && label.parts().size() > most)
    throw ParameterError(concat(describe_label(label), " has ", label.parts().size(),
                                " levels; give at most ", most, ", or set up a deeper hierarchy"));
  return kind == Label::Kind::attributes ? sorted_attributes(label, params.attributes()) : label;
}

}  // namespace

Label key_label(const EncryptionParams& params, const Label& label) {
  return suitable(params, label, params.facts().key_label, "key");
}

Label canonical_label(const EncryptionParams& params, const Label& label) {
  return scheme_of(params).canonical(
      setting_of(params), suitable(params, label, params.facts().ciphertext_label, "ciphertext"));
}

void require_spelled(const EncryptionParams& params, const Label& label) {
  const Label spelled = scheme_of(params).respelled(
      setting_of(params), suitable(params, label, params.facts().ciphertext_label, "ciphertext"));
  if (spelled != label)
    throw ParameterError(concat("a ciphertext cannot have ", describe_label(label), "; spell it ",
                                quote(spelled.to_string())));
}

Xof add_label(Xof xof, const Label& label) {
  xof.add(label.parts().size());
  return add_parts(std::move(xof), label);
}

Xof add_parts(Xof xof, const Label& label) {
  for (const std::string& part : label.parts()) xof.add(part);
  return xof;
}

}  // namespace postern::detail
