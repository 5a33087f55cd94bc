#pragma once

#include <functional>
#include <memory>

#include "cycle_model.hpp"
#include "machine.hpp"

struct uc_struct;

namespace postern::m4 {

// The image on Unicorn, with the cycle model. The gaps between the slots are unmapped, so a step
// past a buffer's end is a fault, as is a call that does not end.
class Simulator final : public Machine {
 public:
  // What a call shows of itself. Watching is slow.
  struct Watcher {
    std::function<void(std::uint32_t address)> block, access;
  };

  explicit Simulator(Image loaded, Watcher watcher = {});

  void write(std::uint32_t address, std::span<const std::byte> bytes) override;
  void read(std::uint32_t address, std::span<std::byte> bytes) override;
  std::int32_t call(const std::string& function, const Arguments& arguments) override;

  // Of the last call.
  const Cost& cost() const { return cost_; }
  Data used_stack();

  // For a watcher, as a function begins.
  std::uint32_t argument(int index) const;
  std::uint32_t return_address() const;

 private:
  struct Block {
    std::uint32_t size = 0;
    BlockCost cost;
  };

  std::uint32_t register_value(int name) const;
  void enter(std::uint32_t address, std::uint32_t size);

  std::unique_ptr<uc_struct, void (*)(uc_struct*)> engine_;
  Watcher watcher_;
  std::uint32_t stack_begin_, stack_end_;
  std::vector<Block> blocks_;  // By half their address.
  const Block* last_ = nullptr;
  std::uint32_t last_end_ = 0;
  Cost cost_;
  std::string failure_;
};

}  // namespace postern::m4
