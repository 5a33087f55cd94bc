// Every conversion, which each file must see before it uses the type, and the parts of the module.
#pragma once

#include "containers.hpp"
#include "held.hpp"
#include "matrix_objects.hpp"
#include "records.hpp"

namespace postern::python {

using namespace nb::literals;

// Anything that can be saved.
struct Stored {
  std::function<ByteVector(FileForm)> to_bytes;
  std::function<void(const Path&, SaveOptions)> save;
  std::function<void(Xof&)> add_to;
};

template <>
struct Convert<Stored> : ByValue<Stored> {
  static constexpr auto kName = const_name("postern._files.Storable");
  static Holder from(nb::handle object);
};

// The fields of a hash, as one function that adds them. It does not need the GIL.
std::function<void(Xof&)> fields_of(const nb::args& fields);

// Text stands for a label of the kind that the scheme takes there, as it does in the command.
using LabelOrText = std::variant<Label, std::string>;
Label label_of(const std::optional<LabelOrText>& label, Label::Kind kind, std::size_t depth = 0);

// One modulus, or a list of them.
using Moduli = std::variant<Integer, std::vector<Integer>>;

inline std::vector<Integer> list_of(const Moduli& moduli) {
  return moduli.index() == 0 ? std::vector{std::get<0>(moduli)} : std::get<1>(moduli);
}

template <class T, class Class>
void def_equality(Class& cls) {
  cls.def(
      "__eq__", [](const T& a, const T& b) { return a == b; }, nb::is_operator(), kWithoutGil,
      nb::sig("def __eq__(self, other: object, /) -> bool"));
}

void bind_randomness(nb::module_& module);
void bind_rings(nb::module_& module);
void bind_matrices(nb::module_& module);
void bind_operators(nb::module_& module);
void bind_samplers(nb::module_& module);
void bind_gadgets(nb::module_& module);
void bind_parameters(nb::module_& module);
void bind_trapdoors(nb::module_& module);
void bind_signatures(nb::module_& module);
void bind_labels(nb::module_& module);
void bind_encryption(nb::module_& module);
void bind_kit(nb::module_& module);
void bind_schemes(nb::module_& module);
void bind_sweeps(nb::module_& module);
void bind_files(nb::module_& module);

}  // namespace postern::python
