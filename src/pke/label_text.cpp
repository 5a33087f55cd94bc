#include "label_text.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <array>
#include <cstdio>

#include "postern/pke/keys.hpp"

namespace postern::detail {
namespace {

std::u32string codes_of(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char32_t>(std::string(text));
}

std::string code_point(char32_t code) {
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), "U+%04X", unsigned{code});
  return text.data();
}

}  // namespace

std::string describe_label(const Label& label) {
  return concat("the ", to_string(label.kind()), " ", quote(label.to_string()));
}

std::string spelling(std::string_view name) {
  if (name.size() > kMaxAttributeBytes) return "";
  std::string spelled;
  for (const char32_t code : codes_of(name))
    spelled += code >= ' ' && code <= '~' ? std::string{static_cast<char>(code)}
                                          : concat("<", code_point(code), ">");
  return spelled == name ? "" : concat(" (", spelled, ")");
}

std::string first_difference(const Label& first, const Label& second) {
  if (first.kind() != Label::Kind::identity || second.kind() != Label::Kind::identity) return "";
  const auto [left, right] = std::ranges::mismatch(first.parts(), second.parts());
  if (left == first.parts().end() || right == second.parts().end())
    return concat(" (a depth of ", first.parts().size(), " against ", second.parts().size(), ")");

  const std::u32string a = codes_of(*left);
  const std::u32string b = codes_of(*right);
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const auto shown = [&](const std::u32string& codes) {
    return at < codes.size() ? code_point(codes[at]) : "the end";
  };
  const bool flat = first.parts().size() == 1 && second.parts().size() == 1;
  return concat(" (at character ", at + 1,
                flat ? "" : concat(" of level ", left - first.parts().begin() + 1), ", ", shown(a),
                " against ", shown(b), ")");
}

void refuse_ciphertext(const Label& key, const Label& ciphertext) {
  throw DecryptionError(concat("the ciphertext has ", describe_label(ciphertext),
                               ", which a key for ", describe_label(key), " does not open",
                               first_difference(ciphertext, key), "; use a key that matches it"));
}

}  // namespace postern::detail
