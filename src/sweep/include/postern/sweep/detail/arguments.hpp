#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "postern/math/integer.hpp"
#include "postern/math/rng.hpp"
#include "postern/math/stddev.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {

// A command line that is wrong whatever the mathematics says.
class UsageError : public Error {
 public:
  using Error::Error;
};

struct Flag {
  std::string name;   // "--key", or "FILE" for an operand.
  std::string value;  // What the help calls its value. Empty for a switch or an operand.
  std::string help;
  bool required = false;
};

// The flags and operands that were given, by name: "--bits", "FILE". Every reader names the flag
// in its errors.
class Arguments {
 public:
  void set(std::string_view flag, std::string value);
  bool has(std::string_view flag) const { return values_.contains(flag); }

  std::string text(std::string_view flag, std::string_view fallback = {}) const;
  Integer integer(std::string_view flag, const Integer& fallback) const;
  // Throws ParameterError outside [least, most].
  std::size_t count(std::string_view flag, std::size_t fallback, std::size_t least = 1,
                    std::size_t most = std::numeric_limits<int>::max()) const;
  double real(std::string_view flag, double fallback) const;
  Stddev stddev(std::string_view flag, Stddev fallback) const;

  // The value beside the name that was given, or else the first.
  template <class T>
  T choice(std::string_view flag, const std::vector<std::pair<std::string, T>>& choices) const {
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const auto& [name, value] : choices) names.push_back(name);
    return choices[position_among(flag, names)].second;
  }
  std::size_t position_among(std::string_view flag, const std::vector<std::string>& names) const;

  // Throws UsageError if the flag was given. `reason` follows its name, and ends with the remedy.
  void refuse(std::string_view flag, std::string_view reason) const;

  bool force() const { return has("--force"); }
  // Makes the streams of --seed unrelated to those of another purpose. Throws UsageError if it is
  // empty.
  void bind_seed(std::string_view purpose);
  // From --seed, or else from the system.
  Rng rng() const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

// Decimal, or a power such as 2^36-12287. Errors begin with `flag`.
Integer parse_integer(std::string_view flag, std::string_view text);
// Decimal, scientific or a power.
double parse_real(std::string_view flag, std::string_view text);

}  // namespace postern::detail
