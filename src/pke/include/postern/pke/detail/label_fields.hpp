// A label of fields is their texts in order: an integer in decimal, and a list as its length and
// then its items. The KEM hashes those texts, so they can never change.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "postern/math/integer.hpp"
#include "postern/support/error.hpp"

namespace postern {
class Label;
}  // namespace postern

namespace postern::detail {

// Each call throws ParameterError, naming the label, unless it has such a field next.
class LabelReader {
 public:
  explicit LabelReader(const Label& label);

  std::string text();
  Integer integer();  // In its one spelling, so that no value has two labels.
  Integer integer(const Integer& least, const Integer& most);
  void require_end() const;

 private:
  [[noreturn]] void refuse(std::string_view cause) const;

  const Label& label_;
  std::size_t next_ = 0;
};

template <class T>
concept ListOfFields = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept StructOfFields = requires(const T& object) { object.postern_fields(); };

template <class T>
void write_label_field(std::vector<std::string>& parts, const T& field) {
  if constexpr (ListOfFields<T>) {
    parts.push_back(concat(field.size()));
    for (const typename T::value_type& item : field) write_label_field(parts, item);
  } else if constexpr (StructOfFields<T>) {
    std::apply([&](const auto&... inner) { (write_label_field(parts, inner), ...); },
               field.postern_fields());
  } else {
    static_assert(std::integral<T> || std::same_as<T, Integer> ||
                      std::convertible_to<const T&, std::string_view>,
                  "a label holds integers, text, and vectors and stored structs of those");
    parts.push_back(concat(field));
  }
}

template <class T>
T read_label_field(LabelReader& in) {
  if constexpr (ListOfFields<T>) {
    T items;
    for (auto left = read_label_field<std::size_t>(in); left != 0; --left)
      items.push_back(read_label_field<typename T::value_type>(in));
    return items;
  } else if constexpr (StructOfFields<T>) {
    const auto read_all = [&]<class... Inner>(std::tuple<const Inner&...>* /*types*/) {
      return T{read_label_field<Inner>(in)...};  // Braces evaluate in order.
    };
    return read_all(static_cast<decltype(std::declval<T>().postern_fields())*>(nullptr));
  } else if constexpr (std::integral<T>) {
    return narrowed<T>(in.integer(+std::numeric_limits<T>::min(), +std::numeric_limits<T>::max()));
  } else if constexpr (std::same_as<T, Integer>) {
    return in.integer();
  } else {
    static_assert(std::same_as<T, std::string>,
                  "a label gives integers, std::string, and vectors and stored structs of those");
    return in.text();
  }
}

}  // namespace postern::detail
