// The library's plain structs, as the dataclasses of postern/_records.py.
#pragma once

#include <tuple>

#include "containers.hpp"
#include "matrix_objects.hpp"

namespace postern::python {

// The next name of "a, b, c", which then loses it.
inline std::string next_field(std::string_view& names) {
  const std::size_t end = std::min(names.find(','), names.size());
  const std::string name(names.substr(0, end));
  names.remove_prefix(std::min(end + 2, names.size()));
  return name;
}

template <class T>
struct Record : ByValue<T> {
  static std::optional<T> from(nb::handle object) {
    if (!nb::isinstance(object, package_member("_records", Convert<T>::kClass)))
      return std::nullopt;
    std::string_view names = Convert<T>::kFields;
    const auto field = [&]<class Field>(std::type_identity<Field> /*type*/) {
      const std::string name = next_field(names);
      return require<Field>(object.attr(name.c_str()), Convert<T>::kClass + ("." + name));
    };
    return [&]<class... Fields>(std::tuple<const Fields&...>* /*types*/) {
      return T{field(std::type_identity<Fields>())...};  // Braces evaluate in order.
    }(static_cast<decltype(Convert<T>::fields(std::declval<T>()))*>(nullptr));
  }
  static nb::object to(const T& record) {
    std::string_view names = Convert<T>::kFields;
    nb::dict fields;
    const auto add_all = [&](const auto&... values) {
      const auto add = [&](const nb::object& value) { fields[next_field(names).c_str()] = value; };
      (add(nb::cast(values)), ...);
    };
    std::apply(add_all, Convert<T>::fields(record));
    return call_python(package_member("_records", Convert<T>::kClass), **fields);
  }
};

// It lists all the fields in their order, so a struct that gains one no longer compiles here.
#define POSTERN_RECORD(Type, ...) POSTERN_NAMED_RECORD(Type, #Type, __VA_ARGS__)
#define POSTERN_NAMED_RECORD(Type, name, ...)                           \
  template <>                                                           \
  struct Convert<Type> : Record<Type> {                                 \
    static constexpr auto kName = const_name("postern._records." name); \
    static constexpr const char* kClass = name;                         \
    static constexpr const char* kFields = #__VA_ARGS__;                \
    static auto fields(const Type& record) {                            \
      const auto& [__VA_ARGS__] = record;                               \
      return std::tie(__VA_ARGS__);                                     \
    }                                                                   \
  }

POSTERN_RECORD(CpaCiphertext, row, carrier);
POSTERN_RECORD(Formula, kind, text, attribute, operands, needed);
POSTERN_RECORD(KeyMaterial, label, x, circuit, trapdoor);
POSTERN_RECORD(LweEstimate, usvp, dual, caveats);
POSTERN_RECORD(LweProblem, dimension, modulus, stddev, samples, secret);
POSTERN_RECORD(NamedSet, name, options, trapdoor);
POSTERN_RECORD(SchemeFacts, name, keys, key_label, ciphertext_label, options, tags, delegates,
               hashed_targets, most_parts, ring, sets, trapdoor, code, carrier_bits);
POSTERN_RECORD(SchemeOption, name, usual, least, most, meaning);
POSTERN_RECORD(SchemeTrial, keys, ciphertext);
POSTERN_RECORD(SecurityEstimate, key_recovery_bits, forgery_bits, lwe, caveats, sis,
               direct_forgery_bits);
POSTERN_RECORD(SetupResult, y, x);
POSTERN_RECORD(SisProblem, dimension, modulus, cols, bound, norm);
POSTERN_RECORD(SizeEstimate, public_key_bytes, secret_key_bytes, signature_bytes,
               max_signature_bytes);
POSTERN_RECORD(WireWidths, noise, proof_cap);

// Python has only the checked forms of these two.
template <>
struct Convert<RingSpec> : ByValue<RingSpec> {
  static constexpr auto kName = kNameOf<Ring>;
  static Holder from(nb::handle object) {
    const std::optional<Ring> ring = take<Ring>(object);
    return ring ? Holder({.degree = ring->degree(), .moduli = ring->moduli()}) : std::nullopt;
  }
  static nb::object to(const RingSpec& spec) { return nb::cast(Ring(spec)); }
};

template <>
struct Convert<TrapdoorSpec> : ByValue<TrapdoorSpec> {
  static constexpr auto kName = kNameOf<TrapdoorParams>;
  static Holder from(nb::handle object);
  static nb::object to(const TrapdoorSpec& spec) { return nb::cast(TrapdoorParams(spec)); }
};

}  // namespace postern::python
