#pragma once

#include <dlfcn.h>

#include <cstddef>

namespace postern::test {

// Loads the plugin, runs a parallel loop in it, and closes it. Returns how many threads ran.
inline std::size_t use_plugin(const char* path) {
  void* plugin = dlopen(path, RTLD_NOW);
  if (plugin == nullptr) return 0;
  const std::size_t threads = reinterpret_cast<std::size_t (*)()>(dlsym(plugin, "run_threads"))();
  dlclose(plugin);
  return threads;
}

}  // namespace postern::test
