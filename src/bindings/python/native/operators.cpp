// The arithmetic of matrices. C++'s `*` is `@` between matrices, and `*` where one side scales.
#include <functional>

#include "bindings.hpp"

namespace postern::python {
namespace {

// For `__rmul__` and the like, whose own object stands on the right.
template <class Operation>
struct Reflected {
  auto operator()(const auto& self, const auto& other) const { return Operation()(other, self); }
};

// Each list of operands is in the order in which to try them, so a subclass precedes its base.
template <class Self>
class Operators {
 public:
  template <class Operation, class... Operands>
  Operators& def(const char* name) {
    (cls_.def(
         name, [](const Self& self, const Operands& other) { return Operation()(self, other); },
         nb::is_operator(), kWithoutGil),
     ...);
    return *this;
  }
  template <class... Operands>
  Operators& sums() {
    cls_.def("__neg__", [](const Self& self) { return -self; }, kWithoutGil);
    def<std::plus<>, Operands...>("__add__");
    return def<std::minus<>, Operands...>("__sub__");
  }
  template <class... Operands>
  Operators& scalings() {
    def<Reflected<std::multiplies<>>, Integer, Operands...>("__rmul__");
    return def<std::multiplies<>, Integer, Operands...>("__mul__");
  }
  template <class... Operands>
  Operators& products() {
    return def<std::multiplies<>, Operands...>("__matmul__");
  }
  void equality() { def_equality<Self>(cls_); }

 private:
  using Object = decltype(Convert<Self>::wrap(std::declval<Self>()));

  nb::class_<Object> cls_ = nb::borrow<nb::class_<Object>>(nb::type<Object>());
};

void bind_arithmetic() {
  Operators<Matrix<>>()
      .sums<Matrix<>, ShortMatrix>()
      .scalings<Poly<>>()
      .products<PreparedMatrix, Matrix<>, ShortMatrix, Gadget>()
      .equality();
  Operators<PreparedMatrix>().products<PreparedMatrix, Matrix<>, ShortMatrix, Gadget>();
  Operators<Poly<>>()
      .sums<Poly<>, Integer, Matrix<>, ShortMatrix>()
      .scalings<Poly<>>()
      .def<Reflected<std::plus<>>, Integer>("__radd__")
      .def<Reflected<std::minus<>>, Integer>("__rsub__");
  Operators<ShortMatrix>()
      .sums<ShortMatrix, Poly<>, Matrix<>>()
      .scalings<Poly<>>()
      .products<ShortMatrix, PreparedMatrix, Matrix<>, Gadget>()
      .equality();
  Operators<NttMatrix>().sums<NttMatrix>().scalings<>().products<NttMatrix, Gadget>().equality();
}

template <class Block>
void def_blocks(nb::module_& module) {
  using Parts = std::vector<Block>;
  module
      .def(
          "beside", [](const Parts& parts) { return beside(parts); }, "parts"_a, kWithoutGil,
          "[a | b | ...].")
      .def(
          "above", [](const Parts& parts) { return above(parts); }, "parts"_a, kWithoutGil,
          "[a; b; ...].")
      .def(
          "block_diagonal", [](const Parts& parts) { return block_diagonal(parts); }, "parts"_a,
          kWithoutGil, "The parts from the top left to the bottom right, with zeros elsewhere.")
      .def(
          "diagonal", [](const Block& entries) { return diagonal(entries); }, "entries"_a,
          kWithoutGil, "The square matrix whose diagonal holds one row or one column.");
}

template <class Left, class Right = Left>
void def_tensor(nb::module_& module) {
  module.def(
      "tensor", [](const Left& a, const Right& b) { return tensor(a, b); }, "a"_a, "b"_a,
      kWithoutGil, "The Kronecker product.");
}

}  // namespace

void bind_operators(nb::module_& module) {
  bind_arithmetic();
  def_blocks<Matrix<>>(module);
  def_blocks<ShortMatrix>(module);
  def_blocks<NttMatrix>(module);
  def_tensor<Matrix<>>(module);
  def_tensor<Matrix<>, ShortMatrix>(module);
  def_tensor<ShortMatrix, Matrix<>>(module);
  def_tensor<ShortMatrix>(module);
  def_tensor<NttMatrix>(module);
}

}  // namespace postern::python
