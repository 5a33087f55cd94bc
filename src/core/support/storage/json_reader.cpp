#include <charconv>
#include <cmath>
#include <optional>

#include "postern/support/bit_stream.hpp"
#include "storage/forms.hpp"
#include "storage/json_tree.hpp"
#include "storage/packing.hpp"

namespace postern::detail {
namespace {

using Type = JsonTree::Type;

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::size_t kDigitsPerLimb = 18;    // 10^18 < 2^60.
constexpr std::size_t kDigitsInADouble = 15;  // 10^15 < 2^53.

constexpr std::size_t most_digits(std::size_t bits) { return bits * 30103 / 100000 + 1; }

std::string_view after_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kSpace), text.size()));
}

std::string_view trimmed(std::string_view text) {
  return after_space(text.substr(0, text.find_last_not_of(kSpace) + 1));
}

// Drops the fence of a Markdown code block, and keeps the line numbers.
std::string_view unfenced(std::string_view text) {
  constexpr std::string_view kFence = "```";
  if (!trimmed(text).starts_with(kFence)) return text;
  text.remove_prefix(std::min(text.find('\n', text.find(kFence)), text.size()));
  return trimmed(text).ends_with(kFence) ? text.substr(0, text.rfind(kFence)) : text;
}

std::string_view after_comments(std::string_view text) {
  for (text = after_space(text); text.starts_with("//") || text.starts_with("/*");) {
    const std::string_view closer = text[1] == '/' ? "\n" : "*/";
    const std::size_t end = text.find(closer, 2);
    if (end == std::string_view::npos) return {};
    text = after_space(text.substr(end + closer.size()));
  }
  return text;
}

template <class... Base>
bool parse_whole(std::string_view text, auto& value, Base... base) {
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return result.ec == std::errc() && result.ptr == text.data() + text.size();
}

// Messages never quote an entry of an array or a string of bytes, which may be secret.
class JsonReader final : public FieldReader {
 public:
  explicit JsonReader(const JsonTree& tree) : tree_(tree) { open_.push_back({0, 1, {}}); }

  std::uint64_t number(std::string_view name) override {
    const std::string digits = natural(name);
    std::uint64_t value = 0;
    if (!parse_whole(digits, value)) fail(concat("is ", digits, ", which exceeds 64 bits"));
    return value;
  }
  std::string natural(std::string_view name) override {
    const std::string_view digits = integer(field(name), kMaxStoredIntegerBits);
    if (digits.starts_with('-')) fail(concat("is ", digits, ", and must not be negative"));
    return std::string(digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1)));
  }
  double real(std::string_view name) override {
    double value = 0;
    if (!parse_whole(trimmed(tree_.text(field(name))), value) || !std::isfinite(value))
      fail("must be a finite number");
    return value + 0.0;
  }
  std::string text(std::string_view name) override {
    const std::string_view value = tree_.text(field(name, Type::string, "a string"));
    if (value.size() > kMaxStoredTextBytes)
      fail(concat("is longer than the limit of ", kMaxStoredTextBytes, " bytes"));
    return std::string(value);
  }
  void bytes(std::string_view name, std::span<std::byte> out) override {
    const std::string_view hex = trimmed(tree_.text(field(name, Type::string, "a string")));
    for (std::size_t i = 0; i < out.size(); ++i) {
      std::uint8_t byte = 0;
      if (hex.size() != 2 * out.size() || !parse_whole(hex.substr(2 * i, 2), byte, 16))
        fail(concat("must be ", 2 * out.size(), " hexadecimal digits"));
      out[i] = std::byte{byte};
    }
  }
  Integers residues(std::string_view name, const Dimensions& shape, std::size_t bits) override {
    Integers values = array(name, shape, bits);
    const LimbSpan span = values.span();
    const std::span top(span.limb(span.limbs - 1), span.size);
    if (std::ranges::any_of(top, [](std::int64_t limb) { return limb < 0; }))
      fail("holds a negative value, where residues run from 0 to the modulus less one");
    return values;
  }
  Integers shorts(std::string_view name, const Dimensions& shape) override {
    return array(name, shape, kMaxStoredEntryBits);
  }
  void begin_group(std::string_view name) override {
    enter(field(name, Type::object, "an object"));
  }
  std::size_t begin_list(std::string_view name, std::size_t most) override {
    const std::size_t node = field(name, Type::array, "an array");
    if (tree_[node].size > most)
      fail(concat("has ", tree_[node].size, " items, past the limit of ", most));
    enter(node);
    return tree_[node].size;
  }
  void end() override { open_.pop_back(); }
  bool is_json() const noexcept override { return true; }
  bool has_optional(std::string_view name) override { return find(name).has_value(); }

 private:
  struct Container {
    std::size_t node;
    std::size_t next_item;
    std::string path;
  };

  [[noreturn]] void fail(std::string_view problem) const {
    throw_damaged(concat("field ", detail::quote(path_), " ", problem));
  }

  void enter(std::size_t node) { open_.push_back({node, node + 1, path_}); }

  // The member of that name, or the next item of a list.
  std::optional<std::size_t> find(std::string_view name) {
    Container& parent = open_.back();
    const std::size_t end = tree_.after(parent.node);
    path_ = concat(parent.path, parent.path.empty() || name.empty() ? "" : ".", name);
    std::optional<std::size_t> found;
    if (tree_[parent.node].type == Type::array) {
      if (parent.next_item < end)
        found = std::exchange(parent.next_item, tree_.after(parent.next_item));
      return found;
    }
    for (std::size_t key = parent.node + 1; key < end; key = tree_.after(key + 1)) {
      if (tree_.text(key) != name) continue;
      if (found) fail("appears twice");
      found = key + 1;
    }
    return found;
  }
  std::size_t field(std::string_view name) {
    const auto node = find(name);
    if (!node) fail("is missing");
    return *node;
  }
  std::size_t field(std::string_view name, Type type, std::string_view type_name) {
    const std::size_t node = field(name);
    if (tree_[node].type != type) fail(concat("must be ", type_name));
    return node;
  }

  // The sign and digits of a number or a string. 7.0 counts as 7 where a double cannot have
  // rounded it.
  std::string_view integer(std::size_t node, std::size_t most_bits) const {
    std::string_view text = trimmed(tree_.text(node));
    if (text.ends_with(".0") && text.size() <= kDigitsInADouble + 2) text.remove_suffix(2);
    const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    if (digits.empty() || !std::ranges::all_of(digits, is_digit))
      fail("holds something other than an integer written out in decimal digits");
    if (digits.size() > most_digits(most_bits)) fail_wider_than(most_bits);
    return text;
  }
  [[noreturn]] void fail_wider_than(std::size_t bits) const {
    fail(concat("holds a value of more than ", bits, " bits"));
  }

  void for_each_entry(std::size_t node, std::span<const std::size_t> shape,
                      const auto& visit) const {
    if (tree_[node].type != Type::array)
      fail(concat("has a single value where an array of ", shape[0], " belongs"));
    if (tree_[node].size != shape[0])
      fail(concat("has an array of ", tree_[node].size, " where one of ", shape[0], " belongs"));
    for (std::size_t item = node + 1; item < tree_.after(node); item = tree_.after(item)) {
      if (shape.size() == 1) {
        visit(item);
      } else {
        for_each_entry(item, shape.subspan(1), visit);
      }
    }
  }
  Integers array(std::string_view name, const Dimensions& shape, std::size_t most_bits) {
    const std::size_t node = field(name);
    std::size_t longest = 1;
    for_each_entry(node, shape, [&](std::size_t entry) {
      longest = std::max(longest, integer(entry, most_bits).size());
    });
    Integers values(entry_count(shape), (longest - 1) / kDigitsPerLimb + 1);
    std::size_t next = 0;
    for_each_entry(node, shape, [&](std::size_t entry) {
      set_from_decimal(values.span(), next++, integer(entry, most_bits));
    });
    values.trim();
    if (widest_bits(values.span()) > most_bits) fail_wider_than(most_bits);
    return values;
  }

  const JsonTree& tree_;
  std::vector<Container> open_;
  std::string path_;  // Of the field last asked for.
};

struct JsonContents final : Contents {
  explicit JsonContents(std::string_view text) : tree(text) {}

  void read(const ReadFields& read_fields) const override {
    JsonReader reader(tree);
    read_fields(reader);
  }

  JsonTree tree;
};

}  // namespace

bool starts_like_json(std::string_view text) {
  text = after_comments(unfenced(text));
  if (!text.starts_with('{')) return false;
  text = after_comments(text.substr(1));
  return text.empty() || text.starts_with('"');
}

std::shared_ptr<const Contents> open_json(std::string_view text, FileInfo& info) {
  const auto contents = std::make_shared<JsonContents>(unfenced(text));
  JsonReader reader(contents->tree);
  if (!reader.has_optional("format") || reader.text("format") != "postern")
    throw FormatError(R"(is JSON without "format": "postern"; check that it is the right file)");
  const std::uint64_t version = reader.number("format_version");
  require_known_version(version);
  info.format_version = static_cast<unsigned>(version);
  info.kind = reader.text("kind");
  info.scheme = reader.text("scheme");
  return contents;
}

}  // namespace postern::detail
