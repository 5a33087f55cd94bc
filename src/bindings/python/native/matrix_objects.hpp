// Matrices as Python objects. A call takes a snapshot of each, and an assignment copies a matrix of
// which there is one, so no thread changes what another reads.
#pragma once

#include "values.hpp"

namespace postern::python {

using NttMatrix = Matrix<Form::ntt>;

template <class T>
struct Entries {
  std::shared_ptr<T> entries;

  // In: this thread has the GIL, without which no snapshot is taken.
  T& edit() {
    if (entries.use_count() > 1) entries = std::make_shared<T>(*entries);
    return *entries;
  }
};

using ShortObject = Entries<ShortMatrix>;
using NttObject = Entries<NttMatrix>;

// It has either entries or a prepared matrix.
struct MatrixObject : Entries<Matrix<>> {
  std::optional<PreparedMatrix> prepared{};
};
struct PolyObject : MatrixObject {};
struct PreparedObject : MatrixObject {};
struct PublicObject : PreparedObject {
  PublicMatrix matrix;
};

template <class T, class Object>
struct MatrixConvert {
  using Holder = std::shared_ptr<const T>;
  static constexpr auto kName = const_name<Object>();

  static Object* find(nb::handle object) {
    Object* found = nullptr;
    return nb::try_cast(object, found, false) ? found : nullptr;
  }
  static Holder from(nb::handle object) {
    const Object* found = find(object);
    return found == nullptr ? nullptr : Convert<T>::snapshot(*found);
  }
  static nb::object to(T matrix) { return nb::cast(Convert<T>::wrap(std::move(matrix))); }

  static Holder snapshot(const Object& object) { return object.entries; }
  static Object wrap(T matrix) { return {{std::make_shared<T>(std::move(matrix))}}; }
};

template <>
struct Convert<ShortMatrix> : MatrixConvert<ShortMatrix, ShortObject> {};
template <>
struct Convert<Matrix<Form::ntt>> : MatrixConvert<Matrix<Form::ntt>, NttObject> {};

template <>
struct Convert<Matrix<>> : MatrixConvert<Matrix<>, MatrixObject> {
  static Holder snapshot(const MatrixObject& object) {
    return object.prepared ? std::make_shared<Matrix<>>(object.prepared->matrix()) : object.entries;
  }
};

template <>
struct Convert<Poly<>> : MatrixConvert<Poly<>, PolyObject> {
  static Holder snapshot(const PolyObject& object) {
    return std::make_shared<Poly<>>(*object.entries);
  }
  static PolyObject wrap(Poly<> poly) {
    return {Convert<Matrix<>>::wrap(std::move(poly).matrix())};
  }
};

template <>
struct Convert<PreparedMatrix> : MatrixConvert<PreparedMatrix, PreparedObject> {
  static Holder snapshot(const PreparedObject& object) {
    return std::make_shared<PreparedMatrix>(object.prepared.value());
  }
  static PreparedObject wrap(const PreparedMatrix& matrix) { return {{{}, matrix}}; }
};

template <>
struct Convert<PublicMatrix> : MatrixConvert<PublicMatrix, PublicObject> {
  static Holder snapshot(const PublicObject& object) {
    return std::make_shared<PublicMatrix>(object.matrix);
  }
  static PublicObject wrap(const PublicMatrix& matrix) {
    return {Convert<PreparedMatrix>::wrap(matrix), matrix};
  }
};

template <>
struct Convert<Target> {
  struct Kept : Target {
    std::shared_ptr<const Matrix<>> matrix{};
  };
  using Holder = std::optional<Kept>;
  static constexpr auto kName = nb::detail::union_name(kNameOf<Matrix<>>, kNameOf<UniformTarget>);
  static Holder from(nb::handle object) {
    if (const auto matrix = Convert<Matrix<>>::from(object)) return Kept{Target(*matrix), matrix};
    const UniformTarget* uniform = nullptr;
    if (nb::try_cast(object, uniform, false) && uniform != nullptr) return Kept{Target(*uniform)};
    return std::nullopt;
  }
};

}  // namespace postern::python
