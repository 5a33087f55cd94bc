// A program that lets the host write memory, read it, and call any function of the image.
#include "monitor.hpp"

#include <cstring>
#include <tuple>

#include "randombytes.hpp"
#include "semihosting.h"

// The host fills this before a call. Each filling serves once.
extern "C" {
std::array<unsigned char, 32> entropy;
}

void randombytes(unsigned char* buffer, unsigned long long length) {
  if (length != entropy.size()) return;
  std::memcpy(buffer, entropy.data(), entropy.size());
  entropy.fill(0);
}

int program() {
  using postern::m4::Request;
  using Word = std::uint32_t;
  struct Timer {
    volatile Word enabled, value, reload;
  };
  // NOLINTBEGIN(performance-no-int-to-ptr)
  Timer& timer = *reinterpret_cast<Timer*>(0x40000000);
  timer.reload = ~Word{0};
  timer.enabled = 1;

  const int in = host_open(":tt", 3, 0);
  const int out = host_open(":tt", 3, 1);
  for (Request request; host_read(in, &request, sizeof request) != 0;) {
    void* const memory = reinterpret_cast<void*>(request.address);
    if (request.kind == Request::kWrite) host_read(in, memory, request.size);
    if (request.kind == Request::kRead) host_write(out, memory, request.size);
    if (request.kind != Request::kCall) continue;
    using Function = std::int32_t(Word, Word, Word, Word, Word, Word, Word, Word);
    const Word start = timer.value;
    const std::int32_t result =
        std::apply(reinterpret_cast<Function*>(request.address), request.arguments);
    const postern::m4::Reply reply{result, start - timer.value};
    host_write(out, &reply, sizeof reply);
  }
  // NOLINTEND(performance-no-int-to-ptr)
  return 0;
}
