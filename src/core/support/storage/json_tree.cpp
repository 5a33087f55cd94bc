#include "storage/json_tree.hpp"

#include <array>
#include <charconv>

#include <nlohmann/json.hpp>

#include "storage/forms.hpp"

namespace postern::detail {
namespace {

// The parser refuses a number that overflows its floating type, as one of 1,024 bits can a double.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, long double>;

}  // namespace

// The callbacks of nlohmann's SAX parser.
class JsonTree::Builder {
 public:
  Builder(JsonTree& tree, std::string_view document) : tree_(tree), document_(document) {}

  bool null() { return add_text(Type::other, "null"); }
  bool boolean(bool value) { return add_text(Type::other, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add_integer(value); }
  bool number_unsigned(std::uint64_t value) { return add_integer(value); }
  bool number_float(long double /*rounded*/, const std::string& digits) {
    add_text(Type::number, digits);
    for (char& letter : std::span(tree_.letters_).last(digits.size()))
      if (letter == ',') letter = '.';  // The parser puts in the locale's decimal point.
    return true;
  }
  bool string(std::string& text) {
    add_text(Type::string, text);
    wipe(text.data(), text.size());
    return true;
  }
  bool key(std::string& text) { return string(text); }
  static bool binary(Json::binary_t& /*never_in_json*/) { return false; }
  bool start_object(std::size_t /*unknown*/) { return open(Type::object); }
  bool start_array(std::size_t /*unknown*/) { return open(Type::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  // The parser's own message quotes the document, which may be a secret key.
  [[noreturn]] bool parse_error(std::size_t position, const std::string& /*token*/,
                                const Json::exception& /*error*/) const {
    if (position > document_.size()) throw_truncated("its JSON stops before the closing brace");
    const std::string_view before = document_.substr(0, position - 1);
    throw_damaged(concat("it is not valid JSON at line ", std::ranges::count(before, '\n') + 1,
                         ", column ", before.size() - before.rfind('\n')));
  }

 private:
  // A document has under 2^32 bytes, even after conversion from UTF-16, and each node takes one.
  void add(Type type, std::size_t size, std::size_t place) {
    if (!open_.empty()) ++tree_.nodes_[open_.back()].size;
    tree_.nodes_.push_back(
        {type, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(place)});
  }
  bool add_text(Type type, std::string_view text) {
    add(type, text.size(), tree_.letters_.size());
    tree_.letters_.insert(tree_.letters_.end(), text.begin(), text.end());
    return true;
  }
  bool add_integer(auto value) {
    std::array<char, 20> digits{};
    const auto end = std::to_chars(digits.begin(), digits.end(), value);
    return add_text(Type::number, {digits.data(), end.ptr});
  }
  bool open(Type type) {
    if (open_.size() == kMaxDepth)
      throw FormatError(concat("nests JSON deeper than the limit of ", kMaxDepth,
                               " levels; check that it is the right file"));
    add(type, 0, 0);
    open_.push_back(tree_.nodes_.size() - 1);
    return true;
  }
  bool close() {
    tree_.nodes_[open_.back()].place = static_cast<std::uint32_t>(tree_.nodes_.size());
    open_.pop_back();
    return true;
  }

  JsonTree& tree_;
  std::string_view document_;
  std::vector<std::size_t> open_;
};

JsonTree::JsonTree(std::string_view document) {
  letters_.reserve(document.size());
  Builder builder(*this, document);
  Json::sax_parse(document.begin(), document.end(), &builder, Json::input_format_t::json,
                  /*strict=*/true, /*ignore_comments=*/true);
}

}  // namespace postern::detail
