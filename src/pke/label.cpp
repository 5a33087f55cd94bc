#include "postern/pke/label.hpp"

#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <array>

#include "policies/words.hpp"
#include "postern/support/detail/text.hpp"

namespace postern {
namespace {

using detail::concat;

std::string_view without_outer_blanks(std::string_view text) {
  while (const std::size_t blank = detail::leading_blank(text)) text.remove_prefix(blank);
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t blank = detail::leading_blank(text.substr(at));
    at += std::max<std::size_t>(blank, 1);
    if (blank == 0) end = at;
  }
  return text.substr(0, end);
}

void require_few_fields(const std::vector<std::string>& parts) {
  std::size_t bytes = 0;
  for (const std::string& part : parts) bytes += part.size();
  if (parts.size() > kMaxLabelFields || bytes > kMaxPolicyBytes)
    throw ParameterError(concat("a label cannot have ", parts.size(), " fields of ", bytes,
                                " bytes in all; keep it to ", kMaxLabelFields, " fields and ",
                                kMaxPolicyBytes, " bytes"));
}

}  // namespace

namespace detail {

LabelReader::LabelReader(const Label& label) : label_(label) {
  if (label.kind() != Label::Kind::fields) refuse("were not made by Label::of");
}

std::string LabelReader::text() {
  if (next_ == label_.parts().size()) refuse("are too few");
  return label_.parts()[next_++];
}

Integer LabelReader::integer() {
  const std::string digits = text();
  const std::size_t first = digits.starts_with('-') ? 1 : 0;
  if (digits.size() == first || digits.find_first_not_of("0123456789", first) != digits.npos ||
      (digits[first] == '0' && digits != "0"))
    refuse(concat("have ", quote(digits), " in place of an integer"));
  return Integer::parse(digits);
}

Integer LabelReader::integer(const Integer& least, const Integer& most) {
  Integer value = integer();
  if (value < least || value > most)
    refuse(concat("have ", quote(value.to_string()), " outside ", least, " to ", most));
  return value;
}

void LabelReader::require_end() const {
  if (next_ != label_.parts().size()) refuse("are too many");
}

void LabelReader::refuse(std::string_view cause) const {
  throw ParameterError(concat("the fields ", quote(label_.to_string()), " ", cause,
                              "; give Label::of the types that the scheme takes"));
}

}  // namespace detail

Label::Label(Kind kind, std::vector<std::string> parts) : kind_(kind), parts_(std::move(parts)) {
  if (kind != Kind::attributes &&
      (parts_.empty() != (kind == Kind::none) || (kind == Kind::policy && parts_.size() != 1)))
    throw ParameterError(concat("a label of the kind '", postern::to_string(kind), "' cannot have ",
                                parts_.size(), " parts; give it one"));
  if (kind == Kind::fields) require_few_fields(parts_);
  const std::size_t limit = kind == Kind::policy ? kMaxPolicyBytes : kMaxIdentityBytes;
  for (const std::string& part : parts_) {
    if (part.size() > limit)
      throw ParameterError(concat("the ", postern::to_string(kind), " ", detail::quote(part),
                                  " has ", part.size(), " bytes; keep it to ", limit));
    if (!detail::is_utf8(part))
      throw ParameterError(concat("the text of the ", postern::to_string(kind),
                                  " is not valid UTF-8; convert it from its own encoding"));
    if (part.empty() && kind == Kind::identity)
      throw ParameterError("an identity, or one of its levels, is empty; give each a name");
  }
}

bool Label::is_above(const Label& other) const {
  return parts_.size() < other.parts_.size() &&
         std::equal(parts_.begin(), parts_.end(), other.parts_.begin());
}

std::string Label::to_string() const {
  return detail::join(parts_, kind_ == Kind::identity ? "/" : ", ");
}

std::string_view to_string(Label::Kind kind) noexcept {
  constexpr std::array<std::string_view, 5> kNames = {"none", "identity", "attributes", "policy",
                                                      "fields"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::vector<std::string> split_attributes(std::string_view list) {
  std::vector<std::string_view> items;
  boost::split(items, list, [](char letter) { return letter == ',' || letter == '\n'; });
  std::vector<std::string> names;
  for (const std::string_view item : items)
    if (const std::string_view name = without_outer_blanks(item); !name.empty())
      names.emplace_back(name);
  return names;
}

}  // namespace postern
