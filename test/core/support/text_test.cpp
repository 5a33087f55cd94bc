#include "postern/support/detail/text.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <locale>
#include <random>

#include "helpers/refusal.hpp"
#include "postern/support/detail/bit_stream.hpp"
#include "postern/support/detail/json_tree.hpp"

namespace postern::test {
namespace {

using detail::JsonTree;
using detail::parse_double;
using detail::printable;
using testing::ElementsAre;
using namespace std::string_literals;

std::string decoded(std::string_view file) {
  const auto bytes = detail::bytes_of(file);
  return std::string(as_text(detail::decode_text({bytes.begin(), bytes.end()}, "'f'")));
}

TEST(Text, OnlyAMarkNamesTheEncoding) {
  const std::pair<std::string, std::string> files[] = {
      {"", ""},
      {"\xff\xfe", ""},
      {"\ufeffz\u00e9", "z\u00e9"},
      {"\xff\xfez\0\xe9\0\xac\x20\x3d\xd8\x11\xdd"s, "z\u00e9\u20ac\U0001F511"},
      {"\xfe\xff\0z\0\xe9\x20\xac\xd8\x3d\xdd\x11"s, "z\u00e9\u20ac\U0001F511"},
      {"\xff\xfez\0\x3d\xd8\x11"s, "z"},  // Cut inside a character.
      {"y\0z\0"s, "y\0z\0"s},
      {"z\xe9", "z\xe9"}};
  for (const auto& [file, text] : files) EXPECT_EQ(decoded(file), text);
  for (const std::string& lone : {"\xff\xfe\x3d\xd8z\0"s, "\xff\xfe\x11\xddz\0"s})
    EXPECT_TRUE(refuses<FormatError>("'f' is not valid UTF-16", [&] { decoded(lone); }));
}

TEST(Text, WhatCannotBeSeenIsEscaped) {
  const std::pair<std::string, std::string> texts[] = {
      {"\x1b[2J\x7f", R"(\x1b[2J\x7f)"},
      {"\xc2\x9b", R"(\xc2\x9b)"},
      {"\x9b", R"(\x9b)"},
      {"\xe2\x80\xae", R"(\xe2\x80\xae)"},          // Right-to-left override.
      {"\xe2\x81\xa6", R"(\xe2\x81\xa6)"},          // Left-to-right isolate.
      {"\xf3\xa0\x81\x81", R"(\xf3\xa0\x81\x81)"},  // The tag A.
      {"x\u200dy\u00a0z\u00ad", R"(x\xe2\x80\x8dy\xc2\xa0z\xc2\xad)"},
      {"\xe2\x80z\xe2\u00e9", "\\xe2\\x80z\\xe2\u00e9"},  // What follows a bad byte is kept.
      {"\xc0\x80\xed\xa0\x80", R"(\xc0\x80\xed\xa0\x80)"},
      {"Zo\u00eb \u05d0 \u4e2d \U0001F511 ~\u00a1", "Zo\u00eb \u05d0 \u4e2d \U0001F511 ~\u00a1"}};
  for (const auto& [text, shown] : texts) {
    EXPECT_EQ(printable(text), shown);
    EXPECT_EQ(printable(shown), shown) << "the command escapes whole messages once more";
    EXPECT_EQ(detail::quote(text), "'" + shown + "'");
  }
  const std::string start(15, 'x');
  const std::string rest(185, 'z');
  EXPECT_EQ(detail::quote(start + rest), "'" + start + rest + "'");
  EXPECT_EQ(detail::quote(start + "y" + rest), "'" + start + "y...'");
  EXPECT_EQ(detail::quote(start + "\u20ac" + rest), "'" + start + "...'");
}

TEST(Text, IsSplitAndTrimmed) {
  EXPECT_THAT(detail::split("..a....b..", ".."), ElementsAre("", "a", "", "b", ""));
  EXPECT_THAT(detail::split("", ","), ElementsAre(""));
  EXPECT_EQ(detail::trim(" \ta b\r\n"), "a b");
  EXPECT_EQ(detail::trim("  "), "");
  EXPECT_EQ(detail::canonical_name(" GPV_128\u00c9"), "gpv-128\u00c9");
  std::vector<std::string_view> lines;
  for (std::string_view text = "a\r\n\rb\n\nc\n"; !text.empty();)
    lines.push_back(detail::take_line(text));
  EXPECT_THAT(lines, ElementsAre("a", "", "b", "", "c"));
}

TEST(Text, HexadecimalHasTwoDigitsForEachByte) {
  std::array<std::byte, 2> bytes{};
  ASSERT_TRUE(detail::parse_hex("0aF9", bytes));
  EXPECT_EQ(detail::to_hex(bytes), "0af9");
  for (const char* bad : {"", "0af", "0af900", "0x0a", "-1f9", "0a f"})
    EXPECT_FALSE(detail::parse_hex(bad, bytes)) << bad;
}

TEST(Text, DoublesAreRoundedCorrectlyInAnyLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global({std::locale::classic(), new DecimalComma});
  EXPECT_EQ(parse_double(".5"), 0.5);
  EXPECT_EQ(parse_double("-5.E-1"), -0.5);
  // 2^53 + 1 lies halfway between two doubles.
  EXPECT_EQ(parse_double("9007199254740993"), 0x1p53);
  EXPECT_EQ(parse_double("9007199254740993.0000000000000000000001"), 0x1p53 + 2);
  for (const char* bad :
       {"", ".", "-", "1,5", "1e", "1.2.3", "1-2", " 1", "0x10", "nan", "inf", "1e309"})
    EXPECT_EQ(parse_double(bad), std::nullopt) << bad;
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isnormal(value)) continue;
    std::array<char, 32> text{};
    char* const end = std::to_chars(text.data(), text.data() + text.size(), value).ptr;
    EXPECT_EQ(parse_double({text.data(), end}), value);
  }
  std::locale::global(before);
}

TEST(Json, ValuesKeepTheirDigits) {
  const JsonTree tree(R"({"a": {"b": 1}, "b": [18446744073709551617, [2], " -3 ", 4.00, 0.1]})");
  EXPECT_EQ(tree.root().size(), 0U);
  EXPECT_FALSE(tree.root().member("c"));
  const detail::JsonValue list = tree.root().member("b").value();
  EXPECT_EQ(list.size(), 5U);
  EXPECT_FALSE(list.member("18446744073709551617"));
  std::vector<std::string_view> integers;
  for (const detail::JsonValue item : list) integers.push_back(item.integer().value_or("none"));
  EXPECT_THAT(integers, ElementsAre("18446744073709551617", "none", "-3", "4", "none"));
}

TEST(Json, ErrorsGiveTheLine) {
  const std::pair<const char*, const char*> documents[] = {
      {"x", "not valid JSON at line 1, column 1"},
      {"[1,\n2,\n x]\n", "not valid JSON at line 3, column 2"},
      {"[1,\r\n2,\r\nx]", "not valid JSON at line 3, column 1"},
      {"[1,\r2,\r x]", "not valid JSON at line 3, column 2"},
      {"```json\n[1,\n x]\n```", "not valid JSON at line 3, column 2"},
      {"[1,\n2,\n", "stops before the end of its JSON, at line 2"}};
  for (const auto& document : documents)
    EXPECT_TRUE(refuses<detail::JsonError>(
        document.second, [&] { return JsonTree(detail::unfenced(document.first)); }));
}

}  // namespace
}  // namespace postern::test
