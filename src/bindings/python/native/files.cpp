// The files of C++ and of the command. postern/_files.py has the calls that read them.
#include "bindings.hpp"

namespace postern::python {
namespace {

template <class T>
nb::handle class_of() {
  if constexpr (Converted<T>) {
    return nb::type<decltype(Convert<T>::wrap(std::declval<T>()))>();
  } else {
    return nb::type<T>();
  }
}

template <class T>
std::shared_ptr<const T> kept(nb::handle object) {
  if constexpr (Converted<T>) {
    return Convert<T>::from(object);
  } else {
    std::optional<T> value = take<T>(object);
    return value ? std::make_shared<const T>(std::move(*value)) : nullptr;
  }
}

struct Kind {
  nb::handle (*python_class)();
  std::optional<Stored> (*stored)(nb::handle);
  bool (StoredObject::*is_announced)() const;
  nb::object (*decode)(const StoredObject&);
};

template <class T>
constexpr Kind kKind = {
    class_of<T>,
    [](nb::handle object) -> std::optional<Stored> {
      const std::shared_ptr<const T> value = kept<T>(object);
      if (!value) return std::nullopt;
      return Stored{[value](FileForm form) { return to_bytes(*value, form); },
                    [value](const Path& path, SaveOptions options) { save(path, *value, options); },
                    [value](Xof& xof) { xof.add(*value); }};
    },
    &StoredObject::is<T>,
    [](const StoredObject& stored) {
      return nb::cast([&] {
        const WithoutGil released;
        return stored.as<T>();
      }());
    }};

// A subclass precedes its base.
constexpr std::array kKinds = {kKind<Poly<>>,
                               kKind<PublicMatrix>,
                               kKind<Matrix<>>,
                               kKind<ShortMatrix>,
                               kKind<TrapdoorParams>,
                               kKind<Trapdoor>,
                               kKind<BlockPublicMatrix>,
                               kKind<BlockTrapdoor>,
                               kKind<SigningKey>,
                               kKind<VerifyingKey>,
                               kKind<Signature>,
                               kKind<FiatShamirSigningKey>,
                               kKind<FiatShamirVerifyingKey>,
                               kKind<FiatShamirSignature>,
                               kKind<EncryptionParams>,
                               kKind<EncryptionKey>,
                               kKind<DecryptionKey>,
                               kKind<MasterKey>,
                               kKind<Ciphertext>};

nb::object decode(const StoredObject& stored, nb::handle wanted) {
  for (const Kind& kind : kKinds)
    if (wanted.is_none() ? (stored.*kind.is_announced)() : wanted.is(kind.python_class()))
      return kind.decode(stored);
  if (!wanted.is_none())
    throw ParameterError("no file holds that type; give a class such as postern.SigningKey");
  throw FormatError("Python has no class for the " + stored.info().scheme + " " +
                    stored.info().kind + " that the data holds; use the program that wrote it");
}

template <class Secret, class Public>
void def_pair(nb::module_& module) {
  module.def(
      "save_pair",
      [](const Path& secret_path, const Secret& secret, const Path& public_path,
         const Public& published, FileForm form,
         bool replace) { save_pair(secret_path, secret, public_path, published, {form, replace}); },
      "secret_path"_a, "secret"_a, "public_path"_a, "public"_a, nb::kw_only(), "form"_a = "binary",
      "replace"_a = false, kWithoutGil, "Writes both files or neither.");
}

}  // namespace

std::optional<Stored> Convert<Stored>::from(nb::handle object) {
  for (const Kind& kind : kKinds)
    if (std::optional<Stored> stored = kind.stored(object)) return stored;
  return std::nullopt;
}

void bind_files(nb::module_& module) {
  module
      .def(
          "save",
          [](const Path& path, const Stored& value, FileForm form, bool replace) {
            value.save(path, {form, replace});
          },
          "path"_a, "value"_a, nb::kw_only(), "form"_a = "binary", "replace"_a = false, kWithoutGil,
          "Writes the whole file or none of it. Secrets get mode 0600.")
      .def(
          "to_bytes", [](const Stored& value, FileForm form) { return value.to_bytes(form); },
          "value"_a, nb::kw_only(), "form"_a = "binary", kWithoutGil,
          "The bytes that `save` would write.");
  def_pair<SigningKey, VerifyingKey>(module);
  def_pair<FiatShamirSigningKey, FiatShamirVerifyingKey>(module);
  def_pair<Trapdoor, PublicMatrix>(module);
  def_pair<BlockTrapdoor, BlockPublicMatrix>(module);
  def_pair<MasterKey, EncryptionKey>(module);
  def_pair<DecryptionKey, EncryptionKey>(module);
  nb::class_<StoredObject>(module, "_StoredObject")
      .def_static("from_file", StoredObject::from_file, kWithoutGil)
      .def_static(
          "from_bytes", [](Bytes data) { return StoredObject::from_bytes(data); }, kWithoutGil)
      .def("decode", decode, "kind"_a.none());
}

}  // namespace postern::python
