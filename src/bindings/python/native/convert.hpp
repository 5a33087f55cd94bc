// Python's values as the library's, and back. A value of the wrong type makes nanobind try the next
// overload. One of the right type that the library cannot take is a ParameterError.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "interpreter.hpp"
#include "postern/support/error.hpp"

namespace postern::python {

using nb::detail::const_name;
using nb::detail::io_name;

// A specialisation has
//   kName    the type in signatures
//   Holder   like an optional or a pointer. It lives for the call, and dies with the GIL held
//   from     which gives an empty Holder for the wrong type
//   to
template <class T>
struct Convert;

template <class T>
concept Converted = requires { Convert<T>::kName; };

template <class T>
inline constexpr auto kNameOf = nb::detail::make_caster<T>::Name;

// A std::size_t as an argument. nanobind would call a negative number the wrong type.
struct Count {
  std::size_t value = 0;

  operator std::size_t() const noexcept { return value; }  // NOLINT(google-explicit-constructor)
};

// Not by nanobind, which would abort if Python ended the thread in the __float__ of a Fraction.
template <>
struct Convert<double> {
  static constexpr auto kName = const_name("float");
  using Holder = std::optional<double>;
  static Holder from(nb::handle object) {
    const double value = in_python([&] { return PyFloat_AsDouble(object.ptr()); });
    if (value != -1 || PyErr_Occurred() == nullptr) return value;
    PyErr_Clear();
    return std::nullopt;
  }
  static nb::object to(double value) { return nb::float_(value); }
};

// A copy, or nothing if the type is wrong.
template <class T>
std::optional<T> take(nb::handle object) {
  nb::detail::make_caster<std::conditional_t<std::is_same_v<T, std::size_t>, Count, T>> caster;
  // `manual` keeps a class from being made of other types, which would not outlive this call.
  constexpr std::uint32_t kFlags = nb::detail::cast_flags::convert | nb::detail::cast_flags::manual;
  if (!caster.from_python(object, nb::detail::flags_for_local_caster<T>(kFlags), nullptr))
    return std::nullopt;
  return T(caster.operator typename decltype(caster)::template Cast<T&>());
}

// nanobind spells a type only in a signature, so `taker` is a function that takes the wanted one.
[[noreturn]] void refuse_type(nb::handle object, const std::string& role, nb::handle taker);

// `role` says in the error where the object stood.
template <class T>
T require(nb::handle object, const std::string& role) {
  std::optional<T> value = take<T>(object);
  if (!value) refuse_type(object, role, nb::cpp_function([](const T& /*wanted*/) {}));
  return std::move(*value);
}

// nanobind's interface to a Convert.
template <class T>
struct Caster {
  using Value = T;
  using Reference = decltype(*std::declval<typename Convert<T>::Holder&>());
  template <class>
  using Cast = Reference;

  static constexpr auto Name = Convert<T>::kName;  // NOLINT(readability-identifier-naming)

  // It may not throw, so a refusal waits until every argument has the right type.
  bool from_python(nb::handle source, std::uint32_t /*flags*/,
                   nb::detail::cleanup_list* /*cleanup*/) noexcept {
    try {
      holder = Convert<T>::from(source);
    } catch (...) {
      refusal = std::current_exception();
      if (!refusal) sleep_until_exit();
    }
    return holder || refusal;
  }
  template <class>
  static constexpr bool can_cast() noexcept {
    return true;
  }
  explicit operator Reference() {
    if (refusal) std::rethrow_exception(refusal);
    return *holder;
  }

  template <class Source>
  static nb::handle from_cpp(Source&& value, nb::rv_policy /*policy*/,
                             nb::detail::cleanup_list* /*cleanup*/) noexcept {
    try {
      return Convert<T>::to(std::forward<Source>(value)).release();
    } catch (...) {
      set_python_error();
      return {};
    }
  }

  typename Convert<T>::Holder holder;
  std::exception_ptr refusal;
};

}  // namespace postern::python

template <postern::python::Converted T>
  requires(!std::is_enum_v<T>)
struct nanobind::detail::type_caster<T> : postern::python::Caster<T> {};

// nanobind has partial specialisations for numbers and enumerations, which only a full one
// outranks.
#define POSTERN_OWN_CASTER(Type) \
  template <>                    \
  struct nanobind::detail::type_caster<Type> : postern::python::Caster<Type> {}

POSTERN_OWN_CASTER(double);
