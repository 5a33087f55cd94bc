// What the host sends to monitor.cpp, through the emulator's standard input.
#pragma once

#include <array>
#include <cstdint>

namespace postern::m4 {

struct Request {
  enum Kind : std::uint32_t { kWrite, kRead, kCall } kind;  // NOLINT(performance-enum-size)
  std::uint32_t address;
  std::uint32_t size;  // Of the bytes that follow a write, or answer a read.
  std::array<std::uint32_t, 8> arguments;
};

// Of a call.
struct Reply {
  std::int32_t result;
  std::uint32_t ticks;  // Of the board's 25 MHz timer.
};

}  // namespace postern::m4
