// All that the port needs of a C library. A program that has one links that instead.
#include <cstdint>
#include <cstring>

namespace {

using Word [[gnu::may_alias]] = std::uint32_t;

bool is_aligned(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % sizeof(Word) == 0;
}

}  // namespace

extern "C" {

void* memmove(void* to, const void* from, std::size_t size) {
  auto* out = static_cast<unsigned char*>(to);
  const auto* in = static_cast<const unsigned char*>(from);
  const unsigned char* const end = in + size;
  if (in < out && out < end) {
    while (size-- != 0) out[size] = in[size];
    return to;
  }
  if (is_aligned(in) && is_aligned(out))
    for (const auto* last = end - size % sizeof(Word); in != last;
         in += sizeof(Word), out += sizeof(Word))
      *reinterpret_cast<Word*>(out) = *reinterpret_cast<const Word*>(in);
  while (in != end) *out++ = *in++;
  return to;
}

void* memcpy(void* to, const void* from, std::size_t size) { return memmove(to, from, size); }

void* memset(void* to, int value, std::size_t size) {
  auto* out = static_cast<unsigned char*>(to);
  const auto byte = static_cast<unsigned char>(value);
  unsigned char* const end = out + size;
  if (is_aligned(out))
    for (const auto* last = end - size % 16; out != last; out += 16)
      for (int i = 0; i < 4; ++i) reinterpret_cast<Word*>(out)[i] = byte * 0x01010101U;
  while (out != end) *out++ = byte;
  return to;
}

int memcmp(const void* a, const void* b, std::size_t size) {
  const auto* left = static_cast<const unsigned char*>(a);
  const auto* right = static_cast<const unsigned char*>(b);
  for (std::size_t i = 0; i < size; ++i)
    if (left[i] != right[i]) return left[i] - right[i];
  return 0;
}
}
