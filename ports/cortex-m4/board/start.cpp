// What runs before and after the program, and its calls to the host.
#include <array>
#include <cstdint>
#include <cstring>

#include "semihosting.h"

extern "C" char stack_top[], zeroed_begin[], zeroed_end[];

namespace {

enum Operation : std::uint8_t { kOpen = 1, kWrite = 5, kRead = 6, kExit = 0x20 };

std::uint32_t call_host(Operation operation, std::array<std::uint32_t, 3> arguments) {
  register std::uint32_t result asm("r0") = operation;
  register const void* block asm("r1") = arguments.data();
  asm volatile("bkpt 0xab" : "+r"(result) : "r"(block) : "memory");
  return result;
}

// The host may move only some of the bytes, and answers with the count that is left.
bool transfer(Operation operation, int handle, const void* data, std::uint32_t size) {
  const std::uint32_t end = reinterpret_cast<std::uintptr_t>(data) + size;
  while (size != 0) {
    const std::uint32_t left =
        call_host(operation, {static_cast<std::uint32_t>(handle), end - size, size});
    if (left >= size) return false;
    size = left;
  }
  return true;
}

[[noreturn]] void leave(int status) {
  constexpr std::uint32_t kApplicationExit = 0x20026;
  for (;;) call_host(kExit, {kApplicationExit, static_cast<std::uint32_t>(status)});
}

[[noreturn]] void fault() { leave(99); }

}  // namespace

extern "C" [[noreturn]] void reset() {
  std::memset(zeroed_begin, 0, zeroed_end - zeroed_begin);
  leave(program());
}

// Every fault that has no handler of its own becomes a hard fault.
[[gnu::used, gnu::section(".vectors")]] constexpr struct {
  const void* stack;
  void (*reset)(), (*non_maskable)(), (*hard_fault)();
} kVectors{stack_top, reset, fault, fault};

int host_open(const char* path, std::size_t path_length, int for_writing) {
  constexpr std::uint32_t kReadBytes = 1;
  constexpr std::uint32_t kWriteBytes = 5;
  return static_cast<int>(
      call_host(kOpen, {reinterpret_cast<std::uintptr_t>(path),
                        for_writing != 0 ? kWriteBytes : kReadBytes, path_length}));
}

int host_read(int handle, void* data, std::size_t size) {
  return transfer(kRead, handle, data, size);
}

int host_write(int handle, const void* data, std::size_t size) {
  return transfer(kWrite, handle, data, size);
}
