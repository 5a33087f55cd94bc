#include "simulator.hpp"

#include <unicorn/unicorn.h>

#include <algorithm>
#include <stdexcept>

#include "postern/support/error.hpp"

namespace postern::m4 {
namespace {

constexpr std::uint32_t kFlashBytes = 0x40000;
constexpr std::uint32_t kReturnAddress = kFlashBytes - 4;
constexpr std::uint32_t kRamBegin = 0x20000000;
constexpr unsigned char kPaint = 0xa5;
constexpr std::uint64_t kMostInstructions =
    60'000'000;  // Of a call: over 150 candidates for a key.

void require(uc_err error, std::string_view step) {
  if (error != UC_ERR_OK) throw std::runtime_error(detail::concat(step, ": ", uc_strerror(error)));
}

uc_engine* open_engine() {
  uc_engine* engine = nullptr;
  require(uc_open(UC_ARCH_ARM, static_cast<uc_mode>(UC_MODE_THUMB | UC_MODE_MCLASS), &engine),
          "starting Unicorn");
  return engine;
}

}  // namespace

Simulator::Simulator(Image loaded, Watcher watcher)
    : Machine(std::move(loaded)),
      engine_(open_engine(), [](uc_engine* engine) { uc_close(engine); }),
      watcher_(std::move(watcher)),
      stack_begin_(image().address_of("zeroed_end")),
      stack_end_(image().address_of("stack_top")),
      blocks_(kFlashBytes / 2) {
  uc_engine* const engine = engine_.get();
  constexpr auto kData = UC_PROT_READ | UC_PROT_WRITE;
  require(uc_ctl_set_cpu_model(engine, UC_CPU_ARM_CORTEX_M4), "choosing the Cortex-M4");
  require(uc_mem_map(engine, 0, kFlashBytes, UC_PROT_READ | UC_PROT_EXEC), "mapping flash");
  require(uc_mem_map(engine, kRamBegin, stack_end_ - kRamBegin, kData), "mapping RAM");
  for (std::size_t slot = 0; slot < kSlots; ++slot)
    require(uc_mem_map(engine, slot_end(slot) - kSlotBytes, kSlotBytes, kData), "mapping a slot");
  write(0, std::as_bytes(std::span(image().flash)));

  const auto add_hook = [&](int type, auto* function) {
    uc_hook hook = 0;
    require(uc_hook_add(engine, &hook, type, reinterpret_cast<void*>(function), this, 1, 0),
            "adding a hook");
  };
  add_hook(
      UC_HOOK_BLOCK,
      +[](uc_engine* running, std::uint64_t address, std::uint32_t size, Simulator* self) {
        try {  // No exception may pass through Unicorn.
          self->enter(static_cast<std::uint32_t>(address), size);
        } catch (const std::exception& error) {
          self->failure_ = error.what();
          uc_emu_stop(running);
        }
      });
  if (watcher_.access)
    add_hook(
        UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE,
        +[](uc_engine*, uc_mem_type, std::uint64_t address, int, std::int64_t, Simulator* self) {
          self->watcher_.access(static_cast<std::uint32_t>(address));
        });
}

void Simulator::enter(std::uint32_t address, std::uint32_t size) {
  if (address == kReturnAddress) return;
  if (last_ != nullptr && address != last_end_) cost_ += last_->cost.if_taken;
  Block& block = blocks_.at(address / 2);
  if (block.size != size) block = {size, price_block(get(address, size))};
  cost_ += block.cost.straight;
  last_ = &block;
  last_end_ = address + size;
  if (cost_.instructions > kMostInstructions) throw std::runtime_error("it does not end");
  if (watcher_.block) watcher_.block(address);
}

void Simulator::write(std::uint32_t address, std::span<const std::byte> bytes) {
  require(uc_mem_write(engine_.get(), address, bytes.data(), bytes.size()), "writing memory");
}

void Simulator::read(std::uint32_t address, std::span<std::byte> bytes) {
  require(uc_mem_read(engine_.get(), address, bytes.data(), bytes.size()), "reading memory");
}

std::int32_t Simulator::call(const std::string& function, const Arguments& arguments) {
  const auto set = [&](int name, std::uint32_t value) {
    require(uc_reg_write(engine_.get(), name, &value), "setting a register");
  };
  const Data paint(stack_end_ - stack_begin_, kPaint);
  write(stack_begin_, std::as_bytes(std::span(paint)));
  const auto on_stack = std::as_bytes(std::span(arguments).subspan(4));
  const auto stack = static_cast<std::uint32_t>(stack_end_ - on_stack.size());
  write(stack, on_stack);
  for (int i = 0; i <= 12; ++i) set(UC_ARM_REG_R0 + i, i < 4 ? arguments[i] : 0);
  set(UC_ARM_REG_SP, stack);
  set(UC_ARM_REG_LR, kReturnAddress | 1);

  cost_ = {};
  last_ = nullptr;
  failure_.clear();
  require(uc_emu_start(engine_.get(), image().address_of(function), kReturnAddress, 0, 0),
          function);
  if (!failure_.empty()) throw std::runtime_error(function + ": " + failure_);
  cost_ += last_->cost.if_taken;
  return static_cast<std::int32_t>(argument(0));
}

Data Simulator::used_stack() {
  Data stack = get(stack_begin_, stack_end_ - stack_begin_);
  stack.erase(stack.begin(), std::ranges::find_if(stack, [](auto byte) { return byte != kPaint; }));
  return stack;
}

std::uint32_t Simulator::argument(int index) const { return register_value(UC_ARM_REG_R0 + index); }

std::uint32_t Simulator::return_address() const { return register_value(UC_ARM_REG_LR) & ~1U; }

std::uint32_t Simulator::register_value(int name) const {
  std::uint32_t value = 0;
  require(uc_reg_read(engine_.get(), name, &value), "reading a register");
  return value;
}

}  // namespace postern::m4
