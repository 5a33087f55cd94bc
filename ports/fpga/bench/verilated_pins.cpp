#include <Vsign.h>
#include <Vverify.h>

#include "pins.hpp"

namespace fpga {
namespace {

template <class Top>
class VerilatedPins final : public Pins {
 public:
  explicit VerilatedPins(int seed) : top_(&seeded(context_, seed)) {}
  // A model's scopes leave whichever context is the thread's.
  ~VerilatedPins() override { Verilated::threadContextp(&context_); }

  void tick(bool reset, Beat in, bool out_ready) override {
    top_.clk = 0;
    top_.reset = reset;
    top_.in_valid = in.valid;
    top_.in_end = in.end;
    top_.in_data = in.data;
    top_.out_ready = out_ready;
    top_.eval();
    top_.clk = 1;
    top_.eval();
  }
  bool in_ready() const override { return top_.in_ready != 0; }
  Beat out() const override { return {top_.out_valid != 0, top_.out_end != 0, top_.out_data}; }

 private:
  static VerilatedContext& seeded(VerilatedContext& context, int seed) {
    context.threads(1);
    context.randReset(seed == 0 ? 1 : 2);
    context.randSeed(seed);
    return context;
  }

  VerilatedContext context_;
  Top top_;
};

}  // namespace

std::unique_ptr<Pins> power_up(Role role, int seed) {
  if (role == Role::sign) return std::make_unique<VerilatedPins<Vsign>>(seed);
  return std::make_unique<VerilatedPins<Vverify>>(seed);
}

}  // namespace fpga
