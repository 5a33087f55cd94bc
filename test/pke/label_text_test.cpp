#include "label_text.hpp"

#include <gmock/gmock.h>

#include "helpers/refusal.hpp"
#include "policies/attributes.hpp"
#include "postern/pke/keys.hpp"
#include "postern/pke/policy.hpp"

namespace postern::test {
namespace {

TEST(Labels, ARefusalShowsWhereTwoIdentitiesDiffer) {
  const std::string start(300, 'x');  // Longer than a message quotes.
  const struct {
    std::vector<std::string> ciphertext, key;
    const char* difference;
  } cases[] = {{{"zoe\u0308"}, {"zo\u00eb"}, "(at character 3, U+0065 against U+00EB)"},
               {{"\u00e9v\u0430"}, {"\u00e9va"}, "(at character 3, U+0430 against U+0061)"},
               {{"eve "}, {"eve"}, "(at character 4, U+0020 against the end)"},
               {{start + "a"}, {start + "b"}, "(at character 301, U+0061 against U+0062)"},
               {{"hr/eve"}, {"hr", "eve"}, "(at character 3 of level 1, U+002F against the end)"},
               {{"hr", "a"}, {"hr", "b"}, "(at character 1 of level 2, U+0061 against U+0062)"},
               {{start}, {start, "eve"}, "(a depth of 1 against 2)"}};
  for (const auto& each : cases)
    EXPECT_TRUE(refuses<DecryptionError>(each.difference, [&] {
      detail::refuse_ciphertext(Label::path(each.key), Label::path(each.ciphertext));
    }));
}

TEST(Labels, AnUnknownAttributeIsSpelledBesideTheKnown) {
  const detail::AttributeNames known = {"hr", "caf\u00e9", "it\u200b"};
  EXPECT_REFUSED(
      "no attribute 'cafe\u0301' (cafe<U+0301>); choose among hr, caf\u00e9 (caf<U+00E9>), "
      "it\\xe2\\x80\\x8b (it<U+200B>)",
      held_attributes(Label::attributes({"cafe\u0301"}), known));
}

}  // namespace
}  // namespace postern::test
