#include "cycle_model.hpp"

#include <capstone/capstone.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

namespace postern::m4 {
namespace {

struct Cycles {
  std::uint64_t estimate, ceiling;
};

class Instruction {
 public:
  explicit Instruction(const cs_insn& decoded)
      : id_(decoded.id), operands_(decoded.detail->arm.operands, decoded.detail->arm.op_count) {}

  bool is_load() const {
    return is({ARM_INS_LDR, ARM_INS_LDRB, ARM_INS_LDRH, ARM_INS_LDRSB, ARM_INS_LDRSH, ARM_INS_TBB,
               ARM_INS_TBH});
  }
  bool is_division() const { return is({ARM_INS_UDIV, ARM_INS_SDIV}); }
  bool has_fixed_target() const { return is({ARM_INS_B, ARM_INS_BL, ARM_INS_CBZ, ARM_INS_CBNZ}); }

  // `load` is the instruction before, if that was a load.
  Cycles cycles(const std::optional<Instruction>& load) const {
    if (is_load()) {
      const bool overlaps = load && !load->gives(address());
      return {overlaps ? 1U : 2U, address().base == ARM_REG_PC ? 3U : 2U};
    }
    if (is({ARM_INS_STR, ARM_INS_STRB, ARM_INS_STRH}))
      return {address().index != ARM_REG_INVALID && !load ? 2U : 1U, 2};
    if (is({ARM_INS_LDRD, ARM_INS_STRD})) return {3, 3};
    if (is({ARM_INS_PUSH, ARM_INS_POP})) return {1 + operands_.size(), 1 + operands_.size()};
    // The first operand of these is their address.
    if (is({ARM_INS_LDM, ARM_INS_LDMDB, ARM_INS_STM, ARM_INS_STMDB}))
      return {operands_.size(), operands_.size()};
    return is_division() ? Cycles{7, 12} : Cycles{1, 1};
  }

 private:
  bool is(std::initializer_list<unsigned> ids) const { return std::ranges::count(ids, id_) != 0; }
  const arm_op_mem& address() const {
    return std::ranges::find(operands_, ARM_OP_MEM, &cs_arm_op::type)->mem;
  }
  bool gives(const arm_op_mem& address) const {
    const auto loaded = static_cast<arm_reg>(operands_[0].reg);
    return loaded == address.base || loaded == address.index;
  }

  unsigned id_;
  std::span<const cs_arm_op> operands_;
};

class Listing {
 public:
  explicit Listing(std::span<const unsigned char> code) {
    if (cs_open(CS_ARCH_ARM, static_cast<cs_mode>(CS_MODE_THUMB | CS_MODE_MCLASS), &handle_) !=
        CS_ERR_OK)
      throw std::runtime_error("Capstone cannot decode Thumb");
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    count_ = cs_disasm(handle_, code.data(), code.size(), 0, 0, &first_);
  }
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;
  ~Listing() {
    cs_free(first_, count_);
    cs_close(&handle_);
  }

  std::span<const cs_insn> instructions() const { return {first_, count_}; }

 private:
  csh handle_ = 0;
  cs_insn* first_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace

BlockCost price_block(std::span<const unsigned char> code) {
  const Listing listing(code);
  BlockCost cost;
  std::size_t decoded_bytes = 0;
  std::optional<Instruction> load;
  for (const cs_insn& decoded : listing.instructions()) {
    if (decoded.mnemonic[0] == 'v')
      throw std::runtime_error("the cycle model has no floating point");
    const Instruction instruction(decoded);
    const auto [estimate, ceiling] = instruction.cycles(load);
    cost.straight += {1, estimate, ceiling, instruction.is_division() ? 1U : 0U};
    cost.if_taken = {0, instruction.has_fixed_target() ? 1U : 2U, 3, 0};
    load = instruction.is_load() ? std::optional(instruction) : std::nullopt;
    decoded_bytes += decoded.size;
  }
  if (decoded_bytes != code.size())
    throw std::runtime_error("the cycle model met an unknown instruction");
  return cost;
}

}  // namespace postern::m4
