// Integers, widths, bytes, paths and the library's enumerations.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>
#include <string_view>

#include "convert.hpp"
#include "postern/postern.hpp"

namespace postern::python {

template <class T>
struct ByValue {
  using Holder = std::optional<T>;
};

template <>
struct Convert<Integer> : ByValue<Integer> {
  static constexpr auto kName = const_name("int");
  static Holder from(nb::handle object);
  static nb::object to(const Integer& value);
};

template <>
struct Convert<Count> : ByValue<Count> {
  static constexpr auto kName = const_name("int");
  static Holder from(nb::handle object);
};

template <>
struct Convert<Stddev> : ByValue<Stddev> {
  static constexpr auto kName = const_name("float");
  static Holder from(nb::handle object);
  static nb::object to(Stddev stddev) { return nb::float_(stddev.value()); }
};

// Bytes that keep their object alive, and of one size.
struct Buffer : Bytes {
  std::shared_ptr<void> owner;
};

template <>
struct Convert<Buffer> : ByValue<Buffer> {
  static constexpr auto kName = io_name("bytes | bytearray | memoryview | str", "bytes");
  static Holder from(nb::handle object);
  static nb::object to(Bytes bytes) { return nb::bytes(bytes.span().data(), bytes.span().size()); }
};

template <>
struct Convert<Bytes> : Convert<Buffer> {};

template <>
struct Convert<ByteVector> : Convert<Buffer> {
  using Holder = std::optional<ByteVector>;
  static Holder from(nb::handle object) {
    const std::optional<Buffer> bytes = Convert<Buffer>::from(object);
    return bytes ? Holder(std::in_place, bytes->span().begin(), bytes->span().end()) : Holder();
  }
};

template <std::size_t Size>
struct Convert<std::array<std::byte, Size>> : ByValue<std::array<std::byte, Size>> {
  static constexpr auto kName = const_name("bytes");
  static std::optional<std::array<std::byte, Size>> from(nb::handle object) {
    if (!nb::isinstance<nb::bytes>(object)) return std::nullopt;
    const auto bytes = nb::borrow<nb::bytes>(object);
    if (bytes.size() != Size)
      throw ParameterError(std::to_string(bytes.size()) + " bytes do not suit here; give " +
                           std::to_string(Size));
    std::array<std::byte, Size> copy;
    std::copy_n(static_cast<const std::byte*>(bytes.data()), Size, copy.begin());
    return copy;
  }
  static nb::object to(Bytes bytes) { return Convert<Bytes>::to(bytes); }
};

using Path = std::filesystem::path;

template <>
struct Convert<Path> : ByValue<Path> {
  static constexpr auto kName = const_name("str | os.PathLike[str]");
  static Holder from(nb::handle object);
};

// Throws ParameterError if it is text, but none of the names.
std::optional<std::size_t> position_among(nb::handle object, std::span<const char* const> names);

template <auto First, class Enum = decltype(First)>
struct Choice : ByValue<Enum> {
  static constexpr auto kFirst = static_cast<std::size_t>(First);

  static std::optional<Enum> from(nb::handle object) {
    const auto position = position_among(object, Convert<Enum>::kNames);
    return position ? std::optional(static_cast<Enum>(kFirst + *position)) : std::nullopt;
  }
  static nb::object to(Enum value) {
    return nb::str(Convert<Enum>::kNames.at(static_cast<std::size_t>(value) - kFirst));
  }
};

// A built-in scheme's name, or a class that derives from CpaScheme.
template <>
struct Convert<EncryptionScheme> : ByValue<EncryptionScheme> {
  static constexpr auto kName = const_name("str | type[postern._scheme.CpaScheme]");
  static Holder from(nb::handle object);
  static nb::object to(EncryptionScheme scheme);
};

}  // namespace postern::python

// The enumerators from `first` on, in their order, are these texts. The command spells them alike.
#define POSTERN_CHOICE(first, ...)                                                     \
  template <>                                                                          \
  struct postern::python::Convert<decltype(postern::first)> : Choice<postern::first> { \
    static constexpr std::array kNames = {__VA_ARGS__};                                \
    static constexpr auto kName = const_name("typing.Literal[" #__VA_ARGS__ "]");      \
  };                                                                                   \
  POSTERN_OWN_CASTER(decltype(postern::first))

POSTERN_CHOICE(Aead::chacha20_poly1305, "chacha20-poly1305", "aes-256-gcm");
POSTERN_CHOICE(Construction::computational, "computational", "statistical");
POSTERN_CHOICE(FiatShamir::Family::glp, "glp", "bliss", "ring-tesla");
POSTERN_CHOICE(FileForm::binary, "binary", "text", "json");
POSTERN_CHOICE(Formula::Kind::attribute, "attribute", "negation", "conjunction", "disjunction",
               "threshold");
POSTERN_CHOICE(GadgetMethod::klein, "klein", "genise-micciancio");
POSTERN_CHOICE(GaussianMethod::constant_time, "constant-time", "cdt", "knuth-yao", "bernoulli",
               "ziggurat");
POSTERN_CHOICE(KeySource::receiver, "receiver", "authority", "store");
POSTERN_CHOICE(Label::Kind::none, "none", "identity", "attributes", "policy", "fields");
POSTERN_CHOICE(LweSecret::gaussian, "gaussian", "ternary", "binary");
POSTERN_CHOICE(MessageCode::plain, "plain", "hadamard");
POSTERN_CHOICE(PerturbationMethod::slots, "slots", "sample-pz", "cholesky");
POSTERN_CHOICE(Precision::standard, "standard", "high");
POSTERN_CHOICE(SisNorm::euclidean, "euclidean", "infinity");
POSTERN_CHOICE(TrapdoorFamily::gadget, "gadget", "ntru");

POSTERN_OWN_CASTER(postern::EncryptionScheme);
