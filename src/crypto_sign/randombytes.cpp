// The default source of entropy. It is weak and alone in its file, so a program's own replaces it.
#include "randombytes.hpp"

#include <sys/random.h>
#include <unistd.h>

#include <algorithm>

// A failure leaves zeros, which the calls refuse as a seed.
extern "C" [[gnu::weak]] void randombytes(unsigned char* buffer, unsigned long long length) {
  constexpr unsigned long long kMostAtOnce = 256;  // The limit of getentropy.
  for (unsigned long long done = 0; done < length; done += kMostAtOnce) {
    if (getentropy(buffer + done, std::min(length - done, kMostAtOnce)) == 0) continue;
    std::fill_n(buffer, length, 0);
    return;
  }
}
