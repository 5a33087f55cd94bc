// Policies as circuits of NAND and NOT gates, evaluated as Boneh, Gentry, Gorbunov, Halevi,
// Nikolaenko, Segev, Vaikuntanathan and Vinayagamurthy do. A wire with the bit x has a public block
// B, and in a ciphertext the block c = w (B + x G) + noise. Gates act on both:
//
//     NOT     B = -G - B_1       c = -c_1
//     NAND    B = -G - B_2 D     c = -c_2 D - x_2 c_1      where D = G^-1(-B_1)
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "postern/pke/policy.hpp"
#include "postern/trapdoor/gadget.hpp"

namespace postern {

/// What grows along a wire.
struct WireWidths {
  double noise;      ///< The width of the noise in c.
  double proof_cap;  ///< A cap on the short R with B = A R - x G, which a key must hide.
};

/// The gates on widths, for Circuit::evaluate.
class WidthGates {
 public:
  WidthGates(const Gadget& gadget, std::size_t rank, WireWidths inputs);

  WireWidths input(std::size_t /*index*/) const { return inputs_; }
  static WireWidths negate(WireWidths wire) { return wire; }
  /// Only the right operand is multiplied, by the digits of the left one's block.
  WireWidths nand(WireWidths left, WireWidths right) const;

 private:
  WireWidths inputs_, growth_;
};

/// Gates whose inputs are the attributes, in the order of their names.
class Circuit {
 public:
  using Blocks = std::function<Matrix<>(std::size_t input)>;

  /// No gates, for a key that has no circuit.
  Circuit() = default;
  /// Each `and` and `or` becomes a chain that starts with its noisiest operand. Throws
  /// ParameterError, naming the first part of the policy whose output is not `tolerated`.
  Circuit(const Policy& policy, const WidthGates& widths,
          const std::function<bool(WireWidths)>& tolerated);

  /// Runs it on any kind of wire. `gates` has input(index), negate(wire) and nand(left, right).
  template <class Gates>
  auto evaluate(const Gates& gates) const {
    require_gates();
    std::vector<decltype(gates.input(0))> stack;
    for (const std::uint32_t gate : gates_) {
      if (gate >= kFirstInput) {
        stack.push_back(gates.input(gate - kFirstInput));
      } else if (gate == kNot) {
        stack.back() = gates.negate(stack.back());
      } else {
        stack.end()[-2] = gates.nand(stack.end()[-2], stack.back());
        stack.pop_back();
      }
    }
    return std::move(stack.front());
  }

  /// Its output bit.
  bool admits(const std::vector<bool>& held) const;
  /// Whether it was made from this policy, under any widths.
  bool computes(const Policy& policy) const;
  /// B + G for the output, from the B of each input.
  Matrix<> public_block(const Gadget& gadget, const Blocks& blocks) const;
  /// c for the output, from the B, the c and the bit of each input.
  Matrix<> ciphertext_block(const Gadget& gadget, const Blocks& blocks, const Blocks& sent,
                            const std::vector<bool>& held) const;

  /// @cond Internal
  // In postfix order: kNot, kNand, or kFirstInput plus an index. Files store these numbers.
  using Codes = std::vector<std::uint32_t>;
  static constexpr std::uint32_t kNot = 0, kNand = 1, kFirstInput = 2;
  // Throws ParameterError unless they are none, or make one output of that many inputs.
  Circuit(detail::Internal, Codes gates, std::size_t inputs);
  const Codes& gates(detail::Internal) const noexcept { return gates_; }
  /// @endcond

 private:
  void require_gates() const;

  Codes gates_;
};

}  // namespace postern
