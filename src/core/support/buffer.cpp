#include "postern/support/detail/buffer.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <string>

#include "block_cache.hpp"
#include "postern/support/error.hpp"

namespace postern::detail {
namespace {

constexpr double kMebibyte = 1 << 20;

// The least limit of this process's control group and those above it, as containers and Slurm set.
double within_control_groups(double bytes) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::/");
    if (!unified && line.find(":memory:/") == std::string::npos) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    const char* file = unified ? "/memory.max" : "/memory.limit_in_bytes";
    for (std::string path = line.substr(line.find('/')) + '/'; !path.empty();) {
      path.resize(path.rfind('/'));
      if (double limit = 0; std::ifstream(concat(root, path, file)) >> limit)
        bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

double available_bytes() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  return within_control_groups(bytes);
}

}  // namespace

void require_memory(double bytes, std::string_view purpose) {
  if (bytes < 64 * kMebibyte) return;  // Spares small work the system calls.
  if (const double available = available_bytes(); bytes > available)
    throw ParameterError(concat(purpose, " needs ", bytes / kMebibyte, " MiB of memory, but only ",
                                available / kMebibyte, " MiB exist; choose smaller dimensions"));
}

void* allocate(std::size_t count, std::size_t item_bytes) {
  if (count == 0) return nullptr;
  require_memory(static_cast<double>(count) * static_cast<double>(item_bytes), "an array");
  const std::size_t bytes = count * item_bytes;
  void* data = take_block(bytes);
  if (data == nullptr)
    throw SystemError(concat("out of memory for ", bytes, " bytes; choose smaller dimensions"));
  return data;
}

void release(void* data, std::size_t bytes, bool secret) noexcept {
  if (data == nullptr) return;
  if (secret) wipe(data, bytes);
  return_block(data, bytes);
}

}  // namespace postern::detail
