// A host without OpenMP closes a plugin whose threads still wait for work, in code that must stay.
#include "plugin.hpp"

int main(int /*argc*/, char** argv) {
  for (int round = 0; round < 3; ++round)
    if (postern::test::use_plugin(argv[1]) != 3) return 1;
  return dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) != nullptr ? 0 : 1;
}
