#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace postern {

/// The base of every exception that postern throws. Messages name the value and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An impossible parameter, or operands that do not belong together.
class ParameterError : public Error {
 public:
  using Error::Error;
};

/// Stored data that is truncated, damaged, of the wrong kind or too new.
class FormatError : public Error {
 public:
  using Error::Error;
};

/// An object used after it was spent, such as a moved-from generator or a used perturbation.
class StateError : public Error {
 public:
  using Error::Error;
};

/// A failure of the file system, the operating system or OpenSSL.
class SystemError : public Error {
 public:
  using Error::Error;
};

namespace detail {

inline std::string describe(std::string_view text) { return std::string(text); }
std::string describe(double value);  // Six significant digits, in any locale.
std::string describe(std::integral auto value) { return std::to_string(value); }
template <class T>
  requires requires(const T& value) { value.to_string(); }
std::string describe(const T& value) {
  return value.to_string();
}

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  ((text += describe(parts)), ...);
  return text;
}

// Users' text for a message: in quotes, cut short, and printable.
std::string quote(std::string_view text);

}  // namespace detail
}  // namespace postern
