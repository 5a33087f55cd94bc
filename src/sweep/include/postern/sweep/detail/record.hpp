#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "postern/math/integer.hpp"

namespace postern::detail {

// Named values in order: the facts of a file, or a row of a sweep.
class Record {
 public:
  struct Field {
    std::string name;
    std::string text{};                                      // Empty if there is no value.
    std::variant<std::monostate, Integer, double> number{};  // What the text spells, if any.
    bool numeric = false;  // Whether JSON gives it without quotes.

    // For a terminal.
    std::string shown(bool round_reals) const;
  };

  Record& put(Field field);
  Record& set(std::string_view name, std::string text);
  // JSON gives integers past 2^53 as strings, which no reader rounds.
  Record& set(std::string_view name, const Integer& value);
  // And it has no infinity and no NaN, so those become "inf", "-inf" and "nan".
  Record& set_real(std::string_view name, double value);
  Record& set_all(const Record& other);

  const std::vector<Field>& fields() const noexcept { return fields_; }
  // Without a value if it was never set.
  Field field(std::string_view name) const;
  // These fields, in this order.
  Record select(const std::vector<std::string>& names) const;

  // One object on one line.
  std::string to_json() const;
  // One name and value on each line.
  std::string to_lines() const;

 private:
  std::vector<Field> fields_;
};

}  // namespace postern::detail
