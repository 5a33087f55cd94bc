#include <charconv>
#include <optional>

#include "commands/commands.hpp"
#include "io.hpp"
#include "json.hpp"
#include "postern/signature/fiat_shamir.hpp"
#include "text.hpp"

namespace postern::cli {
namespace {

// A node of the file, which knows where it is for the sake of errors.
struct Place {
  [[noreturn]] void fail(std::string_view problem) const {
    throw FormatError(
        concat(path, " ", problem, "; see postern check-vectors --help for the layout"));
  }
  Place member(std::string_view name, Json::Kind kind) const {
    const Json* found = node.member(name);
    constexpr std::array kKinds = {"text", "array", "object"};
    if (found == nullptr || found->kind != kind)
      fail(concat("has no ", kKinds.at(static_cast<std::size_t>(kind)), " named ", quote(name)));
    return {*found, concat(path, ", ", name)};
  }

  const Json& node;
  std::string path;
};

template <class Number, class... Base>
bool parse_all(std::string_view text, Number& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size();
}

std::vector<std::uint8_t> message_at(const Place& place) {
  const std::string_view hex = trim(place.node.text);
  std::vector<std::uint8_t> bytes((hex.size() + 1) / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    if (hex.size() % 2 != 0 || !parse_all(hex.substr(2 * i, 2), bytes[i], 16))
      place.fail("is not pairs of hexadecimal digits");
  return bytes;
}

// Nothing if the library cannot hold these values, which is a rejection like any other.
template <class T>
std::optional<T> object_at(const Place& place, const FiatShamirParams& params,
                           std::span<const std::string_view> names) {
  FiatShamir::Polynomials polynomials;
  bool integers = true;
  for (const std::string_view name : names) {
    auto& coefficients = polynomials.emplace_back();
    const Place array = place.member(name, Json::Kind::array);
    for (const Json& item : array.node.items)
      integers &= parse_all(item.text, coefficients.emplace_back());
  }
  try {
    return integers ? std::optional(T(params, polynomials)) : std::nullopt;
  } catch (const ParameterError&) {
    return std::nullopt;
  }
}

Json read_json(const std::string& path) {
  const std::string text = read_text(path);
  std::string kept;
  for (const std::string_view line : split_lines(text))
    if (!is_blank_or_comment(line)) kept.append(line).push_back('\n');
  std::optional<Json> json = parse_json_line(kept);
  if (!json) Place{Json(), input_name(path)}.fail("is not one whole JSON value");
  return std::move(json).value();
}

int check_vectors(const Arguments& arguments) {
  const Json json = read_json(arguments.text("FILE"));
  const Place file{json, input_name(arguments.text("FILE"))};
  const auto params =
      FiatShamirParams::named(trim(file.member("set", Json::Kind::scalar).node.text));
  const auto key = object_at<FiatShamirVerifyingKey>(file.member("public_key", Json::Kind::object),
                                                     params, params.key_names());
  const Place cases = file.member("cases", Json::Kind::array);

  std::string verdicts;
  std::vector<std::string> surprises;
  for (std::size_t i = 0; i < cases.node.items.size(); ++i) {
    const Place item{cases.node.items[i], concat(file.path, ", case ", i + 1)};
    const auto message = message_at(item.member("message", Json::Kind::scalar));
    const auto signature = object_at<FiatShamirSignature>(
        item.member("signature", Json::Kind::object), params, params.signature_names());
    const bool valid = key && signature && key->verify(message, *signature);
    verdicts += valid ? "valid\n" : "invalid\n";
    const Json* expected = item.node.member("valid");
    if (expected != nullptr && expected->text == (valid ? "false" : "true"))
      surprises.push_back(
          concat(item.path, " is marked ", valid ? "invalid" : "valid", ", but is not"));
  }
  print(verdicts);
  for (const std::string& surprise : surprises) report(surprise);
  return surprises.empty() ? kSuccess : kRejected;
}

}  // namespace

Command check_vectors_command() {
  return {.name = "check-vectors",
          .summary = "Verify each case of a file of GLP, BLISS or Ring-TESLA test vectors",
          .examples = {"postern check-vectors test/data/fiat_shamir/bliss-1.json"},
          .flags = {{"FILE", "", "The vectors, as JSON", true}},
          .run = check_vectors,
          .notes = R"(Prints "valid" or "invalid" for each case. The layout is
  {"set": "bliss-1", "public_key": {"a": [...]},
   "cases": [{"message": "<hex>", "signature": {"z1": [...], "z2": [...], "c": [...]}}]}
A GLP key has t. A Ring-TESLA key has t1 and t2, and its signatures z and c.
The exit status is 1 if a case has "valid": true or false, and the verdict differs.)"};
}

}  // namespace postern::cli
