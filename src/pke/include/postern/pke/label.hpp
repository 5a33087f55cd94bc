#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "postern/pke/detail/label_fields.hpp"

namespace postern {

inline constexpr std::size_t kMaxIdentityBytes = 1024;  ///< Of each level, or each field.
inline constexpr std::size_t kMaxLabelFields = 4096;    ///< With kMaxPolicyBytes in all.
inline constexpr std::size_t kMaxAttributes = 256;
inline constexpr std::size_t kMaxAttributeBytes = 64;
inline constexpr std::size_t kMaxPolicyBytes = 65'536;
inline constexpr std::size_t kMaxPolicyNames = 512;   ///< As written, and once expanded.
inline constexpr std::size_t kMaxPolicyNesting = 32;  ///< Of parentheses and `not`s.
inline constexpr std::size_t kMaxPolicyClauses = 16;  ///< Once expanded to clauses.

/// What a key or a ciphertext is made for. It is public, and travels with both.
class Label {
 public:
  enum class Kind : std::uint8_t { none, identity, attributes, policy, fields };

  /// For the plain KEM, which needs none.
  Label() = default;
  /// From another label's kind() and parts(). Throws ParameterError if they do not make one.
  Label(Kind kind, std::vector<std::string> parts);
  /// Identities are compared as exact UTF-8 bytes: case, spaces and Unicode normal form all count.
  static Label identity(std::string_view name) { return path({std::string(name)}); }
  /// A hierarchical identity, from the top down.
  static Label path(std::vector<std::string> levels) { return {Kind::identity, std::move(levels)}; }
  /// Those that are held, in any order.
  static Label attributes(std::vector<std::string> names) {
    return {Kind::attributes, std::move(names)};
  }
  /// Names of attributes with `and`, `or`, `not` and parentheses, thresholds such as
  /// `2 of (a, b, c)`, and comparisons such as `grade >= 4`. Any name may stand in double quotes.
  static Label policy(std::string_view text) { return {Kind::policy, {std::string(text)}}; }
  /// For a scheme of your own: integers, UTF-8 text, and vectors and stored structs of those.
  template <class... Fields>
    requires(sizeof...(Fields) > 0)
  static Label of(const Fields&... fields) {
    std::vector<std::string> parts;
    (detail::write_label_field(parts, fields), ...);
    return {Kind::fields, std::move(parts)};
  }
  /// Those fields again: one value, or a tuple of several. Throws ParameterError if it has others.
  template <class First, class... Rest>
  auto as() const {
    detail::LabelReader in(*this);
    // Braces evaluate in order.
    std::tuple<First, Rest...> fields{detail::read_label_field<First>(in),
                                      detail::read_label_field<Rest>(in)...};
    in.require_end();
    if constexpr (sizeof...(Rest) == 0) {
      return std::get<0>(std::move(fields));
    } else {
      return fields;
    }
  }

  Kind kind() const noexcept { return kind_; }
  const std::vector<std::string>& parts() const noexcept { return parts_; }
  /// Whether the other has all the parts of this one, and more after them, as a path below it does.
  bool is_above(const Label& other) const;
  /// Levels joined by slashes, or attributes and fields by commas. Nothing is escaped.
  std::string to_string() const;

  friend bool operator==(const Label&, const Label&) = default;

 private:
  Kind kind_ = Kind::none;
  std::vector<std::string> parts_;
};

/// "none", "identity", "attributes", "policy" or "fields".
std::string_view to_string(Label::Kind kind) noexcept;

/// Splits "staff, legal" at its commas, and drops blanks around the names and empty items.
std::vector<std::string> split_attributes(std::string_view list);

}  // namespace postern
