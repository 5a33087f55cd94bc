#include "postern/pke/label.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "policy.hpp"
#include "postern/support/error.hpp"

namespace postern {

using detail::concat;

std::size_t detail::leading_blank(std::string_view text) {
  for (const std::string_view blank :
       {" ", "\t", "\r", "\n", "\u00a0", "\u202f", "\u200b", "\u3000", "\ufeff"})
    if (text.starts_with(blank)) return blank.size();
  return 0;
}

bool detail::is_utf8(std::string_view text) {
  constexpr std::array<std::uint32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<std::uint8_t>(text[at++]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) continue;
    if (length == 1 || length > 4 || at + length - 1 > text.size()) return false;
    std::uint32_t code = lead & (0x7f >> length);
    for (const std::size_t end = at + length - 1; at < end; ++at) {
      if ((text[at] & 0xc0) != 0x80) return false;
      code = code << 6 | (text[at] & 0x3f);
    }
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    if (code < kLeastOfLength.at(length) || code > 0x10ffff || surrogate) return false;
  }
  return true;
}

Label::Label(Kind kind, std::vector<std::string> parts) : kind_(kind), parts_(std::move(parts)) {
  if (kind != Kind::attributes &&
      (parts_.empty() != (kind == Kind::none) || (kind == Kind::policy && parts_.size() != 1)))
    throw ParameterError(concat("a label of the kind '", postern::to_string(kind), "' cannot have ",
                                parts_.size(), " parts; give it one"));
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

std::string Label::to_string() const {
  std::string text;
  for (const std::string& part : parts_)
    text += concat(text.empty() ? "" : kind_ == Kind::identity ? "/" : ", ", part);
  return text;
}

std::string_view to_string(Label::Kind kind) noexcept {
  constexpr std::array<std::string_view, 4> kNames = {"none", "identity", "attributes", "policy"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::vector<std::string> split_attributes(std::string_view list) {
  std::vector<std::string> names;
  std::string name;
  std::string blanks;  // Kept only inside a name, where its checks will refuse them.
  while (true) {
    if (list.empty() || list.front() == ',' || list.front() == '\n') {
      if (!name.empty()) names.push_back(std::exchange(name, {}));
      if (list.empty()) return names;
      list.remove_prefix(1);
    } else if (const std::size_t blank = detail::leading_blank(list); blank != 0) {
      blanks += list.substr(0, blank);
      list.remove_prefix(blank);
    } else {
      if (!name.empty()) name += blanks;
      blanks.clear();
      name += list.front();
      list.remove_prefix(1);
    }
  }
}

}  // namespace postern
