#include "images.hpp"
#include "qemu.hpp"
#include "simulator.hpp"

namespace postern::m4 {
namespace {

using testing::FieldsAre;

TEST(CycleModel, PricesByTheTable) {
  const struct {
    const char* text;
    std::vector<std::uint16_t> code;
    std::uint64_t estimate, ceiling;
  } cases[] = {
      {"adds r0, r1, r2", {0x1888}, 1, 1},
      {"ldr r0, [r1]; ldr r2, [r1]", {0x6808, 0x680a}, 3, 4},
      {"ldr r0, [r1]; ldr r2, [r0]", {0x6808, 0x6802}, 4, 4},
      {"ldr r0, [r1]; ldrsh r2, [r1, r0]", {0x6808, 0x5e0a}, 4, 4},
      {"ldr r0, [pc]", {0x4800}, 2, 3},
      {"str r0, [r1]; strb r0, [r1, r2]", {0x6008, 0x5488}, 3, 4},
      {"ldr r0, [r1]; strh r0, [r1, r2]", {0x6808, 0x5288}, 3, 4},
      {"ldrd r0, r1, [r2]", {0xe9d2, 0x0100}, 3, 3},
      {"push {r4, r5, lr}", {0xb530}, 4, 4},
      {"ldmia r0!, {r1, r2, r3}", {0xc80e}, 4, 4},
      {"ldr r4, [sp], #4", {0xf85d, 0x4b04}, 2, 2},
      {"udiv r0, r1, r2", {0xfbb1, 0xf0f2}, 7, 12},
  };
  for (const auto& [text, code, estimate, ceiling] : cases) {
    const Cost cost = price_block(data_of(std::as_bytes(std::span(code)))).straight;
    EXPECT_THAT(cost,
                FieldsAre(testing::_, estimate, ceiling, text == std::string("udiv r0, r1, r2")))
        << text;
  }
  EXPECT_THAT(price_block(Data{0xfe, 0xd1}).if_taken, FieldsAre(0, 1, 3, 0));  // bne .
  EXPECT_THAT(price_block(Data{0x70, 0x47}).if_taken, FieldsAre(0, 2, 3, 0));  // bx lr
}

TEST(CycleModel, CountsTheInstructionsThatQemuDoes) {
  Simulator core(image());
  Qemu board(image());
  Device simulated(core, "bliss-1", "count");
  Device emulated(board, "bliss-1", "count");
  const auto expect_equal_counts = [&] {
    // A tick is 40 instructions, and the monitor's call takes a few.
    EXPECT_NEAR(static_cast<double>(core.cost().instructions),
                static_cast<double>(board.instructions()), 60);
  };
  const Data sk = simulated.crypto_sign_keypair().value().sk;
  EXPECT_EQ(emulated.crypto_sign_keypair().value().sk, sk);
  expect_equal_counts();
  EXPECT_EQ(simulated.crypto_sign({}, sk).value(), emulated.crypto_sign({}, sk).value());
  expect_equal_counts();
}

}  // namespace
}  // namespace postern::m4
