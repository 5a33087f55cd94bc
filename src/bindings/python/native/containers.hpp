// Optionals, lists, pairs, dictionaries, variants and functions. Unlike nanobind's own conversions,
// these pass on an item's refusal.
#pragma once

#include <functional>
#include <map>
#include <variant>
#include <vector>

#include "values.hpp"

template <class T>
struct nanobind::detail::has_arg_defaults<std::optional<T>> : std::true_type {};

namespace postern::python {

template <class T>
struct Convert<std::optional<T>> : ByValue<std::optional<T>> {
  using Holder = std::optional<std::optional<T>>;
  // For an argument, nanobind adds the None itself.
  static constexpr auto kName = kNameOf<T> + io_name("", " | None");
  static Holder from(nb::handle object) {
    if (object.is_none()) return Holder(std::in_place);
    std::optional<T> value = take<T>(object);
    return value ? Holder(std::in_place, std::move(value)) : Holder();
  }
  static nb::object to(std::optional<T> value) {
    return value ? nb::cast(std::move(*value)) : nb::none();
  }
};

template <class T>
struct Convert<std::vector<T>> : ByValue<std::vector<T>> {
  static constexpr auto kName =
      io_name("collections.abc.Sequence", "list") + const_name("[") + kNameOf<T> + const_name("]");
  static std::optional<std::vector<T>> from(nb::handle object) {
    // A matrix can be indexed, but has no length.
    if (nb::isinstance<nb::str>(object) || nb::isinstance<nb::bytes>(object) ||
        PySequence_Check(object.ptr()) == 0 || !has_attribute(object, "__len__"))
      return std::nullopt;
    std::vector<T> items;
    for (const nb::handle item : nb::tuple(object)) {
      std::optional<T> value = take<T>(item);
      if (!value) return std::nullopt;
      items.push_back(std::move(*value));
    }
    return items;
  }
  static nb::object to(std::vector<T> items) {
    nb::list list;
    for (auto&& item : items) list.append(T(std::move(item)));
    return list;
  }
};

// Only a tuple, since NumPy's users mean two rows by a[[0, 2]].
template <class First, class Second>
struct Convert<std::pair<First, Second>> : ByValue<std::pair<First, Second>> {
  static constexpr auto kName =
      const_name("tuple[") + nb::detail::concat(kNameOf<First>, kNameOf<Second>) + const_name("]");
  static std::optional<std::pair<First, Second>> from(nb::handle object) {
    if (!nb::isinstance<nb::tuple>(object) || nb::len(object) != 2) return std::nullopt;
    std::optional<First> first = take<First>(nb::object(object[0]));
    std::optional<Second> second = take<Second>(nb::object(object[1]));
    if (!first || !second) return std::nullopt;
    return std::pair(std::move(*first), std::move(*second));
  }
  static nb::object to(std::pair<First, Second> pair) {
    return nb::make_tuple(std::move(pair.first), std::move(pair.second));
  }
};

template <>
struct Convert<OptionValues> : ByValue<OptionValues> {
  static constexpr auto kName = io_name("collections.abc.Mapping[str, int]", "dict[str, int]");
  static Holder from(nb::handle object) {
    if (!has_attribute(object, "keys")) return std::nullopt;
    OptionValues options;
    for (const auto [name, value] :
         nb::borrow<nb::dict>(call_python(nb::builtins()["dict"], object)))
      options[require<std::string>(name, "the name of an option")] =
          require<std::size_t>(value, "the value of an option");
    return options;
  }
  static nb::object to(const OptionValues& options) {
    nb::dict dict;
    for (const auto& [name, value] : options) dict[name.c_str()] = value;
    return dict;
  }
};

template <>
struct Convert<std::monostate> : ByValue<std::monostate> {
  static constexpr auto kName = const_name("None");
  static Holder from(nb::handle object) {
    return object.is_none() ? Holder(std::in_place) : Holder();
  }
  static nb::object to(std::monostate /*nothing*/) { return nb::none(); }
};

// The first type that takes the object.
template <class... Types>
struct Convert<std::variant<Types...>> : ByValue<std::variant<Types...>> {
  using Variant = std::variant<Types...>;
  static constexpr auto kName = nb::detail::union_name(kNameOf<Types>...);
  static std::optional<Variant> from(nb::handle object) {
    std::optional<Variant> found;
    const auto keep = [&]<class T>(std::optional<T> value) {
      if (value) found.emplace(std::in_place_type<T>, std::move(*value));
      return value.has_value();
    };
    (keep(take<Types>(object)) || ...);
    return found;
  }
  static nb::object to(const Variant& variant) {
    return std::visit([](const auto& value) { return nb::cast(value); }, variant);
  }
};

// It may be called from any thread, but only until the call that got it returns.
template <class Result, class... Arguments>
struct Convert<std::function<Result(Arguments...)>> : ByValue<std::function<Result(Arguments...)>> {
  static constexpr auto kName = const_name("collections.abc.Callable[[") +
                                nb::detail::concat(kNameOf<Arguments>...) + const_name("], ") +
                                kNameOf<Result> + const_name("]");
  static std::optional<std::function<Result(Arguments...)>> from(nb::handle function) {
    if (PyCallable_Check(function.ptr()) == 0) return std::nullopt;
    return [function](Arguments... arguments) {
      std::optional<Result> result;
      with_gil([&] {
        result = require<Result>(call_python(nb::borrow(function), arguments...),
                                 "the function's result");
      });
      return std::move(result).value();
    };
  }
};

}  // namespace postern::python
